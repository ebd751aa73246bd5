package models_test

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/pendra/pendra/services/studio/model"
	"github.com/pendra/pendra/tests/fakes/models"
)

// format is a way to each wire format: the client chooses between OpenAI's two by the model.
type format struct {
	kind  model.Kind
	model string
}

func inEachFormat(t *testing.T, test func(*testing.T, format)) {
	t.Parallel()
	for name, f := range map[string]format{
		"messages":         {model.Anthropic, models.Small},
		"chat":             {model.OpenAI, models.Small},
		"chat with gpt-5":  {model.OpenAI, "gpt-5"},
		"OpenAI responses": {model.OpenAI, "gpt-6-sol"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, f)
		})
	}
}

// talk is a conversation with a server that gives the answers in order, and then says "Done.".
type talk struct {
	*testing.T
	model.Request
	server *models.Server
	client model.Client
}

var lookUp = model.Tool{Name: "look_up", Description: "Looks up.", Schema: json.RawMessage(`{"type":"object","properties":{"q":{"type":"string"}}}`)}

func question(name string) model.Request {
	return model.Request{Model: name, System: "Be brief.", Tools: []model.Tool{lookUp}, MaxTokens: 64000, Messages: []model.Message{{Text: "What is new?"}}}
}

func (f format) start(t *testing.T, answers ...models.Answer) *talk {
	server := models.Start(t, f.kind, func(turn models.Turn) models.Answer {
		if turn.Number < len(answers) {
			return answers[turn.Number]
		}
		return models.Say("Done.")
	})
	return &talk{t, question(f.model), server, f.client(server.URL, server.Key)}
}

func (f format) client(url, key string) model.Client {
	return model.New(model.Provider{Kind: f.kind, URL: url, Key: key}, &http.Client{Transport: &http.Transport{}})
}

func (c *talk) next(want model.Stop, said ...model.Message) model.Reply {
	c.Helper()
	c.Messages = append(c.Messages, said...)
	reply, err := c.client.Reply(c.Context(), c.Request)
	if err != nil || reply.Stop != want {
		c.Fatalf("the reply is %+v, %v; want stop %d", reply, err, want)
	}
	c.Messages = append(c.Messages, reply.Message)
	return reply
}

func (c *talk) lastTurn() models.Turn {
	turns := c.server.Turns()
	return turns[len(turns)-1]
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(models.Turn{}, "Done")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAToolLoop(t *testing.T) {
	inEachFormat(t, func(t *testing.T, f format) {
		c := f.start(t, models.Answer{
			Text: "Bakıyorum <b>", InputTokens: 1000, OutputTokens: 70,
			Calls: []models.Call{{Name: "look_up", Arguments: `{"q":"çay","n":9007199254740993}`}, {Name: "other"}},
		}, models.Use("look_up", nil))
		first := c.next(model.WantsTools)
		same(t, first.Usage, model.Usage{Input: 1000, Output: 70})
		same(t, first.Message.Text, "Bakıyorum <b>")
		calls := first.Message.Calls
		if len(calls) != 2 || !strings.Contains(string(calls[0].Arguments), `"n":9007199254740993`) || string(calls[1].Arguments) != "{}" {
			t.Fatalf("the calls are %s", calls)
		}
		second := c.next(model.WantsTools, model.Message{Results: []model.Result{{CallID: calls[0].ID, Text: "Tea\xff\x00"}, {CallID: calls[1].ID, Text: "No such tool.", IsError: true}}})
		same(t, c.lastTurn().Last, "")
		last := c.next(model.Finished, model.Message{Text: "Finish now.", Results: []model.Result{{CallID: second.Message.Calls[0].ID}}})
		same(t, last.Message.Text, "Done.")
		same(t, c.lastTurn(), models.Turn{
			Model: f.model, System: "Be brief.", Tools: []string{"look_up"}, MaxTokens: 64000, Prompt: "What is new?", Number: 2, Last: "Finish now.",
			Results: []models.ToolResult{{Name: "look_up", Text: "Tea\uFFFD\x00"}, {Name: "other", Text: "No such tool.", IsError: true}, {Name: "look_up", Text: "(empty)"}},
		})
		c.next(model.Finished, model.Message{Text: "Shorter."})
		same(t, len(c.server.Turns()), 4)
	})
}

func TestEveryToolOfPendraIsAccepted(t *testing.T) {
	var catalogue struct {
		Tools map[string]struct {
			Tool struct {
				Description string
				InputSchema json.RawMessage
			}
		}
	}
	content, err := os.ReadFile("../../contract/testdata/tools.json")
	if err := errors.Join(err, json.Unmarshal(content, &catalogue)); err != nil || len(catalogue.Tools) == 0 {
		t.Fatal("no tools: ", err)
	}
	names := slices.Sorted(maps.Keys(catalogue.Tools))
	inEachFormat(t, func(t *testing.T, f format) {
		c := f.start(t)
		c.Tools, c.System = nil, ""
		c.next(model.Finished)
		for _, name := range names {
			tool := catalogue.Tools[name].Tool
			c.Tools = append(c.Tools, model.Tool{Name: name, Description: tool.Description, Schema: tool.InputSchema})
		}
		c.next(model.Finished, model.Message{Text: "And with tools?"})
		same(t, c.lastTurn().Tools, names)
	})
}

func TestAMalformedCallCanBeAnswered(t *testing.T) {
	inEachFormat(t, func(t *testing.T, f format) {
		for _, call := range []models.Call{
			{Name: "look_up", Arguments: `{"q": "te`}, {Name: "look_up", Arguments: `[1]`}, {Name: "look_up", Arguments: `null`},
			{Name: "look up<|channel|>" + strings.Repeat("ç", 80), Arguments: `{}`}, {Arguments: `{}`},
		} {
			c := f.start(t, models.Answer{Text: "\n\n", Calls: []models.Call{call}})
			got := c.next(model.WantsTools).Message.Calls[0]
			if same(t, got.Name, call.Name); f.kind == model.OpenAI {
				same(t, string(got.Arguments), call.Arguments)
			}
			c.next(model.Finished, model.Message{Results: []model.Result{{CallID: got.ID, Text: "Not valid.", IsError: true}}})
		}
	})
}

func TestAnUnfinishedTurnHasNoCallsAndCanBeFollowed(t *testing.T) {
	partial := []models.Call{{Name: "look_up", Arguments: `{}`}}
	inEachFormat(t, func(t *testing.T, f format) {
		for _, test := range []struct {
			answer models.Answer
			stop   model.Stop
		}{
			{models.Answer{CutOff: true, Text: "Today we"}, model.CutOff},
			{models.Answer{CutOff: true, Calls: partial}, model.CutOff},
			{models.Answer{Refuse: true, Text: "I cannot."}, model.Refused},
			{models.Answer{Refuse: true, Calls: partial}, model.Refused},
			{models.Say(""), model.Finished},
			{models.Say(" \n"), model.Finished},
		} {
			c := f.start(t, test.answer)
			message := c.next(test.stop).Message
			same(t, message.Text, test.answer.Text)
			same(t, message.Calls, nil)
			c.next(model.Finished, model.Message{Text: "Try again."})
			same(t, c.lastTurn().Number, 1)
		}
	})
}

func TestAFailedTurnIsNotRetried(t *testing.T) {
	inEachFormat(t, func(t *testing.T, f format) {
		for _, test := range []struct {
			answer  models.Answer
			passing bool
			reason  string
		}{
			{models.Answer{Status: 429, RetryAfter: 7 * time.Second}, true, "is limiting requests"},
			{models.Fail(529), true, "overloaded"},
			{models.Fail(500), true, "HTTP 500"},
			{models.Fail(408), true, "HTTP 408"},
			{models.Answer{Drop: true}, true, "broke off"},
			{models.Fail(400), false, "refused the request"},
			{models.Fail(402), false, "no credit"},
			{models.Fail(403), false, "does not allow"},
			{models.Fail(413), false, "too long"},
		} {
			c := f.start(t, test.answer)
			reply, err := c.client.Reply(t.Context(), c.Request)
			same(t, wantFailure(t, err, test.passing, test.reason).RetryAfter, test.answer.RetryAfter)
			same(t, reply.Usage.Input > 0, test.answer.Drop)
			same(t, len(c.server.Turns()), 1)
		}
	})
}

func TestWrongSettingsAreNamed(t *testing.T) {
	inEachFormat(t, func(t *testing.T, f format) {
		server := f.start(t).server
		other := format{map[model.Kind]model.Kind{model.Anthropic: model.OpenAI, model.OpenAI: model.Anthropic}[f.kind], f.model}
		for reason, client := range map[string]model.Client{
			"does not accept the key": f.client(server.URL, "sk-secret"),
			"needs an API key":        f.client(server.URL, ""),
			"Paste it again":          f.client(server.URL, "sk-secret\nmore"),
			"does not answer as":      other.client(server.URL, server.Key),
			"does not speak HTTPS":    f.client(strings.Replace(server.URL, "http", "https", 1), server.Key),
		} {
			_, err := client.Reply(t.Context(), question(f.model))
			wantFailure(t, err, false, reason)
			_, err = client.Models(t.Context())
			wantFailure(t, err, false, reason)
		}
		_, err := f.client(server.URL+"/", " "+server.Key+"\n").Reply(t.Context(), question(models.Unknown))
		wantFailure(t, err, false, "has no model named "+models.Unknown)
	})
}

func TestModelsAreListed(t *testing.T) {
	inEachFormat(t, func(t *testing.T, f format) {
		names, err := f.start(t).client.Models(t.Context())
		same(t, err, nil)
		same(t, names, []string{models.Large, models.Small})
	})
}

func TestCancellingHangsUp(t *testing.T) {
	inEachFormat(t, func(t *testing.T, f format) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		hungUp := make(chan struct{})
		server := models.Start(t, f.kind, func(turn models.Turn) models.Answer {
			cancel()
			<-turn.Done
			close(hungUp)
			return models.Say("Too late.")
		})
		if _, err := f.client(server.URL, server.Key).Reply(ctx, question(f.model)); !errors.Is(err, context.Canceled) {
			t.Fatalf("the error is %v", err)
		}
		<-hungUp
	})
}

func TestTheServerRefusesABrokenHistory(t *testing.T) {
	inEachFormat(t, func(t *testing.T, f format) {
		c := f.start(t, models.Use("look_up", nil))
		asked := c.Messages[0]
		calling := c.next(model.WantsTools).Message
		answered := model.Message{Results: []model.Result{{CallID: calling.Calls[0].ID, Text: "Tea."}}}
		for reason, history := range map[string][]model.Message{
			"without results":      {asked, calling, {Text: "Go on."}},
			"answers no call":      {asked, answered},
			"is missing or was":    {asked, {FromModel: true, Calls: calling.Calls}, answered},
			"must end with a user": {asked, {FromModel: true, Text: "Well,"}},
			"first message":        {calling, answered},
		} {
			c.Messages = history
			_, err := c.client.Reply(t.Context(), c.Request)
			wantFailure(t, err, false, reason)
		}
	})
}

// wantFailure also checks that the key, if it is sk-secret, is not told.
func wantFailure(t *testing.T, err error, passing bool, reason string) model.Failure {
	t.Helper()
	failure, ok := errors.AsType[*model.Failure](err)
	if !ok {
		t.Errorf("the error is %v, want a failure with %q", err, reason)
		return model.Failure{}
	}
	if told := failure.Reason.Stored(); failure.Passing != passing || !strings.Contains(failure.Error(), reason) || strings.Contains(told, "sk-secret") {
		t.Errorf("the failure is %q, passing %t; want %q, passing %t", failure, failure.Passing, reason, passing)
	}
	return *failure
}
