package panel

import (
	"cmp"
	"slices"

	"github.com/pendra/pendra/internal/account"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/queue/review"
	"github.com/pendra/pendra/services/queue/store"
)

type trailView struct {
	review.Proposal
	record review.Record
	events []review.Event
	// whole is false if the earliest events are left out.
	whole bool
}

func (p *panel) showTrail(v *visit) (err error) {
	var view trailView
	if view.Proposal, err = p.Review.Get(v.ctx(), v.Team, v.id()); err != nil {
		return err
	}
	if view.IsSuggestion() {
		return v.show(proposalPage(v, view.Proposal)) // One decision is all that can happen to it.
	}
	if view.record, err = p.Review.RecordOf(v.ctx(), view.Proposal); err != nil {
		return err
	}
	if view.events, view.whole, err = p.Review.Trail(v.ctx(), view.Proposal); err != nil {
		return err
	}
	return v.show(trailPage(v, view))
}

func needsAPerson(state string) bool {
	return state == proposal.Failed || state == proposal.Unconfirmed
}

func outcomeTone(state string) string {
	if state == proposal.Simulated {
		return "dry-run"
	}
	return tones[state]
}

// standing says where a proposal is, and what a person can do about it.
func (view trailView) standing(v *visit) (now, next say.Phrase) {
	platform := platformTitle(view.Account.Platform)
	switch view.State {
	case proposal.Pending:
		return say.F("It waits for a decision."), say.F("Open it to approve, edit or reject it.")
	case proposal.Approved:
		now = say.F("It is approved for %s.", v.when(*cmp.Or(view.DueAt, &view.StateChangedAt)))
		if view.IsHeld() {
			return now, say.F("It waits for its article, and goes out once that page answers.")
		} else if view.Account.Status != account.Active {
			return now, say.F("The account must be active before anything is sent.")
		}
		return now, say.F("Keep Pendra running until then.")
	case proposal.Publishing:
		return say.F("Pendra is sending it."), say.F("There is nothing to do yet. If a try fails for a passing reason, Pendra tries again.")
	case proposal.Published:
		if view.Kind == proposal.KindRemoval {
			return say.F("The article was taken down."), say.Phrase{}
		}
		return say.F("It is published."), say.Phrase{}
	case proposal.Simulated:
		return say.F("It was a dry run: the platform’s rules were checked, and nothing was sent."), say.F("To publish for real, make the account Live and propose the post again.")
	case proposal.Rejected:
		return say.F("It was rejected, and nothing was sent."), say.F("The agents read the reason before they draft again.")
	case proposal.Dropped:
		return say.F("It was dropped, and Pendra will not send it."), say.Phrase{}
	case proposal.Unconfirmed:
		return say.F("It may be out, so Pendra will not send it again by itself."),
			say.F("Look at the account on %s. Then open the proposal, and say that the post is there or have it sent again.", platform)
	}
	return view.failure(platform)
}

func (view trailView) failure(platform string) (now, next say.Phrase) {
	now = say.F("It did not go out, and Pendra has stopped trying.")
	if view.PartsSent > 0 {
		now = say.F("The thread went out only in part, and Pendra has stopped trying.")
	}
	if view.CanBePasted() {
		return now, say.F("Open the proposal. You can approve it again there, or copy it and post it by hand.")
	}
	switch view.lastAttempt() {
	case "refused":
		next = say.F("%s turned it down, so the same post would probably fail again. Edit it to mend the cause, then approve it.", platform)
	case "not_sent":
		next = say.F("The trouble may have passed. If %s works again, approve the post once more.", platform)
	default:
		next = say.F("Mend the cause, then approve the post again.")
	}
	if view.Account.Status != account.Active {
		next = say.Join(next, say.F("The account must be active before anything is sent."))
	}
	return now, next
}

// lastAttempt is the outcome of the last try since a person last decided, if there was one.
func (view trailView) lastAttempt() string {
	for _, e := range slices.Backward(view.events) {
		switch e.Kind {
		case review.AttemptEvent:
			return e.What
		case review.DecisionEvent:
			return ""
		}
	}
	return ""
}

func (view trailView) opening() say.Phrase {
	if view.record.AgentRole == "" {
		return say.F("%s wrote it by hand.", memberName(view.record.Proposer))
	}
	if view.record.AgentRole == review.StudioRole {
		return say.F("%s sent it from the studio.", memberName(view.record.Proposer))
	}
	return say.F("The agent %s proposed it, with the key “%s”.", view.record.AgentRole, view.record.KeyName)
}

func memberName(username string) say.Phrase {
	if username == "" {
		return say.F("A former member")
	}
	return say.Verbatim(username)
}

// verdictWords take who decided, and where.
var verdictWords = map[string]string{
	"approve": say.Later("%s approved it %s."),
	"reject":  say.Later("%s rejected it %s."),
	"undo":    say.Later("%s took the approval back %s."),
	"confirm": say.Later("%s confirmed %s that it is on the platform."),
	"stop":    say.Later("%s stopped it %s."),
}

func decisionSentence(verdict, username string, via store.Via) say.Phrase {
	return say.F(verdictWords[verdict], memberName(username), viaWords.Of(via))
}

type eventLook struct {
	sentence say.Phrase
	tone     string
}

// eventLooks are by review.Event.What, for attempts and outcomes.
var eventLooks = map[string]eventLook{
	"sent":               {say.F("Pendra sent it, and it is on the platform."), "good"},
	"not_sent":           {say.F("Pendra tried to send it, and it did not get through."), "caution"},
	"refused":            {say.F("Pendra sent it, and the platform turned it down."), "bad"},
	"unknown":            {say.F("Pendra began to send it. Whether it arrived is not known."), "caution"},
	"late":               {say.F("It was too late to send, so it went back to the queue for a new decision."), "caution"},
	proposal.Pending:     {say.F("It went back to the queue for a new decision."), "caution"},
	proposal.Approved:    {say.F("It kept its approval, and waited for the account."), "caution"},
	proposal.Published:   {say.F("Publishing was complete."), "good"},
	proposal.Simulated:   {say.F("The dry run was complete."), "dry-run"},
	proposal.Failed:      {say.F("Pendra stopped trying."), "bad"},
	proposal.Unconfirmed: {say.F("Pendra asked a person to check the platform."), "caution"},
}

func lookOfEvent(e review.Event) eventLook {
	switch e.Kind {
	case review.EditEvent:
		return eventLook{say.F("%s edited it.", memberName(e.Who)), ""}
	case review.DecisionEvent:
		return eventLook{decisionSentence(e.What, e.Who, e.Via), "decided"}
	default:
		return eventLooks[e.What]
	}
}
