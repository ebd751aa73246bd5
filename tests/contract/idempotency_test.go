package contract

import (
	"net/url"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/tests/instance"
)

func withKey(t *testing.T, agent *instance.Agent, key, tool string, given args) instance.Result {
	t.Helper()
	result, _ := agent.Send(t, &mcp.CallToolParams{Meta: mcp.Meta{"pendra/idempotencyKey": key}, Name: tool, Arguments: given})
	return result
}

func wantRepeat(t *testing.T, what string, got instance.Result, of string) {
	t.Helper()
	if got["applied"] != false || got.Text("proposalId") != of {
		t.Errorf("%s gave %v; want a repeat of %s", what, got, of)
	}
}

func TestARepeatedProposalIsTheFirst(t *testing.T) {
	of(t, reach.Writer)
	w := newTeam(t)
	feed := w.AccountID(t, "feed")
	id := w.writer.Call(t, "propose_post", args{"text": "Once\nonly"}).Text("proposalId")
	wantRepeat(t, "naming the account", w.writer.Call(t, "propose_post", args{"text": "Once\nonly", "account": "feed"}), id)
	wantRepeat(t, "its id, and other line ends", w.writer.Call(t, "propose_post", args{"text": "Once\r\nonly\n", "account": feed}), id)
	wantRepeat(t, "another key of the team", w.Agent(t, "writer").Call(t, "propose_post", args{"text": "Once\nonly"}), id)

	w.Owner(t).Decide(t, id, "reject", url.Values{"reason": {"other"}})
	w.Owner(t).Submit(t, "/accounts/"+feed+"/pause", nil)
	repeat := w.writer.Call(t, "propose_post", args{"text": "Once\nonly", "account": "feed"})
	wantRepeat(t, "after a rejection and a pause", repeat, id)
	want(t, "state", repeat.Text("state"), "Rejected")
	locked := w.Instance.Connect(t, map[string]string{"X-Pendra-Mcp-Key": w.Key(t, "--role", "writer"), "X-Pendra-Account": feed})
	wantRepeat(t, "under a lock on the paused account", locked.Call(t, "propose_post", args{"text": "Once\nonly"}), id)
	locked.Refused(t, "ACCOUNT_INACTIVE", "propose_post", args{"text": "New"})

	w.Owner(t).Submit(t, "/accounts/"+feed+"/resume", nil)
	w.exec(t, "UPDATE idempotency SET created_at = now() - interval '24 hours 1 minute' WHERE record_id = $1", id)
	next := w.writer.Call(t, "propose_post", args{"text": "Once\nonly"})
	want(t, "applied a day later", next["applied"], any(true))
	wantRepeat(t, "the new day's repeat", w.writer.Call(t, "propose_post", args{"text": "Once\nonly"}), next.Text("proposalId"))
}

func TestAClientsKey(t *testing.T) {
	of(t, reach.Writer)
	w := newTeam(t)
	id := withKey(t, w.writer, "anahtar-ğ", "propose_post", args{"text": "Keyed"}).Text("proposalId")
	wantRepeat(t, "the same key", withKey(t, w.writer, "anahtar-ğ", "propose_post", args{"text": "Keyed"}), id)
	wantRepeat(t, "no key", w.writer.Call(t, "propose_post", args{"text": "Keyed"}), id)
	want(t, "other arguments", withKey(t, w.writer, "anahtar-ğ", "propose_post", args{"text": "Other"}).Text("code"), "CONFLICT")
	want(t, "another tool", withKey(t, w.scout, "anahtar-ğ", "save_finding", args{"url": "https://example.com/", "title": "t", "summary": "s"}).Text("code"), "CONFLICT")
	want(t, "a new key", withKey(t, w.writer, "second", "propose_post", args{"text": "Keyed"})["applied"], any(true))
	want(t, "another team", withKey(t, newTeam(t).writer, "anahtar-ğ", "propose_post", args{"text": "Other"})["applied"], any(true))
}

func TestEqualCallsAtOnceWriteOnce(t *testing.T) {
	of(t, reach.Gateway)
	w := newTeam(t)
	var calls sync.WaitGroup
	for range 12 {
		calls.Go(func() { w.propose(t, "feed", "Raced") })
		calls.Go(func() { w.saveFinding(t, "raced") })
	}
	calls.Wait()
	want(t, "proposals", w.writer.Call(t, "list_proposals", nil).Int("total"), 1)
	want(t, "findings", w.writer.Call(t, "list_findings", nil).Int("total"), 1)
	want(t, "writes in the audit log", w.count(t, "SELECT count(*) FROM audit_log WHERE team_id = $1 AND outcome = 'repeat'"), 22)
}

func TestSettingAScoreBackIsANewWrite(t *testing.T) {
	of(t, reach.Curator)
	w := newTeam(t)
	id := w.saveFinding(t, "a")
	score := func(n int) args { return args{"findingId": id, "score": n, "reason": "Because."} }
	for i, step := range []struct {
		score   int
		applied bool
	}{{80, true}, {80, false}, {40, true}, {80, true}} {
		if got := w.curator.Call(t, "score_finding", score(step.score)); got["applied"] != step.applied || got.Int("score") != step.score {
			t.Errorf("step %d gave %v", i, got)
		}
	}
	withKey(t, w.curator, "k", "score_finding", score(10))
	w.curator.Call(t, "score_finding", score(20))
	if late := withKey(t, w.curator, "k", "score_finding", score(10)); late["applied"] != false || late.Int("score") != 20 {
		t.Errorf("a late retry under its key gave %v; want the newer score kept", late)
	}
}

func TestTheSameStoryIsOneFinding(t *testing.T) {
	of(t, reach.Scout)
	w := newTeam(t)
	first := w.scout.Call(t, "save_finding", args{"url": "https://example.com/a?id=1&utm_source=rss", "title": "First", "summary": "s"})
	again := w.scout.Call(t, "save_finding", args{"url": "http://www.example.com/a?fbclid=x&id=1#top", "title": "Second", "summary": "s"})
	if again["applied"] != false || again.Text("findingId") != first.Text("findingId") || again.Text("title") != "First" {
		t.Errorf("got %v after %v", again, first)
	}
	want(t, "another story", w.scout.Call(t, "save_finding", args{"url": "https://example.com/a?id=2", "title": "t", "summary": "s"})["applied"], any(true))
	w.scout.Refused(t, invalidParameter, "save_finding", args{"url": "javascript:alert(1)", "title": "t", "summary": "s"})
}
