package accounts

import (
	"context"
	"strconv"
	"uuid"

	"github.com/pendra/pendra/internal/account"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/queue/slots"
	"github.com/pendra/pendra/services/queue/store"
	"github.com/pendra/pendra/services/queue/typed"
)

// Rename changes an account's short name. Its id stays.
func (b *Book) Rename(ctx context.Context, by store.Actor, id uuid.UUID, over typed.Version, name string) error {
	name, err := spellName(name)
	if err != nil {
		return err
	}
	return explainTakenName(b.change(ctx, by, id, "rename_account", name, func(_ *store.Queries, a *store.Account) error {
		err := over.Check(typed.VersionOf(a.Name), typed.VersionOf(name))
		a.Name = name
		return err
	}), name)
}

// SetPaused stops or resumes an account. Its approved posts wait while it is paused.
func (b *Book) SetPaused(ctx context.Context, by store.Actor, id uuid.UUID, paused bool) error {
	return b.change(ctx, by, id, "pause_account", strconv.FormatBool(paused), func(_ *store.Queries, a *store.Account) error {
		a.Paused, a.PauseReason = paused, say.Phrase{}
		return nil
	})
}

// SetMode switches between Live and DryRun, which returns the account's approved posts to Pending.
func (b *Book) SetMode(ctx context.Context, by store.Actor, id uuid.UUID, mode string) error {
	if mode != account.Live && mode != account.DryRun {
		return refusal.New(refusal.InvalidParameter, "mode", "The mode is %s or %s.", account.Title(account.Live), account.Title(account.DryRun))
	}
	return b.change(ctx, by, id, "set_account_mode", mode, func(_ *store.Queries, a *store.Account) error {
		a.Mode = mode
		return nil
	})
}

// SetSlots replaces an account's weekly slots. A post that already has its time keeps it.
func (b *Book) SetSlots(ctx context.Context, by store.Actor, id uuid.UUID, over typed.Version, week slots.Week) error {
	return b.change(ctx, by, id, "set_account_slots", strconv.Itoa(len(week)), func(_ *store.Queries, a *store.Account) error {
		err := over.Check(typed.VersionOf(a.Slots), typed.VersionOf(week))
		a.Slots = week
		return err
	})
}

// change is the one way in which an account is altered, so that no approval
// outlives the mode or identity for which it was given.
func (b *Book) change(ctx context.Context, by store.Actor, id uuid.UUID, action, detail string, alter func(*store.Queries, *store.Account) error) error {
	err := b.DB.Change(ctx, func(q *store.Queries) error {
		before, err := q.LockAccount(ctx, store.LockAccountParams{TeamID: by.Team, ID: id})
		if err != nil {
			return explainMissing(err)
		}
		after := before
		if err := alter(q, &after); err != nil {
			return err
		}
		err = q.UpdateAccount(ctx, store.UpdateAccountParams{
			ID: id, Name: after.Name, Mode: after.Mode, Paused: after.Paused, PauseReason: after.PauseReason, Slots: after.Slots,
			Connection: after.Connection, Identity: after.Identity, Handle: after.Handle, Terms: after.Terms, Connections: after.Connections,
		})
		if err == nil && after.Identity != before.Identity {
			err = handOverComments(ctx, q, after, before.Identity)
		}
		switch {
		case err != nil:
		case after.Mode != before.Mode:
			err = reopenProposals(ctx, q, id, say.F("The account changed to %s, so this needs a new decision.", account.Title(after.Mode)))
		case after.Identity != before.Identity:
			err = reopenProposals(ctx, q, id, say.F("The account was connected as %s, so this needs a new decision.", after.Handle))
		}
		if err != nil {
			return err
		}
		return q.Audit(ctx, by, action, id, detail)
	})
	if err == nil {
		b.Changed(by.Team)
	}
	return err
}

// handOverComments leaves open comments only with an account that is connected as the one to whom they were made.
func handOverComments(ctx context.Context, q *store.Queries, a store.Account, formerIdentity string) error {
	reason := say.F("The account was connected as %s, who cannot answer this comment.", a.Handle)
	unanswered, err := q.DropReplies(ctx, store.DropRepliesParams{AccountID: a.ID, Reason: reason})
	if err != nil {
		return err
	}
	if err := q.ExpireComments(ctx, store.ExpireCommentsParams{AccountID: a.ID, Identity: a.Identity, Unanswered: unanswered}); err != nil {
		return err
	}
	return q.ReviveComments(ctx, store.ReviveCommentsParams{TeamID: a.TeamID, Platform: a.Platform, Identities: []string{formerIdentity, a.Identity}})
}

func reopenProposals(ctx context.Context, q *store.Queries, id uuid.UUID, reason say.Phrase) error {
	open, err := q.LockOpenProposals(ctx, id)
	if err != nil {
		return err
	}
	ids := make([]uuid.UUID, len(open))
	for i, p := range open {
		if p.State == proposal.Publishing {
			return refusal.New(refusal.Conflict, "", "A post of this account is being sent. Undo it, or try again when it has finished.")
		}
		ids[i] = p.ID
	}
	if err := q.WithdrawApprovals(ctx, store.WithdrawApprovalsParams{Ids: ids, Reason: reason}); err != nil {
		return err
	}
	return q.RebindProposals(ctx, ids)
}
