package contract

import (
	"net/url"
	"testing"

	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/tests/instance"
)

// warningsOf waits until queue-svc has stored a proposal's warnings, and gives their kinds.
func (w *world) warningsOf(t *testing.T, id string) (kinds []string) {
	t.Helper()
	db := w.Instance.DB(t)
	defer db.Close()
	instance.WaitFor(t, "the warnings to be stored", func() (checked bool) {
		err := db.QueryRow(t.Context(), `SELECT checked_revision = revision, ARRAY(SELECT w ->> 'kind' FROM jsonb_array_elements(warnings) w)
			FROM proposals WHERE id = $1`, id).Scan(&checked, &kinds)
		if err != nil {
			t.Fatal(err)
		}
		return checked
	})
	return kinds
}

func TestWarningsAreStoredWithEachRevision(t *testing.T) {
	of(t, reach.Queue)
	w := newTeam(t)
	w.Run(t, "source", "add", "https://trusted-journal.org/feed")
	w.AddAccount(t, "bluesky", "sky", "--dry-run")
	w.writer.Call(t, "get_finding", args{"findingId": w.saveFinding(t, "story")})
	w.publish(t, "feed", "Monthly restore drills reveal missing encryption keys long before any genuine disaster does")
	w.propose(t, "sky", "Timeouts never prove failure, because the request might still have been carried out")

	for text, kinds := range map[string][]string{
		"Worth reading: https://example.com/story":                                                      {},
		"Worth reading: https://example.com/story?draft=secret":                                         {"unknown_link"},
		"See https://trusted-j0urnal.org/story":                                                         {"lookalike_host", "unknown_link"},
		"Pay \u202Eeulav the fee":                                                                       {"hidden_characters"},
		"Quarterly restore drills reveal missing encryption keys long before any genuine disaster does": {"near_copy"},
		"Timeouts never prove failure, because the request might still have been carried out!":          {"near_copy"},
	} {
		want(t, text, w.warningsOf(t, w.propose(t, "sky", text)), kinds)
	}

	id := w.propose(t, "sky", "Hidden\u200b space")
	want(t, "as proposed", w.warningsOf(t, id), []string{"hidden_characters"})
	w.Owner(t).Decide(t, id, "approve", url.Values{"text": {"Now with https://elsewhere.example.org/"}})
	w.writer.WaitForState(t, id, "Simulated")
	want(t, "as edited", w.warningsOf(t, id), []string{"unknown_link"})
}
