package figures

import (
	"context"
	"sync"
	"time"
	"uuid"

	"github.com/pendra/pendra/internal/engagement"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/queue/delivery"
	"github.com/pendra/pendra/services/queue/store"
)

const (
	// Horizon is the age past which a snapshot that was missed is given up.
	Horizon = 60 * engagement.Day

	sweepPeriod = time.Minute
	// longestRest is less than the first age, so a new post is noticed in time without being announced.
	longestRest = 30 * time.Minute
	// lease is how long others wait for a replica that stopped in the middle of a turn.
	lease = 3 * readTime
	batch = 25
)

// Run takes snapshots until ctx ends.
func (l *Ledger) Run(ctx context.Context) {
	var sweeps sync.WaitGroup
	defer sweeps.Wait()
	for n := 0; ctx.Err() == nil; n++ {
		sweeps.Go(func() { l.Sweep(ctx) })
		if n%int(engagement.Day/sweepPeriod) == 0 {
			// LinkedIn's terms let a Page's statistics be kept for a year.
			l.complain(ctx, l.DB.ForgetPageFigures(ctx))
		}
		select {
		case <-ctx.Done():
		case <-time.After(sweepPeriod):
		}
	}
}

func (l *Ledger) complain(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		l.Log.Warn("figures were not brought up to date", "error", err)
	}
}

// Sweep takes the snapshots that are due, each account's apart from the others'. Any number of sweeps may run at once.
func (l *Ledger) Sweep(ctx context.Context) {
	var turns sync.WaitGroup
	defer turns.Wait()
	claimed, err := l.DB.ClaimFigureTurns(ctx, lease.Seconds())
	l.complain(ctx, err)
	for _, turn := range claimed {
		turns.Go(func() {
			wait, problem, err := l.takeTurn(ctx, turn.TeamID, turn.AccountID)
			if err == nil {
				err = l.DB.EndFigureTurn(ctx, store.EndFigureTurnParams{AccountID: turn.AccountID, WaitSeconds: wait.Seconds(), Problem: problem.Stored()})
			}
			l.complain(ctx, err)
		})
	}
}

// takeTurn reads one batch, and says how long the account has nothing more to be read.
func (l *Ledger) takeTurn(ctx context.Context, team, id uuid.UUID) (wait time.Duration, problem say.Phrase, err error) {
	a, err := l.account(ctx, team, id)
	if err != nil || !a.WhyNotRead().IsZero() {
		return longestRest, problem, err
	}
	now, err := l.DB.Now(ctx)
	if err != nil {
		return 0, problem, err
	}
	owed, err := l.owed(ctx, a, now, now.Add(longestRest))
	if err != nil {
		return 0, problem, err
	}
	wait = longestRest
	var due []uuid.UUID
	for _, snapshot := range owed {
		switch {
		case len(due) > 0 && due[len(due)-1] == snapshot.ProposalID:
		case snapshot.DueAt.After(now) || len(due) == batch:
			wait = min(wait, snapshot.DueAt.Sub(now))
		default:
			due = append(due, snapshot.ProposalID)
		}
	}
	if len(due) == 0 {
		return wait, problem, nil
	}
	posts, err := loadPosts(ctx, l.DB.Queries, team, due)
	if err != nil {
		return 0, problem, err
	}
	read, err := l.read(ctx, a, posts, len(posts)*callsPerPost)
	switch {
	case read.failure == nil && read.kept == len(posts):
	case read.failure == nil && read.calls == 0:
		return retryWait, say.F("Too few of today’s calls are left for another post. Pendra reads again after 00:00 UTC."), err
	case read.failure == nil:
		wait = min(wait, retryWait)
	case read.failure.Outcome == delivery.Blocked:
		wait = longestRest
	case read.failure.Outcome == delivery.Throttled && read.calls > 0:
		wait = 0 // The account is held for as long as the platform asked.
	default:
		wait = retryWait
	}
	return wait, read.problem(), err
}

func (l *Ledger) owed(ctx context.Context, a Account, now, by time.Time) ([]store.ListOwedSnapshotsRow, error) {
	ages := make([]float64, len(engagement.Ages))
	for i, age := range engagement.Ages {
		ages[i] = age.Seconds()
	}
	return l.DB.ListOwedSnapshots(ctx, store.ListOwedSnapshotsParams{
		AccountID: a.ID, Identity: a.Identity, Ages: ages, PublishedAfter: now.Add(-Horizon), DueBy: by,
	})
}
