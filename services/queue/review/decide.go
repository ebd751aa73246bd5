package review

import (
	"cmp"
	"context"
	"slices"
	"time"
	"uuid"

	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/queue/articles"
	"github.com/pendra/pendra/services/queue/steering"
	"github.com/pendra/pendra/services/queue/store"
	"github.com/pendra/pendra/services/queue/typed"
)

// Reason is why a proposal was rejected.
type Reason string

// Reasons is the fixed list.
var Reasons = []Reason{"off_topic", "wrong_tone", "inaccurate", "repetitive", "bad_timing", "wrong_account", "suspicious", "other"}

var reasonTitles = say.Titles[Reason]{
	"off_topic":     say.F("Off topic"),
	"wrong_tone":    say.F("Wrong tone"),
	"inaccurate":    say.F("Inaccurate"),
	"repetitive":    say.F("Repetitive"),
	"bad_timing":    say.F("Bad timing"),
	"wrong_account": say.F("Wrong account"),
	"suspicious":    say.F("Suspicious"),
	"other":         say.F("Other"),
}

// Title names the reason for a person.
func (r Reason) Title() say.Phrase { return reasonTitles.Of(r) }

const maxNoteLength = 2000

// undecided are the states in which a proposal waits for a person to approve, edit or reject it.
var undecided = []string{proposal.Pending, proposal.Failed}

// When is the time for which a post is approved. The zero value is now, after the undo delay.
type When struct {
	At *time.Time
	// NextSlot is the account's next free weekly slot.
	NextSlot bool
}

// Approve lets a proposal go out. If edit is not nil, it is saved first, and is what is approved.
func (u *Queue) Approve(ctx context.Context, by store.Actor, seen Seen, edit *Edit, when When) error {
	if err := when.check(); err != nil {
		return err
	}
	return u.decide(ctx, by, seen, "approve", undecided, func(d *decision) error {
		if edit != nil {
			if err := d.revise(ctx, edit.Of(d.Content, proposal.Content{})); err != nil {
				return err
			}
		}
		if d.IsSuggestion() {
			return d.apply(ctx, when)
		}
		return d.approve(ctx, when)
	})
}

// Reject turns a proposal down for good. The reason and note reach the agents.
func (u *Queue) Reject(ctx context.Context, by store.Actor, seen Seen, reason Reason, note string) error {
	if !slices.Contains(Reasons, reason) {
		return refusal.New(refusal.InvalidParameter, "reason", "Choose a reason, so that the agent can do better next time.")
	}
	note, err := typed.Text("note", "The note", note, maxNoteLength)
	if err != nil {
		return err
	}
	return u.decide(ctx, by, seen, "reject", undecided, func(d *decision) error {
		if d.PartsSent > 0 {
			return refusal.New(refusal.Conflict, "", "The thread is published up to part %d, so it cannot be rejected. Stop it there instead.", d.PartsSent)
		}
		id, err := d.record(ctx, "reject", new(string(reason)), note)
		if err != nil {
			return err
		}
		return d.q.Settle(ctx, store.SettleParams{ID: d.ID, State: proposal.Rejected, DecisionID: &id})
	})
}

// Undo takes an approval back for what is not yet out.
func (u *Queue) Undo(ctx context.Context, by store.Actor, seen Seen) error {
	return u.decide(ctx, by, seen, "undo", []string{proposal.Approved, proposal.Publishing}, func(d *decision) error {
		// The publisher needs this row's lock and its claim to begin an attempt, so none can start after this.
		if !d.CanUndo() {
			return refusal.New(refusal.Conflict, "", "Nothing was changed: sending has started.")
		}
		if _, err := d.record(ctx, "undo", nil, ""); err != nil {
			return err
		}
		settled := store.SettleParams{ID: d.ID, State: proposal.Pending}
		if d.PartsSent > 0 {
			settled.StateReason = say.F("The thread is published up to part %d of %d.", d.PartsSent, len(d.Parts))
		}
		return d.q.Settle(ctx, settled)
	})
}

// decision is a person's act on a proposal whose row is locked.
type decision struct {
	Proposal
	q  *store.Queries
	by store.Actor
}

func (u *Queue) decide(ctx context.Context, by store.Actor, seen Seen, action string, from []string, act func(*decision) error) error {
	err := u.db.Change(ctx, func(q *store.Queries) error {
		if err := q.LockProposal(ctx, store.LockProposalParams{TeamID: by.Team, ID: seen.Proposal}); err != nil {
			return err
		}
		present, err := u.loadOne(ctx, q, by.Team, seen.Proposal)
		switch {
		case err != nil:
			return err
		case present.State != seen.State || !slices.Contains(from, present.State):
			return refusal.New(refusal.Conflict, "", "Nothing was changed: this proposal is now %s.", present.StateTitle())
		case present.Seen() != seen:
			return refusal.New(refusal.Conflict, "", "Nothing was changed: the post or the account changed after you opened this. Read it again first.")
		}
		if err := storeWarnings(ctx, q, present); err != nil {
			return err
		}
		if err := act(&decision{present, q, by}); err != nil {
			return err
		}
		if present.Article() != nil {
			if err := articles.Follow(ctx, q, present.ID); err != nil {
				return err
			}
		}
		return q.Audit(ctx, by, action, present.ID, present.Account.Name)
	})
	if err == nil {
		u.changed(by.Team)
	}
	return err
}

func (d *decision) approve(ctx context.Context, when When) error {
	if !d.forAccount {
		return refusal.New(refusal.Conflict, "", "Some of this may have gone out before the account's mode or identity changed. Change the account back to send the rest, or stop it here.")
	}
	// The drafting service checked this too, but is not trusted to have.
	if err := proposal.Check(d.Rules, d.Content); err != nil {
		return err
	}
	if when.NextSlot {
		// The lock lasts until the commit, so two reviewers cannot take one slot.
		if err := d.q.LockSlots(ctx, d.Account.ID); err != nil {
			return err
		}
		free, err := nextSlot(ctx, d.q, d.Account)
		if err != nil {
			return err
		}
		when.At = &free
	}
	id, err := d.record(ctx, "approve", nil, "")
	if err != nil {
		return err
	}
	return d.q.Approve(ctx, store.ApproveParams{ID: d.ID, DecisionID: id, At: when.At})
}

// apply approves a suggestion, which takes effect at once.
func (d *decision) apply(ctx context.Context, when When) error {
	if when != (When{}) {
		return refusal.New(refusal.InvalidParameter, "at", "This takes effect when it is approved, and cannot be scheduled.")
	}
	if owner, err := d.q.IsOwner(ctx, d.by.Member); err != nil || !owner {
		return cmp.Or[error](err, refusal.New(refusal.Forbidden, "", "Only an owner of the team can approve this, since it changes a setting."))
	}
	id, err := d.record(ctx, "approve", nil, "")
	if err != nil {
		return err
	}
	if err := d.q.Settle(ctx, store.SettleParams{ID: d.ID, State: proposal.Published, DecisionID: &id}); err != nil {
		return err
	}
	return steering.Apply(ctx, d.q, d.by, *d.Document)
}

func (d *decision) record(ctx context.Context, verdict string, reason *string, note string) (uuid.UUID, error) {
	return d.q.CreateDecision(ctx, store.CreateDecisionParams{
		TeamID: d.TeamID, ProposalID: d.ID, RevisionHash: d.hash,
		MemberID: d.by.Member, Via: string(d.by.Via), Verdict: verdict, Reason: reason, Note: note,
	})
}
