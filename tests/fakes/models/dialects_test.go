package models_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pendra/pendra/internal/netguard"
	"github.com/pendra/pendra/services/queue/delivery/wire"
	"github.com/pendra/pendra/services/studio/model"
	"github.com/pendra/pendra/tests/fakes/models"
)

// These tests give the client what particular servers answer, and no script would.

var (
	messages = format{model.Anthropic, models.Small}
	chat     = format{model.OpenAI, models.Small}
)

type received struct {
	*http.Request
	body string
}

// canned answers every request alike, and keeps the first few.
func canned(t *testing.T, status int, body string) (string, <-chan received) {
	requests := make(chan received, 4)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sent, _ := io.ReadAll(r.Body)
		requests <- received{r, string(sent)}
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(server.Close)
	return server.URL, requests
}

func (f format) hear(t *testing.T, body string) (*talk, <-chan received) {
	address, requests := canned(t, http.StatusOK, body)
	return &talk{T: t, Request: question(f.model), client: f.client(address, "")}, requests
}

func wantIn(t *testing.T, body string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(body, part) {
			t.Errorf("%s is not in %s", part, body)
		}
	}
}

func TestEachServersErrorsAreUnderstood(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		format  format
		status  int
		body    string
		passing bool
		reason  string
	}{
		"Anthropic's tier cap":    {messages, 429, `{"error":{"type":"rate_limit_error","message":"Paused.","details":{"error_code":"enforced_spend_limit_reached"}}}`, false, "spending limit"},
		"Anthropic's own limit":   {messages, 400, `{"error":{"type":"invalid_request_error","message":"You have reached your specified workspace API usage limits."}}`, false, "spending limit"},
		"Anthropic's credit":      {messages, 400, `{"error":{"type":"invalid_request_error","message":"Your credit balance is too low to access the Anthropic API."}}`, false, "no credit"},
		"Anthropic's context":     {messages, 400, `{"error":{"type":"invalid_request_error","message":"prompt is too long: 210000 tokens > 200000 maximum"}}`, false, "too long for the model"},
		"OpenAI's quota":          {chat, 429, `{"error":{"type":"insufficient_quota","message":"Check your plan.","code":null}}`, false, "no credit"},
		"OpenAI's spend limit":    {chat, 429, `{"error":{"message":"Reached.","code":"project_spend_limit_exceeded"}}`, false, "spending limit"},
		"OpenAI's context":        {chat, 400, `{"error":{"message":"Too much.","code":"context_length_exceeded"}}`, false, "too long for the model"},
		"OpenAI's tier":           {chat, 429, `{"error":{"message":"Request too large for gpt-4o in organization org-a on tokens per min (TPM): Limit 30000, Requested 30601.","code":"rate_limit_exceeded"}}`, false, "may use in a minute"},
		"Gemini's list":           {chat, 429, `[{"error":{"code":429,"message":"Resource has been exhausted."}}]`, true, "has been exhausted"},
		"OpenRouter's upstream":   {chat, 400, `{"error":{"code":400,"message":"Provider returned error","metadata":{"raw":"{\"error\":{\"message\":\"prompt is too long\"}}"}}}`, false, "too long for the model"},
		"OpenRouter's 200":        {chat, 200, "\n  \n" + `{"error":{"code":429,"message":"Rate-limited upstream"}}`, true, "limiting requests (HTTP 429: Rate-limited upstream)"},
		"OpenRouter's 200, 402":   {chat, 200, `{"error":{"code":402,"message":"Insufficient credits"}}`, false, "no credit"},
		"OpenRouter in mid-turn":  {chat, 200, `{"choices":[{"message":{"content":"Half"},"error":{"code":502,"message":"Provider disconnected"}}]}`, true, "Provider disconnected"},
		"OpenRouter's bare error": {chat, 200, `{"choices":[{"message":{"content":"Half"},"finish_reason":"error"}]}`, true, "has failed"},
		"OpenRouter's tools":      {chat, 404, `{"error":{"code":404,"message":"No endpoints found that support tool use."}}`, false, "cannot use tools"},
		"OpenRouter's model":      {chat, 400, `{"error":{"code":400,"message":"a/b is not a valid model ID"}}`, false, "has no model"},
		"Ollama's tools":          {chat, 400, `{"error":{"message":"library/gemma:2b does not support tools","type":"api_error"}}`, false, "cannot use tools"},
		"Ollama's model":          {chat, 404, `{"error":{"message":"model \"x\" not found, try pulling it first","type":"api_error"}}`, false, "has no model"},
		"llama.cpp's tools":       {chat, 500, `{"error":{"code":500,"message":"tools param requires --jinja flag"}}`, false, "--jinja"},
		"llama.cpp's context":     {chat, 400, `{"error":{"code":400,"message":"Too much.","type":"exceed_context_size_error"}}`, false, "too long for the model"},
		"llama.cpp loading":       {chat, 503, `{"error":{"code":503,"message":"Loading model","type":"unavailable_error"}}`, true, "Loading model"},
	} {
		t.Run(name, func(t *testing.T) {
			address, _ := canned(t, test.status, test.body)
			_, err := test.format.client(address, "sk-secret").Reply(t.Context(), question(models.Small))
			wantFailure(t, err, test.passing, test.reason)
		})
	}
}

func TestWhatIsNoModelServerFails(t *testing.T) {
	huge := `"` + strings.Repeat("a", 8<<20)
	inEachFormat(t, func(t *testing.T, f format) {
		for _, test := range []struct {
			status  int
			body    string
			passing bool
			reason  string
		}{
			{200, "<html>Welcome</html>", false, "does not answer as"},
			{200, `{"status":"ok"}`, false, "does not answer as"},
			{200, `null`, false, "does not answer as"},
			{404, "404 page not found", false, "does not answer as"},
			{502, "<html>Bad gateway</html>", true, "HTTP 502"},
			{200, `{"id":"cut sh`, true, "broke off"},
			{200, huge, false, "larger than 8 MiB"},
			{307, "", false, "redirects"},
			{400, `{"error":{"message":"Bad\nheader sk-secret"}}`, false, "Bad header [hidden]"},
		} {
			address, requests := canned(t, test.status, test.body)
			client := f.client(address, "sk-secret")
			_, err := client.Reply(t.Context(), question(f.model))
			wantFailure(t, err, test.passing, test.reason)
			_, err = client.Models(t.Context())
			wantFailure(t, err, test.passing, test.reason)
			same(t, len(requests), 2)
		}
	})
}

func TestAServerThatCannotBeReached(t *testing.T) {
	inEachFormat(t, func(t *testing.T, f format) {
		address, requests := canned(t, http.StatusOK, "")
		guard, _ := netguard.New(nil)
		_, err := model.New(model.Provider{Kind: f.kind, URL: address}, &http.Client{Transport: guard.Transport()}).Reply(t.Context(), question(f.model))
		wantFailure(t, err, false, "PENDRA_ALLOW_HOSTS")
		same(t, len(requests), 0)

		crashing := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
		defer crashing.Close()
		_, err = f.client(crashing.URL, "sk-secret").Reply(t.Context(), question(f.model))
		wantFailure(t, err, true, "No answer came")
	})
}

func TestALaxServersCallsGetIDsAndItsTokensAreEstimated(t *testing.T) {
	t.Parallel()
	c, requests := chat.hear(t, `{"error":null,"choices":[{"finish_reason":"stop","message":{"content":"<think>Hm.</think>\n\nLooking.","reasoning_content":"Why.","tool_calls":[
		{"function":{"name":"look_up","arguments":""},"extra_content":{"google":{"thought_signature":"sig"}}},
		{"id":"a","function":{"name":"look_up","arguments":"{}"}}, {"id":"a","function":{"name":"look_up","arguments":"{}"}}]}}]}`)
	reply := c.next(model.WantsTools)
	same(t, reply.Message.Text, "Looking.")
	same(t, reply.Usage.Input, (len((<-requests).body)+2)/3)
	ids, answer := map[string]bool{"": true}, model.Message{}
	for _, call := range reply.Message.Calls {
		ids[call.ID], answer.Results = true, append(answer.Results, model.Result{CallID: call.ID, Text: "Tea."})
	}
	if len(ids) != 4 || reply.Usage.Output == 0 {
		t.Errorf("the ids are %v, and the usage %v", ids, reply.Usage)
	}
	c.next(model.WantsTools, answer)
	wantIn(t, (<-requests).body, `"reasoning_content":"Why."`, `"extra_content":{"google":{"thought_signature":"sig"}}`)
}

func TestAnthropicIsSentItsReasoningTheWholeSchemaAndACacheMark(t *testing.T) {
	t.Parallel()
	const reasoning = `{"type":"redacted_thinking","data":"opaque","later_field":1}`
	c, requests := messages.hear(t, `{"content":[`+reasoning+`,{"type":"text","text":"Hi."}],"stop_reason":"end_turn"}`)
	c.Tools = []model.Tool{{Name: "strict", Schema: json.RawMessage(`{"type":"object","additionalProperties":false}`)}}
	c.next(model.Finished)
	c.next(model.Finished, model.Message{Text: "More."})
	<-requests
	wantIn(t, (<-requests).body, reasoning, string(c.Tools[0].Schema), `"cache_control":{"type":"ephemeral"}`)

	c, _ = messages.hear(t, `{"content":[],"stop_reason":"model_context_window_exceeded"}`)
	c.next(model.CutOff)
}

func TestAnthropicsReasoningKeepsItsPlaceAfterABlankText(t *testing.T) {
	t.Parallel()
	const blank, reasoning = `{"type":"text","text":""},`, `{"type":"thinking","thinking":"","signature":"s"},`
	c, requests := messages.hear(t, `{"content":[`+reasoning+blank+reasoning+blank+`{"type":"tool_use","id":"a","name":"look_up","input":{}}],"stop_reason":"tool_use"}`)
	c.next(model.WantsTools)
	c.next(model.WantsTools, model.Message{Results: []model.Result{{CallID: "a", Text: "Tea."}}})
	<-requests
	sent := (<-requests).body
	same(t, gjson.Get(sent, "messages.1.content.#.type").Raw, `["thinking","text","thinking","tool_use"]`)
	same(t, gjson.Get(sent, "messages.1.content.1.text").Str, "(empty)")
}

func TestMistralIsNotSentAUsersMessageAfterATools(t *testing.T) {
	t.Parallel()
	for name, roles := range map[string]string{
		"mistralai/Devstral-Small": `["system","user","assistant","tool","assistant","user"]`,
		models.Small:               `["system","user","assistant","tool","user"]`,
	} {
		c, requests := format{model.OpenAI, name}.hear(t, `{"choices":[{"message":{"tool_calls":[{"id":"a","function":{"name":"look_up"}}]}}]}`)
		c.next(model.WantsTools)
		c.next(model.WantsTools, model.Message{Text: "This is your last turn.", Results: []model.Result{{CallID: "a", Text: "Tea."}}})
		<-requests
		same(t, gjson.Get((<-requests).body, "messages.#.role").Raw, roles)
	}
}

func TestAChatServerIsToldATextsBoundsInWords(t *testing.T) {
	t.Parallel()
	c, requests := chat.hear(t, `{"choices":[{"message":{"content":"Hi."}}]}`)
	c.Tools = []model.Tool{{Name: "save", Schema: json.RawMessage(`{"type":"object","properties":{"pattern":{"description":"A note.","maxLength":2000,"type":"string"},` +
		`"images":{"type":"array","items":{"type":"object","properties":{"id":{"type":"string","maxLength":36,"pattern":"^a+$"}}}}}}`)}}
	c.next(model.Finished)
	same(t, gjson.Get((<-requests).body, "tools.0.function.parameters").Value(), gjson.Parse(
		`{"type":"object","properties":{"pattern":{"description":"A note. At most 2000 characters.","type":"string"},`+
			`"images":{"type":"array","items":{"type":"object","properties":{"id":{"type":"string","description":"At most 36 characters. It matches ^a+$"}}}}}}`).Value())
}

func TestOpenAIItselfIsAskedThroughResponses(t *testing.T) {
	t.Parallel()
	address, requests := canned(t, http.StatusOK, "{}")
	local, _ := url.Parse(address)
	client := model.New(model.Provider{Kind: model.OpenAI, URL: "https://api.openai.com/v1"}, &http.Client{Transport: wire.Relay{To: local, Next: &http.Transport{}}})
	for name, want := range map[string][2]string{
		"gpt-99":  {"/v1/responses", `"include":["reasoning.encrypted_content"]`},
		"gpt-4.1": {"/v1/chat/completions", `"max_tokens":64000`},
	} {
		_, _ = client.Reply(t.Context(), question(name))
		request := <-requests
		same(t, request.URL.Path, want[0])
		wantIn(t, request.body, want[1])
	}
}

func TestTheListOfModelsIsBounded(t *testing.T) {
	inEachFormat(t, func(t *testing.T, f format) {
		entries := `{"id":"a\u0000"},{"id":""}`
		for i := range 1200 {
			entries += fmt.Sprintf(`,{"id":"m%04d"}`, i)
		}
		for data, want := range map[string]int{"[" + entries + "]": 1000, "null": 0} {
			c, _ := f.hear(t, `{"data":`+data+`}`)
			names, err := c.client.Models(t.Context())
			if err != nil || len(names) != want || want > 0 && names[0] != "m0000" {
				t.Errorf("%d names, %v; want %d from m0000", len(names), err, want)
			}
		}
	})
}

func TestTheEnvironmentIsNotRead(t *testing.T) {
	for _, name := range []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY"} {
		t.Setenv(name, "sk-secret")
	}
	for _, f := range []format{messages, chat} {
		c, requests := f.hear(t, `{"data":[]}`)
		_, err := c.client.Models(t.Context())
		same(t, err, nil)
		header := (<-requests).Header
		same(t, header.Get("Authorization")+header.Get("X-Api-Key"), "")
	}
}
