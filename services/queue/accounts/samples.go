package accounts

import (
	"context"
	"uuid"

	"github.com/pendra/pendra/services/queue/store"
)

// The kinds of account that Pendra adds by itself.
const (
	Starter = "starter"
	Demo    = "demo"
)

// AddDemo is Add for the demo, which Pendra later offers to remove.
func (b *Book) AddDemo(ctx context.Context, by store.Actor, given New) (added store.Account, err error) {
	err = b.DB.Change(ctx, func(q *store.Queries) error {
		if added, err = add(ctx, q, by, given); err != nil {
			return err
		}
		return q.MarkSample(ctx, store.MarkSampleParams{TeamID: by.Team, Name: added.Name, Sample: Demo})
	})
	return added, err
}

// Samples lists the starter and demo accounts that the person has not put to use.
func (b *Book) Samples(ctx context.Context, team uuid.UUID) ([]store.Account, error) {
	return b.DB.ListSamples(ctx, team)
}
