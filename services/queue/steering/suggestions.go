package steering

import (
	"context"
	"uuid"

	"github.com/pendra/pendra/internal/opml"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/queue/store"
)

// Apply does what an approved suggestion says, with the checks that a person's own edit gets. It belongs in the decision's transaction.
func Apply(ctx context.Context, q *store.Queries, by store.Actor, suggested proposal.Document) error {
	if source := suggested.Source; source != nil {
		_, err := addSources(ctx, q, by, opml.Feed{URL: source.URL, Title: source.Title})
		return err
	}
	row, err := q.GetInterestProfile(ctx, by.Team)
	if err != nil {
		return err
	}
	if !profileOf(row).Equal(suggested.Interests.Before) {
		return refusal.New(refusal.Conflict, "", "The profile was changed after you opened it, so yours was not saved.")
	}
	return setInterests(ctx, q, by, asForm(suggested.Interests.After, row.Version))
}

// rebaseSuggestions gives each waiting change of the profile a revision over the new one, so that
// what a person sees is what approving does, and a page from before is stale.
func rebaseSuggestions(ctx context.Context, q *store.Queries, team uuid.UUID, present proposal.Interests) error {
	waiting, err := q.LockPendingInterests(ctx, team)
	if err != nil {
		return err
	}
	for _, p := range waiting {
		switch left := p.Document.Interests.Over(present); {
		case p.Document.Interests.Before.Equal(present):
		case left.IsEmpty():
			err = q.Settle(ctx, store.SettleParams{ID: p.ID, State: proposal.Dropped, StateReason: say.F("A newer edit of the interests left nothing for this to change.")})
		default:
			err = q.ReviseDocument(ctx, store.ReviseDocumentParams{ProposalID: p.ID, Document: &proposal.Document{Interests: &left}})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
