package contract

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pendra/pendra/internal/contract"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/role"
	"github.com/pendra/pendra/tests/instance"
)

func TestEveryRoleAgainstEveryTool(t *testing.T) {
	of(t, reach.Gateway)
	w := newWorld(t).addArticle(t).addDraft(t)
	forbidden := 0
	for _, r := range role.All() {
		agent := w.Agent(t, role.Name(r))
		var wanted []string
		for _, tool := range contract.Tools() {
			c := cases[tool.Name]
			if !c.allows(r) {
				agent.Refused(t, "FORBIDDEN", tool.Name, c.valid(w))
				forbidden++
			} else {
				wanted = append(wanted, tool.Name)
				agent.Call(t, tool.Name, c.valid(w))
				extra := maps.Clone(c.valid(w))
				extra["publishNow"] = true
				want(t, tool.Name+": field", agent.Refused(t, invalidParameter, tool.Name, extra).Text("field"), "publishNow")
				if invalid := (args{}); c.invalid != "" && json.Unmarshal([]byte(c.invalid), &invalid) == nil {
					want(t, tool.Name+": field", agent.Refused(t, c.code, tool.Name, invalid).Text("field"), c.field)
				}
			}
		}
		want(t, role.Name(r)+"'s tools", toolNames(t, agent), wanted)
	}
	instance.WaitFor(t, "each refusal to be in the audit log", func() bool {
		return w.count(t, "SELECT count(*) FROM audit_log WHERE team_id = $1 AND outcome = 'FORBIDDEN'") == forbidden
	})
}

func toolNames(t *testing.T, agent *instance.Agent) (names []string) {
	t.Helper()
	listed, err := agent.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, tool := range listed.Tools {
		names = append(names, tool.Name)
	}
	return names
}

// rawCall posts a tools/call by hand, and gives the status and the body as JSON.
func rawCall(t *testing.T, i *instance.Instance, header map[string]string) (int, instance.Result) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, i.MCP,
		strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"get_interest_profile"}}`))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	for name, value := range header {
		request.Header.Set(name, value)
	}
	request.Host = header["Host"]
	page := i.Visitor().Do(t, request)
	var body instance.Result
	if err := json.Unmarshal([]byte(page.Body), &body); err != nil {
		t.Fatalf("%d %s: %v", page.Status, page.Body, err)
	}
	return page.Status, body
}

func TestConnecting(t *testing.T) {
	of(t, reach.Gateway)
	w := newTeam(t)
	w.AddAccount(t, "x", "other", "--dry-run")
	scout, five, feedOnly := w.Key(t, "--role", "SCOUT"), w.Key(t), w.Key(t, "--role", "writer", "--account", "feed")
	const key, agent, account = "X-Pendra-Mcp-Key", "X-Pendra-Agent", "X-Pendra-Account"
	type headers = map[string]string
	for name, c := range map[string]struct {
		header headers
		status int
		says   string
	}{
		"one role needs no header":  {headers{key: scout}, 200, ""},
		"bearer":                    {headers{"Authorization": "bearer " + scout}, 200, ""},
		"any letter case":           {headers{key: five, agent: "wRiTeR", account: "FEED"}, 200, ""},
		"a Turkish capital":         {headers{key: five, agent: "WRİTER"}, 200, ""},
		"lock by id":                {headers{key: feedOnly, account: w.AccountID(t, "feed")}, 200, ""},
		"localhost":                 {headers{key: scout, "Host": "localhost:1"}, 200, ""},
		"no key":                    {headers{}, 401, "No key"},
		"an empty variable":         {headers{"Authorization": "Bearer "}, 401, "PENDRA_MCP_KEY"},
		"wrong key":                 {headers{key: scout + "x"}, 401, "not known"},
		"unset variable":            {headers{key: "${PENDRA_MCP_KEY}"}, 401, "not set"},
		"several roles, no header":  {headers{key: five}, 403, "Curator, Writer, Responder, Analyst, Operator"},
		"the default has no Scout":  {headers{key: five, agent: "Scout"}, 403, "cannot act as Scout"},
		"a header grants no role":   {headers{key: scout, agent: "Writer"}, 403, "cannot act as Writer"},
		"unknown role":              {headers{key: five, agent: "Admin"}, 403, "not a role"},
		"a header grants no access": {headers{key: feedOnly, account: "other"}, 403, "Its accounts are: feed."},
		"Scout learns no names":     {headers{key: scout, account: "nope"}, 200, ""},
		"a rebound name":            {headers{key: scout, "Host": "evil.example"}, 403, "PENDRA_MCP_URL"},
		"another origin":            {headers{key: scout, "Origin": "https://evil.example"}, 403, "origin"},
	} {
		t.Run(name, func(t *testing.T) {
			status, body := rawCall(t, w.Instance, c.header)
			want(t, "status", status, c.status)
			if wantText(t, body, "message", c.says); c.status == 200 {
				want(t, "result", body.Object("result").Object("structuredContent")["configured"], any(false))
			} else if body.Text("status") != "error" || body.Text("code") == "" || body["retryable"] != false {
				t.Errorf("the body is not a refusal: %v", body)
			}
		})
	}
}

func TestARevokedKeyStopsWorking(t *testing.T) {
	of(t, reach.Gateway)
	w := newTeam(t)
	var created struct{ Key string }
	if err := json.Unmarshal([]byte(w.Run(t, "key", "create", "--name", "Laptop", "--role", "writer", "--json")), &created); err != nil {
		t.Fatal(err)
	}
	header := map[string]string{"X-Pendra-Mcp-Key": created.Key}
	status, _ := rawCall(t, w.Instance, header)
	want(t, "status before", status, 200)
	w.Run(t, "key", "revoke", "laptop")
	// The promise is a second, so after one there is no more waiting.
	time.Sleep(time.Second)
	status, body := rawCall(t, w.Instance, header)
	want(t, "status after", status, 401)
	wantText(t, body, "message", "revoked")
}

func TestACredentialLimitedToSomeTools(t *testing.T) {
	of(t, reach.Gateway)
	w := newTeam(t)
	key := w.Key(t, "--role", "writer")
	w.exec(t, "UPDATE credentials SET tools = '{list_accounts}' WHERE secret_hash = sha256($1)", []byte(key))
	limited := w.Instance.Connect(t, map[string]string{"X-Pendra-Mcp-Key": key})
	want(t, "tools", toolNames(t, limited), []string{"list_accounts"})
	limited.Refused(t, "FORBIDDEN", "propose_post", args{"text": "Hello"})
	if !slices.Contains(toolNames(t, w.writer), "propose_post") {
		t.Error("one credential's limit changed another's list")
	}
}

func TestArgumentsAsModelsWriteThem(t *testing.T) {
	of(t, reach.Gateway)
	w := newTeam(t)
	id := w.saveFinding(t, "a")
	w.propose(t, "feed", "Hello")
	want(t, "rows", w.writer.Call(t, "list_proposals", args{"state": " pending", "limit": "5", "cursor": "", "account": nil}).Int("total"), 1)
	want(t, "score", w.curator.Call(t, "score_finding", args{"findingId": " " + strings.ToUpper(id), "score": 80.0, "reason": "Good."}).Int("score"), 80)
	for _, spelling := range []string{"2099-01-02T09:00:00Z", "2099-01-02 12:00+03:00", "2099-01-02t09:00:00.000z", "2099-01-02 09:00:00 UTC", "2099-01-02T04:00:00-0500"} {
		got := w.writer.Call(t, "propose_post", args{"text": "Later", "publishAt": spelling})
		want(t, spelling+" is the same call as the first", got["applied"], any(spelling == "2099-01-02T09:00:00Z"))
	}
	for field, bad := range map[string][]any{
		"publishAt": {"2099-01-02T09:00:00", "2099-01-02", "tomorrow", 5, "2001-01-01T00:00:00Z"},
		"text":      {nil, "", " \n", 5, []string{"a"}, "bell\a", "\u3164\ufe0f"},
		"thread":    {"two"},
	} {
		for _, value := range bad {
			got := w.writer.Refused(t, invalidParameter, "propose_post", args{"text": "Fine", field: value})
			want(t, fmt.Sprintf("field for %s=%v", field, value), got.Text("field"), field)
		}
	}
	for _, score := range []any{nil, -1, 101, 50.5, 1e30, "high", true} {
		want(t, "field", w.curator.Refused(t, invalidParameter, "score_finding", args{"findingId": id, "score": score, "reason": "r"}).Text("field"), "score")
	}
	wantText(t, w.writer.Refused(t, invalidParameter, "list_findings", args{"date": "2027-01-02T00:00:00Z"}), "message", "YYYY-MM-DD")
	wantText(t, w.writer.Refused(t, invalidParameter, "list_proposals", args{"state": "Sent"}), "message", "Pending, Approved")
}

func TestLimitsAndTheAddressGuard(t *testing.T) {
	of(t, reach.Gateway)
	team := instance.Start(t, "PENDRA_RATE_LIMIT=0.01", "PENDRA_MAX_PENDING=2").FirstTeam()
	first := team.Agent(t, "writer")
	first.Call(t, "propose_post", args{"text": "One"})
	limited := first.Refused(t, "RATE_LIMITED", "list_accounts", nil)
	want(t, "retryable", limited["retryable"], any(true))

	// Each new key has an allowance of its own.
	team.Agent(t, "writer").Call(t, "propose_post", args{"text": "Two"})
	wantText(t, team.Agent(t, "writer").Refused(t, "LIMIT_REACHED", "propose_post", args{"text": "Three"}), "message", "2 proposals")
	want(t, "a repeat in a full queue", team.Agent(t, "writer").Call(t, "propose_post", args{"text": "One"})["applied"], any(false))

	own := serveSite(t, "private")
	team.Run(t, "source", "add", own.URL+"/feed")
	wantText(t, team.Agent(t, "scout").Refused(t, "FORBIDDEN", "fetch_feed", args{"url": own.URL + "/feed"}), "message", "PENDRA_ALLOW_HOSTS")
	want(t, "requests to a private address", own.hits.Load(), 0)
}
