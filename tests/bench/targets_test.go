package bench

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pendra/pendra/internal/role"
)

// target is a row of the table of targets.
type target struct {
	work, wanted string
	// times, if it is not 0, is the multiple of the baseline's CPU that its cases may use.
	times float64
}

var (
	smallRead  = &target{"A small read (`list_accounts`)", "at most 3 times the baseline's CPU", 3}
	proposal   = &target{"`propose_post`, committed, with all its checks", "at most 10 times", 10}
	listPage   = &target{"A page of 20 from any list tool", "at most 10 times", 10}
	flatness   = &target{work: "Any tool or page, large instance against new", wanted: "at most 1.5 times slower (search: 3 times)"}
	scanning   = &target{work: "`scan_sources`, 500 real feeds on many hosts, each answering after 100 ms", wanted: "at most 1.5 times what parsing them alone takes, plus 1 s; unchanged feeds are not parsed again"}
	approval   = &target{work: "Approval to the platform's request, less any undo delay", wanted: "p99 under 100 ms"}
	dueAtOnce  = &target{work: "10,000 posts due at once, over 1,000 accounts", wanted: "all sent within 30 s, tools still answering"}
	queuePage  = &target{work: "The queue page", wanted: "under 100 KB besides pictures; server time under 20 ms"}
	idling     = &target{work: "Everything `pendra up` runs, idle", wanted: "under 160 MiB PSS and 2% of a core; ready within 2 s on a restart"}
	afterLoad  = &target{work: "After 100,000 calls and 20,000 connections", wanted: "memory back within 1.5 times idle"}
	toolsLists = &target{work: "One role's `tools/list`", wanted: "under 16 KB"}

	targets = []*target{smallRead, proposal, listPage, flatness, scanning, approval, dueAtOnce, queuePage, idling, afterLoad, toolsLists}
)

type verdict struct{ figure, outcome string }

// judge records what was measured for a target.
func (r *report) judge(t *target, met bool, format string, figures ...any) {
	r.verdicts[t] = verdict{fmt.Sprintf(format, figures...), "**missed**"}
	if met {
		r.verdicts[t] = verdict{r.verdicts[t].figure, "met"}
	}
}

// judgeCases judges the targets that the cases' own figures decide.
func (r *report) judgeCases() {
	for _, t := range targets {
		if t.times > 0 {
			r.judgeBudget(t)
		}
	}
	r.judgeFlatness()
}

// judgeBudget goes by the worst of a target's cases, on either instance.
func (r *report) judgeBudget(t *target) {
	var figures []string
	met := map[int]bool{}
	for _, connections := range []int{many, 1} {
		var worst float64
		var figure string
		for _, row := range r.results {
			for at, measured := range row.runs {
				if row.budget != t || at.connections != connections || measured.baseline == 0 {
					continue
				}
				if times := ratio(measured.cpuPerCall(), measured.baseline); times > worst {
					worst, figure = times, fmt.Sprintf("%.1f times at %d (%s ms: %s, %s)", times, connections, millis(measured.cpuPerCall()), row.label(), at.size)
				}
			}
		}
		if worst == 0 {
			return
		}
		figures, met[connections] = append(figures, figure), worst <= t.times
	}
	if r.judge(t, met[1] && met[many], "%s", strings.Join(figures, "; ")); met[many] && !met[1] {
		r.verdicts[t] = verdict{r.verdicts[t].figure, fmt.Sprintf("met at %d, **missed** at 1", many)}
	}
}

// slowdown compares a lone caller's median on the large instance with that on the new one. It is 0 without both.
func (row *row) slowdown() float64 {
	fresh, large := row.runs[run{"new", currentRevision, 1}], row.runs[run{"large", currentRevision, 1}]
	if fresh.waits == nil || large.waits == nil {
		return 0
	}
	return ratio(percentile(large.waits, 50), percentile(fresh.waits, 50))
}

func (r *report) judgeFlatness() {
	compared := slices.DeleteFunc(slices.Clone(r.results), func(row *row) bool { return row.kind == command || row.whole || row.slowdown() == 0 })
	if len(compared) == 0 {
		return
	}
	excess := func(row *row) float64 {
		if row.search {
			return row.slowdown() / 3
		}
		return row.slowdown() / 1.5
	}
	slices.SortFunc(compared, func(a, b *row) int { return cmp.Compare(excess(b), excess(a)) })
	over := len(slices.DeleteFunc(slices.Clone(compared), func(row *row) bool { return excess(row) <= 1 }))
	var worst []string
	for _, row := range compared[:min(max(over, 1), 5)] {
		worst = append(worst, fmt.Sprintf("%s %.1f times", row.label(), row.slowdown()))
	}
	r.judge(flatness, over == 0, "%d of %d within it. Worst: %s", len(compared)-over, len(compared), strings.Join(worst, "; "))
}

func (r *report) judgeToolLists(t testing.TB, s *stage) {
	var largest int
	var whose role.Role
	for _, as := range role.All() {
		listed, err := s.client(as, currentRevision).send("tools/list", "")
		if err != nil || !strings.Contains(string(listed), `"inputSchema"`) {
			t.Fatalf("tools/list gave %s, %v", listed, err)
		}
		if len(listed) > largest {
			largest, whose = len(listed), as
		}
	}
	r.judge(toolsLists, largest < 16<<10, "%.2f KiB, or %d bytes (%s's, the largest)", float64(largest)/1024, largest, role.Name(whose))
}

func ratio(a, b time.Duration) float64 { return float64(a) / float64(b) }
