// Package runner works on runs. It takes one from the database, has a model do each step in a fresh
// context, and passes the model's tool calls to the gateway under that step's own credential.
package runner

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"time"
	"uuid"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/reach"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/studio/store"
)

const (
	// sweep covers a lost event.
	sweep = time.Minute
	// retryPause follows a failure of Pendra's own parts.
	retryPause = time.Second
	// mostAtOnce is for one replica. A run mostly waits for its model.
	mostAtOnce = 32
)

// Runner is one replica's worker.
type Runner struct {
	DB       store.DBTX
	Rulebook proposal.Rulebook
	// Steps is queue-svc, which alone gives out credentials.
	Steps      pendrav1.StageServiceClient
	GatewayURL string
	// Web is guarded, and reaches the providers.
	Web     *http.Client
	SealKey []byte
	Log     *slog.Logger
	Emit    func(event reach.Event, run uuid.UUID)
	// Steered is closed when a run may have been started or cancelled.
	Steered func() <-chan struct{}
}

func (r *Runner) queries() *store.Queries { return store.New(r.DB) }

// Run works until ctx ends, and then hands back the runs that it holds.
func (r *Runner) Run(ctx context.Context) {
	var working sync.WaitGroup
	defer working.Wait()
	slots := make(chan struct{}, mostAtOnce)
	for ctx.Err() == nil {
		select {
		case slots <- struct{}{}:
		case <-ctx.Done():
			return
		}
		steered, lease := r.Steered(), uuid.New()
		claimed, err := r.queries().ClaimRun(ctx, lease)
		if err == nil {
			working.Go(func() {
				defer func() { <-slots }()
				(&job{Runner: r, db: r.queries(), lease: lease, team: claimed.TeamID, id: claimed.ID}).do(ctx)
			})
			continue
		}
		<-slots
		select {
		case <-ctx.Done():
		case <-steered:
		case <-time.After(r.nextLook(ctx, err)):
		}
	}
}

// nextLook gives the time until a run may be left without a holder.
func (r *Runner) nextLook(ctx context.Context, claimErr error) time.Duration {
	seconds, err := r.queries().NextLeaseEnd(ctx, sweep.Seconds())
	if !errors.Is(claimErr, pgx.ErrNoRows) {
		err = claimErr
	}
	if err != nil && ctx.Err() == nil {
		r.Log.Warn("runs were not looked for", "error", err)
		return 5 * retryPause
	}
	return max(retryPause, time.Duration(seconds*float64(time.Second)))
}

// pause returns why ctx ended, if it does first.
func pause(ctx context.Context, wait time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(wait):
		return nil
	}
}
