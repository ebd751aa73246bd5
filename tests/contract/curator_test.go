package contract

import (
	"testing"
	"time"

	"github.com/pendra/pendra/internal/reach"
)

func TestFindingFilters(t *testing.T) {
	of(t, reach.Curator)
	w := newTeam(t)
	for name, score := range map[string]int{"zero": 0, "high": 90} {
		w.curator.Call(t, "score_finding", args{"findingId": w.saveFinding(t, name), "score": score, "reason": "r"})
	}
	w.saveFinding(t, "unscored")
	// The last second of 1 March in Istanbul, and the first of 2 March.
	w.exec(t, "UPDATE findings SET created_at = '2026-03-01T20:59:59Z' WHERE id = $1", w.saveFinding(t, "first"))
	w.exec(t, "UPDATE findings SET created_at = '2026-03-01T21:00:00Z' WHERE id = $1", w.saveFinding(t, "second"))
	w.exec(t, "UPDATE teams SET time_zone = 'Europe/Istanbul' WHERE name = $1", w.Name)
	curator := w.Agent(t, "curator")

	// Two days cover a test that runs across midnight.
	want(t, "recent", curator.Call(t, "list_findings", args{"days": 2}).Int("total"), 3)
	want(t, "scored", curator.Call(t, "list_findings", args{"days": 2, "minScore": 0}).Int("total"), 2)
	for _, c := range []struct {
		filter args
		titles []string
	}{
		{args{"days": 2, "minScore": 90}, []string{"Story high"}},
		{args{"days": 2, "scored": false}, []string{"Story unscored"}},
		{args{"date": "2026-03-01"}, []string{"Story first"}},
		{args{"date": "2026-03-02"}, []string{"Story second"}},
		{args{"date": "2026-03-02", "days": 2}, []string{"Story second", "Story first"}},
	} {
		want(t, asJSON(t, c.filter), curator.Call(t, "list_findings", c.filter).Column("findings", "title"), c.titles)
	}
}

func TestCountingStopsAtAThousand(t *testing.T) {
	of(t, reach.Curator)
	w := newTeam(t)
	w.exec(t, `INSERT INTO findings (team_id, story_hash, url, title, summary, credential_id, created_at)
		SELECT id, int4send(n), 'https://example.com/' || n, n, '', id, $2 FROM teams, generate_series(1, 1001) n WHERE name = $1`,
		w.Name, time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC))
	first := w.curator.Call(t, "list_findings", args{"date": "2026-03-01"})
	want(t, "first page", []any{len(first.Rows("findings")), first.Int("total"), first["totalCapped"]}, []any{20, 1000, true})

	// They share one instant, so only the id keeps the pages apart.
	titles, _ := pages(t, w.curator, "list_findings", args{"date": "2026-03-01", "limit": 50}, "findings", "title")
	distinct := map[string]bool{}
	for _, title := range titles {
		distinct[title] = true
	}
	want(t, "rows and distinct rows", []int{len(titles), len(distinct)}, []int{1001, 1001})
}
