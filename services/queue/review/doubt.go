package review

import (
	"context"

	"github.com/pendra/pendra/internal/account"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/queue/store"
)

// IsInDoubt says that another copy of the instance may have published it: the one before a restore, or after a move.
func (p Proposal) IsInDoubt() bool {
	return p.InDoubtSince != nil && (p.IsUndecided() || p.State == proposal.Unconfirmed)
}

// MayBeOutWhole says that a person may settle all its parts as published, though this copy did not send them.
func (p Proposal) MayBeOutWhole() bool { return p.IsInDoubt() && p.Mode != account.DryRun }

// WhyInDoubt takes InDoubtSince as the reader writes a time.
func (p Proposal) WhyInDoubt(since string) say.Phrase {
	if p.Answered != nil {
		return say.F("This comment may have been answered already: a backup or a move left Pendra without the record of what followed %s. Look there before you approve.", since)
	}
	return say.F("This may have been published or decided on already: a backup or a move left Pendra without the record of what followed %s. Look at the account before you approve.", since)
}

// RecentGaps gives the latest restore or return from a move, if there was one in the last few days.
func (u *Queue) RecentGaps(ctx context.Context) ([]store.Gap, error) { return u.db.ListRecentGaps(ctx) }
