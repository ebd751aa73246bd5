//go:build faults

package faults

import (
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/pendra/pendra/tests/rig"

	"github.com/pendra/pendra/internal/proposal"
)

func (team *team) approve(p *post, text []string, edit url.Values) {
	if len(p.approved) == 0 {
		p.approvedAt = time.Now()
	}
	p.approved, p.undone = text, false
	team.decide(p, "approve", edit, proposal.Pending)
}

func (team *team) reject(p *post) {
	p.rejected = true
	team.decide(p, "reject", url.Values{"reason": {"off_topic"}}, proposal.Pending)
}

// approveAndUndo says whether the undo came in time.
func (team *team) approveAndUndo(p *post) bool {
	team.approve(p, p.draft, nil)
	time.Sleep(p.undoAfter)
	taken, state := team.decide(p, "undo", nil, proposal.Approved, proposal.Publishing)
	if !taken && state != proposal.Pending {
		team.tally.add(decisions, "undo too late")
		return false
	}
	out := 0
	for _, shown := range team.world.Posts(p.account.Identity) {
		if number, ok := numberIn(shown.Text); ok && number == p.number {
			out++
		}
	}
	if out > 0 {
		team.tally.add(decisions, "undo in mid-thread")
	}
	// An undo that was taken has held back at least the last part.
	p.approved, p.undone = p.draft[:min(out, len(p.draft)-1)], true
	return true
}

var seenPattern = regexp.MustCompile(`name="(revision|state)" value="([^"]*)"`)

// decide acts for as long as the proposal's page offers a decision in one of the states.
// An action whose answer was lost is not taken, and shows only in the state.
func (team *team) decide(p *post, action string, fields url.Values, from ...string) (taken bool, state string) {
	rig.Retry(team.t, action+" a proposal", func(t testing.TB) {
		page, form := team.person.Get(t, "/proposals/"+p.id), url.Values{}
		if page.Status != http.StatusOK {
			t.Fatalf("its page gave %d:\n%s", page.Status, page.Body)
		}
		for _, field := range seenPattern.FindAllStringSubmatch(page.Body, -1) {
			form.Set(field[1], field[2])
		}
		if state = form.Get("state"); slices.Contains(from, state) {
			maps.Copy(form, fields)
			team.person.Submit(t, "/proposals/"+p.id+"/"+action, form)
			taken = true
			team.tally.add(decisions, action)
		}
	})
	return taken, state
}

// settle does as a person who has looked at the platform would, and approves again what Failed.
func (team *team) settle(outcomes []outcome) {
	for _, o := range outcomes {
		var action string
		switch {
		case o.State == proposal.Failed:
			action = "approve"
		case o.State != proposal.Unconfirmed:
			continue
		case len(o.shown) == len(o.Sent):
			action = "send-again"
		default:
			action, o.confirmed = "confirm", labelPattern.FindString(o.shown[len(o.Sent)].Text)
			// The next part would have nothing to reply to.
			if !o.account.rules.LooseThreads {
				o.approved = o.approved[:len(o.shown)]
			}
		}
		if taken, state := team.decide(o.post, action, nil, o.State); !taken {
			team.t.Errorf("the panel offers no decision, or one in the state %q: %s", state, o)
		}
		team.tally.add(settled, o.State+" by "+action)
	}
}
