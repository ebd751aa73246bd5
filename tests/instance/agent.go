package instance

import (
	"encoding/json"
	"errors"
	"net/http"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Agent is a connection through the official Go MCP client.
type Agent struct{ *mcp.ClientSession }

type headers struct {
	values map[string]string
	next   http.RoundTripper
}

func (h headers) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	for name, value := range h.values {
		request.Header.Set(name, value)
	}
	return h.next.RoundTrip(request)
}

// Connect opens an MCP connection that sends these headers.
func (i *Instance) Connect(t testing.TB, header map[string]string) *Agent {
	t.Helper()
	return i.ConnectThrough(t, http.DefaultTransport, header)
}

// ConnectThrough is Connect over a transport of the test's own.
func (i *Instance) ConnectThrough(t testing.TB, through http.RoundTripper, header map[string]string) *Agent {
	t.Helper()
	transport := &mcp.StreamableClientTransport{Endpoint: i.MCP, HTTPClient: &http.Client{Transport: headers{header, through}}}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return &Agent{session}
}

// Args are a tool's arguments.
type Args = map[string]any

// Result is a tool's JSON result or refusal, or an object within one.
type Result map[string]any

// Text gives a string field, or "".
func (r Result) Text(field string) string {
	text, _ := r[field].(string)
	return text
}

// Int gives a number field, or 0.
func (r Result) Int(field string) int {
	number, _ := r[field].(float64)
	return int(number)
}

// Object gives an object field.
func (r Result) Object(field string) Result {
	object, _ := r[field].(map[string]any)
	return object
}

// Rows gives a field that is a list of objects.
func (r Result) Rows(field string) []Result {
	list, _ := r[field].([]any)
	rows := make([]Result, len(list))
	for i, row := range list {
		rows[i], _ = row.(map[string]any)
	}
	return rows
}

// Column gives one string field of each of Rows.
func (r Result) Column(field, column string) []string {
	var values []string
	for _, row := range r.Rows(field) {
		values = append(values, row.Text(column))
	}
	return values
}

// Send makes a call, and checks that the text and the structured result agree.
func (a *Agent) Send(t testing.TB, params *mcp.CallToolParams) (result Result, refused bool) {
	t.Helper()
	answer, err := a.CallTool(t.Context(), params)
	if err != nil {
		t.Fatalf("%s: %v", params.Name, err)
	}
	var fromText Result
	structured, err := json.Marshal(answer.StructuredContent)
	if err := errors.Join(err, json.Unmarshal(structured, &result), json.Unmarshal([]byte(answer.Content[0].(*mcp.TextContent).Text), &fromText)); err != nil {
		t.Fatalf("%s: %v", params.Name, err)
	}
	if diff := cmp.Diff(fromText, result); diff != "" {
		t.Fatalf("%s: text and structuredContent differ:\n%s", params.Name, diff)
	}
	return result, answer.IsError
}

// Call makes a call that must succeed.
func (a *Agent) Call(t testing.TB, tool string, args Args) Result {
	t.Helper()
	result, refused := a.Send(t, &mcp.CallToolParams{Name: tool, Arguments: args})
	if refused {
		t.Fatalf("%s was refused: %v", tool, result)
	}
	return result
}

// Refused makes a call that must be refused with a code, and gives the refusal.
func (a *Agent) Refused(t testing.TB, code, tool string, args Args) Result {
	t.Helper()
	result, refused := a.Send(t, &mcp.CallToolParams{Name: tool, Arguments: args})
	_, hasField := result["field"].(string)
	_, hasRetryable := result["retryable"].(bool)
	if !refused || result.Text("status") != "error" || result.Text("code") != code || result.Text("message") == "" || !hasField || !hasRetryable {
		t.Fatalf("%s gave %v; want a refusal with %s", tool, result, code)
	}
	return result
}

// Proposal finds a recent proposal through list_proposals.
func (a *Agent) Proposal(t testing.TB, id string) Result {
	t.Helper()
	for _, row := range a.Call(t, "list_proposals", Args{"limit": 50}).Rows("proposals") {
		if row.Text("proposalId") == id {
			return row
		}
	}
	t.Fatalf("list_proposals does not have %s", id)
	return nil
}

// WaitForState waits until a proposal is in a state, and gives its row.
func (a *Agent) WaitForState(t testing.TB, id, state string) (row Result) {
	t.Helper()
	WaitFor(t, "proposal "+id+" to be "+state, func() bool {
		row = a.Proposal(t, id)
		return row.Text("state") == state
	})
	return row
}
