package workspace

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/pendra/pendra/tests/instance"
)

func states(status instance.Result) string {
	var all []string
	for _, item := range status.Rows("items") {
		all = append(all, item.Text("name")+":"+item.Text("state"))
	}
	return strings.Join(all, " ")
}

func TestSetupStatus(t *testing.T) {
	team := newTeam(t)
	operator, owner := team.Agent(t, "operator"), team.Owner(t)
	check := func(ready bool, wanted string) instance.Result {
		t.Helper()
		status := operator.Call(t, "get_setup_status", nil)
		want(t, "the states", states(status), wanted)
		want(t, "ready", status["ready"], any(ready))
		return status
	}
	status := check(false, "accounts:Ready interests:Missing sources:Missing keys:Missing search:Missing telegram:Missing provider:Missing chain:Missing")
	for _, address := range append(status.Column("items", "url"), status.Column("accounts", "url")...) {
		page, err := url.Parse(address)
		must(t, err)
		want(t, address, owner.Get(t, page.Path).Status, http.StatusOK)
	}

	team.Key(t)
	wantText(t, operator.Call(t, "get_setup_status", nil).Rows("items")[3].Text("detail"), "for: Scout.")
	team.Key(t, "--role", "scout")
	team.Run(t, "source", "add", "https://example.com/hidden/feed?token=hidden")
	owner.Submit(t, "/interests", url.Values{"topics": {"Drills"}, "version": {"0"}})
	check(true, "accounts:Ready interests:Ready sources:Ready keys:Ready search:Missing telegram:Missing provider:Missing chain:Missing")

	team.AddAccount(t, "linkedin", "work")
	runSQL(t, team, `WITH
		source AS (UPDATE sources SET last_error = 'hidden failed' WHERE team_id = $1),
		search AS (INSERT INTO search_settings VALUES ($1, 'searxng', 'https://hidden.example', 'hidden')),
		bot AS (INSERT INTO bots (team_id, telegram_id, username, sealed_token, trouble, held_until) VALUES ($1, 7, 'hidden', 'hidden', 'revoked', '2999-01-01Z')),
		key AS (UPDATE credentials SET revoked_at = now() WHERE team_id = $1 AND roles = '{Scout}')
		INSERT INTO mailboxes (account_id, team_id, server, sealed, address, username, folder, aliases, problem, due_at)
		SELECT id, team_id, 'hidden.example:993', 'hidden', 'hidden@example.com', 'hidden', 'INBOX', '{}', 'hidden refused', '2999-01-01Z'
		FROM accounts WHERE team_id = $1 AND name = 'work'`)
	status = check(false, "accounts:Failing interests:Ready sources:Failing keys:Missing search:Ready telegram:Failing provider:Missing chain:Missing")
	encoded, err := json.Marshal(status)
	must(t, err)
	if wantText(t, string(encoded), "not connected to its platform", "mailbox could not be read"); strings.Contains(string(encoded), "hidden") {
		t.Errorf("the status gives something away: %s", encoded)
	}
}

func TestALockedOperatorSeesOneAccount(t *testing.T) {
	team := newTeam(t)
	team.AddAccount(t, "x", "other", "--dry-run")
	operator := team.Instance.Connect(t, map[string]string{"X-Pendra-Mcp-Key": team.Key(t, "--role", "operator"), "X-Pendra-Account": "feed"})
	want(t, "the accounts", operator.Call(t, "get_setup_status", nil).Column("accounts", "name"), []string{"feed"})
	want(t, "the number of files", len(fromTool(t, operator, nil, nil)), 13+3+6)
	operator.Refused(t, "FORBIDDEN", "get_workspace_scaffold", args{"account": "other"})
}
