package accounts

import (
	"context"
	"slices"
	"uuid"

	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/services/queue/store"
)

// Belongings count what goes with an account.
type Belongings = store.CountBelongingsRow

// Belongings counts them, for the person to see before they remove it.
func (b *Book) Belongings(ctx context.Context, a store.Account) (Belongings, error) {
	return b.DB.CountBelongings(ctx, store.CountBelongingsParams{TeamID: a.TeamID, AccountID: a.ID})
}

// Remove deletes an account with its credentials, proposals and history. Nothing changes on its platform.
// The person confirms by typing its short name.
func (b *Book) Remove(ctx context.Context, by store.Actor, id uuid.UUID, typedName string) error {
	return b.removeChosen(ctx, by, func(q *store.Queries) ([]store.Account, error) {
		a, err := q.LockAccount(ctx, store.LockAccountParams{TeamID: by.Team, ID: id})
		if err != nil {
			return nil, explainMissing(err)
		}
		if name, _ := spellName(typedName); name != a.Name {
			return nil, refusal.New(refusal.InvalidParameter, "name", "Nothing was removed. Type %s to confirm.", a.Name)
		}
		return []store.Account{a}, nil
	})
}

// RemoveSamples removes those of ids that are still Samples.
func (b *Book) RemoveSamples(ctx context.Context, by store.Actor, ids []string) error {
	return b.removeChosen(ctx, by, func(q *store.Queries) ([]store.Account, error) {
		// The lock keeps a sample from being put to use between the look and the removal.
		if err := q.LockSamples(ctx, by.Team); err != nil {
			return nil, err
		}
		samples, err := q.ListSamples(ctx, by.Team)
		chosen := slices.DeleteFunc(samples, func(a store.Account) bool { return !slices.Contains(ids, a.ID.String()) })
		if err == nil && len(chosen) == 0 {
			err = refusal.New(refusal.InvalidParameter, "account", "Tick at least one account.")
		}
		return chosen, err
	})
}

func (b *Book) removeChosen(ctx context.Context, by store.Actor, choose func(*store.Queries) ([]store.Account, error)) error {
	err := b.DB.Change(ctx, func(q *store.Queries) error {
		// Keys are issued under the same lock, so none is made for an account that is going.
		if err := q.LockTeam(ctx, by.Team); err != nil {
			return err
		}
		chosen, err := choose(q)
		for i := 0; i < len(chosen) && err == nil; i++ {
			err = remove(ctx, q, by, chosen[i])
		}
		return err
	})
	if err == nil {
		b.Changed(by.Team)
	}
	return err
}

func remove(ctx context.Context, q *store.Queries, by store.Actor, a store.Account) error {
	removed, err := q.RemoveAccount(ctx, store.RemoveAccountParams{TeamID: by.Team, AccountID: a.ID})
	if err != nil {
		return err
	}
	if !removed {
		return refusal.New(refusal.Conflict, "", "Nothing was removed: a post of %s is being sent. Try again when it has finished.", a.Name)
	}
	return q.Audit(ctx, by, "remove_account", a.ID, a.Name+", "+a.Platform)
}
