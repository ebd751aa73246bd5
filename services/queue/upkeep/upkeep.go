// Package upkeep deletes what has expired or outlived its team's retention. Every replica may run it.
package upkeep

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/pendra/pendra/services/queue/store"
)

const (
	// Period is that of most upkeep.
	Period = 10 * time.Minute
	// RetentionPeriod is longer, since each pass looks again at the old rows that are still in use.
	RetentionPeriod = 6 * time.Hour
	// rest leaves the database to others between two batches.
	rest = 50 * time.Millisecond
)

// Sweeper does the deleting.
type Sweeper struct{ DB *store.DB }

// DeleteExpired deletes the rows that have a fixed lifetime, and holds the audit log to its retention.
func (s Sweeper) DeleteExpired(ctx context.Context) error {
	return errors.Join(
		inBatches(ctx, s.DB.DeleteExpired), inBatches(ctx, s.DB.PruneAuditLog),
		s.DB.PruneNotifications(ctx), s.DB.ForgetComments(ctx), s.DB.PruneGrants(ctx))
}

// DeleteOld holds each team to its Retention.
func (s Sweeper) DeleteOld(ctx context.Context) error {
	teams, err := s.DB.ListTeams(ctx)
	for _, team := range teams {
		err = errors.Join(err, inBatches(ctx, func(ctx context.Context) (bool, error) { return s.DB.DeleteOldRecords(ctx, team.ID) }))
	}
	return err
}

func inBatches(ctx context.Context, batch func(context.Context) (more bool, err error)) error {
	for {
		if more, err := batch(ctx); err != nil || !more {
			return err
		}
		time.Sleep(rest)
	}
}

// Repeat does work now, and then at every period, or sooner after a failure, until ctx ends.
func Repeat(ctx context.Context, period time.Duration, log *slog.Logger, complaint string, work func(context.Context) error) {
	for {
		wait := period
		if err := work(ctx); err != nil && ctx.Err() == nil {
			log.Warn(complaint, "error", err)
			wait /= 20
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
	}
}
