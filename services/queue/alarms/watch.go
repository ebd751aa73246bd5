package alarms

import (
	"context"
	"errors"
	"log/slog"
	"time"
	"uuid"

	"github.com/pendra/pendra/internal/changes"
	"github.com/pendra/pendra/services/queue/accounts"
	"github.com/pendra/pendra/services/queue/review"
	"github.com/pendra/pendra/services/queue/store"
	"github.com/pendra/pendra/services/queue/studio"
)

const (
	sweep     = 30 * time.Second
	idleSweep = time.Minute
	// overdueGrace lets the publisher catch up after a start or a sleep, when every due post looks overdue.
	overdueGrace = 5 * time.Second
)

// Listener queues messages for those of a team's standing alarms that are Untold, and says whether there were any.
type Listener func(ctx context.Context, q *store.Queries, team uuid.UUID, standing []Alarm) (told bool, err error)

// Watch looks for the troubles of accounts, the publisher and the daily chain, and for flagged comments, in teams that have a bot or a webhook. Every replica may run one.
type Watch struct {
	DB       *store.DB
	Accounts *accounts.Book
	Review   *review.Queue
	Studio   *studio.Desk
	Log      *slog.Logger
	// Changes rings for a change to the queue, and Setup for a new listener.
	Changes, Setup *changes.Bell
	Listeners      []Listener
	// Told wakes whatever sends the messages.
	Told func(team uuid.UUID)

	overdueSince map[uuid.UUID]time.Time
}

// Run watches until ctx ends.
func (w *Watch) Run(ctx context.Context) {
	w.overdueSince = map[uuid.UUID]time.Time{}
	changes.Follower{Queue: w.Changes, Own: w.Setup, Gap: time.Second}.Run(ctx, func() changes.Pace {
		teams, err := w.DB.ListListeningTeams(ctx)
		pace := changes.Pace{Within: sweep}
		if err == nil && len(teams) == 0 {
			return changes.Pace{Within: idleSweep, Idle: true}
		}
		for _, team := range teams {
			if err = errors.Join(err, w.look(ctx, team)); time.Since(w.overdueSince[team]) < overdueGrace {
				pace.Within = overdueGrace
			}
		}
		if err != nil && ctx.Err() == nil {
			w.Log.Warn("alarms were not raised", "error", err)
		}
		return pace
	})
}

func (w *Watch) look(ctx context.Context, team uuid.UUID) error {
	anyTold := false
	err := w.DB.Change(ctx, func(q *store.Queries) error {
		// The lock comes first, or a replica could raise again what another has just seen end.
		if err := q.LockAlarms(ctx, team); err != nil {
			return err
		}
		standing, err := w.standing(ctx, team)
		if err != nil {
			return err
		}
		for _, listen := range w.Listeners {
			told, err := listen(ctx, q, team, standing)
			if err != nil {
				return err
			}
			anyTold = anyTold || told
		}
		return nil
	})
	if err == nil && anyTold {
		w.Told(team)
	}
	return err
}

func (w *Watch) standing(ctx context.Context, team uuid.UUID) (standing []Alarm, err error) {
	alerts, err := w.Accounts.Alerts(ctx, team)
	if err != nil {
		return nil, err
	}
	for _, alert := range alerts {
		standing = append(standing, ofAccount(alert)...)
	}
	flagged, err := w.DB.ListNewlyFlagged(ctx, team)
	if err != nil {
		return nil, err
	}
	for _, c := range flagged {
		standing = append(standing, ofComment(c))
	}
	run, err := w.Studio.FailedChain(ctx, team)
	if err != nil {
		return nil, err
	} else if run.EndedAt != nil {
		standing = append(standing, Alarm{Kind: ChainFailed, RunID: run.ID, At: *run.EndedAt, Cause: run.Problem})
	}
	overdue, err := w.Review.Overdue(ctx, team)
	if overdue == 0 {
		delete(w.overdueSince, team)
		return standing, err
	}
	if w.overdueSince[team].IsZero() {
		w.overdueSince[team] = time.Now()
	}
	return append(standing, Alarm{Kind: PostsOverdue, Count: overdue, unripe: time.Since(w.overdueSince[team]) < overdueGrace}), nil
}
