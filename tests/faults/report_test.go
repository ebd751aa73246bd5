//go:build faults

package faults

import (
	"maps"
	"slices"
	"strings"

	"github.com/pendra/pendra/internal/proposal"
)

// report prints the tally, and fails a run that was too gentle to show anything.
func (s *storm) report(outcomes []outcome) {
	approved := 0
	for _, o := range outcomes {
		if o.isApproved() {
			approved++
		}
		if o.State == proposal.Unconfirmed && o.account.CanLookUp {
			s.tally.add(lookUps, "kept failing on "+o.account.Platform)
		}
		for range o.Absences {
			s.tally.add(lookUps, absent)
		}
		for _, label := range labelsOf(o.approved[:min(len(o.Sent), len(o.approved))]) {
			if _, lost := s.unanswered.Load(label); lost && o.account.CanLookUp {
				s.tally.add(lookUps, found)
			}
		}
	}
	s.t.Logf("%d of %d proposals were approved\n%s%s", approved, len(outcomes), stateTable(outcomes),
		s.tally.list(killed, ambushed, shutDown, sendsMade, sendFaults, otherFaults, lookUps, tokens, mended, decisions))

	states, sends := countStates(outcomes), s.tally.of(sendsMade)
	reached := map[string]bool{
		"as many approvals as asked for": approved >= *postCount,
		"most sends under faults":        sends[underFaults] > sends[afterwards],
		"a kill as a send was accepted":  s.tally.of(ambushed)["queue-1"]+s.tally.of(ambushed)["queue-2"] > 0,
		"a look-up that " + found:        s.tally.of(lookUps)[found] > 0,
		"a look-up that " + absent:       s.tally.of(lookUps)[absent] > 0,
		"an undo":                        s.tally.of(decisions)["undo"] > 0,
		"an expired token":               s.tally.of(tokens)[string(expire)] > 0,
	}
	for _, p := range s.site.processes() {
		reached["a kill of "+p.Name()] = s.tally.of(killed)[p.Name()]+s.tally.of(ambushed)[p.Name()] > 0
	}
	for _, mishap := range mishaps {
		reached["a send with the fault "+string(mishap.kind)] = s.tally.of(sendFaults)[string(mishap.kind)] > 0
	}
	for _, state := range endStates {
		reached["a post that is "+state] = states[everyKind][state] > 0
	}
	for kind, byState := range states {
		reached["a Published post on "+kind] = byState[proposal.Published] > 0
	}
	if maps.DeleteFunc(reached, func(_ string, ok bool) bool { return ok }); len(reached) > 0 {
		s.t.Errorf("the run exercised too little; it lacks %s", strings.Join(slices.Sorted(maps.Keys(reached)), "; "))
	}
}
