package review

import (
	"context"

	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/queue/store"
)

// Confirm settles an Unconfirmed post, one in doubt, or a Failed reply that was posted by hand, as Published, on the person's word that it is there.
// A thread goes on if its parts are only consecutive, and otherwise ends there, since the next would have nothing to reply to.
func (u *Queue) Confirm(ctx context.Context, by store.Actor, seen Seen) error {
	return u.decide(ctx, by, seen, "confirm", append([]string{proposal.Unconfirmed}, undecided...), func(d *decision) error {
		if d.IsUndecided() && !d.CanBePasted() && !d.MayBeOutWhole() {
			return refusal.New(refusal.Conflict, "", "Nothing was changed: this proposal is now %s.", d.StateTitle())
		}
		if err := d.closeAttempt(ctx, "sent", say.F("A person found it on the platform.")); err != nil {
			return err
		}
		if d.MayBeOutWhole() {
			return d.endWith(ctx, "confirm", len(d.Parts))
		}
		out := d.PartsSent
		if d.MayBeOut || out == 0 {
			out++
		}
		if out < len(d.Parts) && d.GoesOnIfConfirmed() {
			if _, err := d.record(ctx, "confirm", nil, ""); err != nil {
				return err
			}
			return d.approve(ctx, When{})
		}
		return d.endWith(ctx, "confirm", out)
	})
}

// GoesOnIfConfirmed says that the rest of a thread can follow a part whose id is not known.
func (p Proposal) GoesOnIfConfirmed() bool {
	return p.Rules.LooseThreads && p.forAccount && !p.MayBeOutWhole()
}

// SendAgain approves an Unconfirmed post anew, on the person's word that it is not there.
// Its attempt stays open until the publisher acts, so an undo makes it Unconfirmed again.
func (u *Queue) SendAgain(ctx context.Context, by store.Actor, seen Seen) error {
	return u.decide(ctx, by, seen, "send_again", []string{proposal.Unconfirmed}, func(d *decision) error { return d.approve(ctx, When{}) })
}

// Stop sends no more of a proposal that was tried. It is Published as far as it got, or else Dropped.
func (u *Queue) Stop(ctx context.Context, by store.Actor, seen Seen) error {
	return u.decide(ctx, by, seen, "stop", append([]string{proposal.Unconfirmed}, undecided...), func(d *decision) error {
		if err := d.closeAttempt(ctx, "not_sent", say.F("A person did not find it on the platform.")); err != nil {
			return err
		}
		return d.endWith(ctx, "stop", d.PartsSent)
	})
}

// endWith makes a proposal final, with its first parts out and the others never to be.
func (d *decision) endWith(ctx context.Context, verdict string, out int) error {
	settled := store.SettleParams{ID: d.ID, State: proposal.Published}
	switch {
	case out == 0:
		settled.State, settled.StateReason = proposal.Dropped, say.F("A person chose not to send it.")
	case out < len(d.Parts):
		settled.StateReason = say.F("The thread was stopped after part %d of %d.", out, len(d.Parts))
		if err := d.save(ctx, d.First(out)); err != nil {
			return err
		}
	}
	id, err := d.record(ctx, verdict, nil, "")
	if err != nil {
		return err
	}
	settled.DecisionID = &id
	if err := d.q.Settle(ctx, settled); err != nil || out == 0 {
		return err
	}
	return d.q.CreatePost(ctx, store.CreatePostParams{ProposalID: d.ID, Words: prose.Words(prose.Join(d.Parts))})
}

func (d *decision) closeAttempt(ctx context.Context, outcome string, message say.Phrase) error {
	return d.q.CloseUnknownAttempt(ctx, store.CloseUnknownAttemptParams{ProposalID: d.ID, Outcome: outcome, Message: message})
}
