package runner

import (
	"context"
	"encoding/json"
	jsonv2 "encoding/json/v2"

	"github.com/pendra/pendra/internal/contract"
	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/stage"
	"github.com/pendra/pendra/services/studio/model"
)

const (
	mostCalls = 50
	// mostRepeats is how often one call is made while nothing has changed.
	mostRepeats = 2
	// maxArguments is far below the gateway's limit on a request, and above any tool's.
	maxArguments = 512 << 10
	// maxPost is the schema's bound on a post's parts together.
	maxPost = 110000
)

// submitTool is studio-svc's own, and stores nothing but the step's result.
const submitTool = "submit_post"

var submitPost = model.Tool{
	Name:        submitTool,
	Description: "Hands in your version of the post, and ends your work. It is checked against the platform's limits; if it is refused, rewrite it and call again.",
	Schema: json.RawMessage(`{"type":"object","additionalProperties":false,"required":["text"],"properties":{
		"text":{"type":"string","description":"As it should appear, in plain text."},
		"thread":{"type":"array","items":{"type":"string"},"description":"Further parts, where capabilities.threads is true."}}}`),
}

// answerCalls makes a turn's calls in order. The turn is a slip if all are refused.
func (c *conversation) answerCalls(ctx context.Context, calls []model.Call) (turn outcome, err error) {
	anyWorked := false
	for i, call := range calls {
		var got answer
		switch {
		case i >= mostCalls:
			got = refused(refusal.New(refusal.LimitReached, "", "One turn can make %d calls. Make this one in the next.", mostCalls))
		case call.Name == submitTool && c.step.Gives == stage.Post:
			turn.result, got, err = c.submit(ctx, call.Arguments)
		default:
			got, err = c.forward(ctx, call)
		}
		if err == nil && i <= mostCalls {
			err = c.record(ctx, stage.Call, call, got)
		}
		if err != nil || turn.result != nil {
			return turn, err
		}
		turn.next.Results = append(turn.next.Results, model.Result{CallID: call.ID, Text: got.text, IsError: got.Code != ""})
		turn.slip = say.F("Its last call, of %s, was refused: %s", clip(call.Name, 99), got.why)
		anyWorked = anyWorked || got.Code == ""
	}
	if anyWorked {
		turn.slip = say.Phrase{}
	}
	return turn, nil
}

// forward also passes on a call of another role's tool, so that the gateway refuses it and the audit log has it.
func (c *conversation) forward(ctx context.Context, call model.Call) (answer, error) {
	tool, arguments := contract.Named(call.Name), call.Arguments.Clone()
	switch {
	case tool == nil:
		return refused(refusal.New(refusal.NotFound, "", "There is no such tool. Use those that you were given.")), nil
	case len(arguments) > maxArguments:
		return refused(refusal.New(refusal.TooLong, "", "The arguments are far too long. Send shorter ones.")), nil
	case arguments.Canonicalize() != nil || arguments.Kind() != '{':
		return refused(refusal.New(refusal.InvalidParameter, "", "The arguments are not a valid JSON object. Send the call again, as its schema says.")), nil //nolint:nilerr // The model is told.
	}
	same := call.Name + string(arguments)
	if c.made[same]++; c.made[same] > mostRepeats {
		return refused(refusal.New(refusal.Conflict, "", "You have made this very call already. Use its result, and go on.")), nil
	}
	got, err := c.gateway.call(ctx, call.Name, arguments)
	if got.Applied {
		clear(c.made)
	}
	return got, err
}

// submit gives a post's parts if the account would take them.
func (c *conversation) submit(ctx context.Context, arguments json.RawMessage) ([]string, answer, error) {
	var post struct {
		Text   string   `json:"text"`
		Thread []string `json:"thread"`
	}
	if jsonv2.Unmarshal(arguments, &post, jsonv2.RejectUnknownMembers(true)) != nil {
		return nil, refused(refusal.New(refusal.InvalidParameter, "", "The arguments must be a JSON object with a string in text, and at most a list of strings in thread.")), nil //nolint:nilerr // The model is told.
	}
	account, err := c.db.GetAccount(ctx, *c.run.AccountID)
	if err != nil {
		return nil, answer{}, err
	}
	rules, err := c.Rulebook.For(account.Platform, account.Terms)
	if err != nil {
		return nil, answer{}, err
	}
	parts := prose.TidyAll(append([]string{post.Text}, post.Thread...))
	if _, err := c.run.CheckPost(rules, parts); err != nil {
		return nil, refused(refusal.From(err)), nil
	}
	if _, over := prose.Shorten(prose.Join(parts), maxPost); over {
		return nil, refused(refusal.New(refusal.TooLong, "", "The thread is far too long. Write a shorter one.")), nil
	}
	return parts, answer{}, nil
}
