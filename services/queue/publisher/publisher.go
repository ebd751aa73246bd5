// Package publisher sends approved proposals, each at most once.
//
// A publisher claims a proposal in its own row, one for each account at a time,
// and commits an attempt before it sends each part. After a crash, an attempt with
// no outcome is looked up or put to the person; it is never sent again blindly.
package publisher

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/database"
	"github.com/pendra/pendra/services/queue/delivery"
	"github.com/pendra/pendra/services/queue/store"
)

// Timing holds the publisher's waits.
type Timing struct {
	// Call bounds one call to a platform. Lease must be longer, since it is how long a
	// claim lasts without news; a crash delays a post by at most that.
	Call, Lease time.Duration
	// FirstRetry doubles after each try, up to Tries in all.
	FirstRetry time.Duration
	Tries      int32
	// Sweep is the longest sleep. It covers a lost event.
	Sweep time.Duration
}

// DefaultTiming keeps trying for about eight minutes, or longer if the platform asks for waits.
var DefaultTiming = Timing{Call: 20 * time.Second, Lease: 30 * time.Second, FirstRetry: 2 * time.Second, Tries: 9, Sweep: 30 * time.Second}

const (
	maxSending = 64
	// stopGrace lets a send that is under way finish when the service stops.
	stopGrace  = 10 * time.Second
	lateReason = "It could not go out at its time and is now late, so it needs a new decision."
)

// Publisher is one replica's publisher.
type Publisher struct {
	db     *store.DB
	client func(store.Account) delivery.Client
	log    *slog.Logger
	timing Timing

	woken   chan struct{}
	slots   chan struct{}
	sending sync.WaitGroup
}

// New takes each account's client from client, which returns nil where there is none.
func New(db *store.DB, client func(store.Account) delivery.Client, log *slog.Logger, timing Timing) *Publisher {
	return &Publisher{db: db, client: client, log: log, timing: timing, woken: make(chan struct{}, 1), slots: make(chan struct{}, maxSending)}
}

// Wake makes the publisher look for work now.
func (p *Publisher) Wake() {
	select {
	case p.woken <- struct{}{}:
	default:
	}
}

// Run publishes until ctx ends. It outlasts an outage of the database.
func (p *Publisher) Run(ctx context.Context) {
	jobs, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	for ctx.Err() == nil {
		sleep, err := p.round(ctx, jobs)
		if err != nil && ctx.Err() == nil {
			p.log.Error("publisher cannot read the queue", "error", err)
			sleep = p.timing.FirstRetry
		}
		select {
		case <-ctx.Done():
		case <-p.woken:
		case <-time.After(sleep):
		}
	}
	defer time.AfterFunc(stopGrace, abandon).Stop()
	p.sending.Wait()
}

// round starts all that is due and says how long nothing else will be.
func (p *Publisher) round(ctx, jobs context.Context) (time.Duration, error) {
	// Every time is the database's, so replicas need not agree on the clock.
	began, err := p.db.Now(ctx)
	if err != nil {
		return 0, err
	}
	if err := p.db.ReturnLateProposals(ctx, lateReason); err != nil {
		return 0, err
	}
	for len(p.slots) < cap(p.slots) {
		claim := uuid.New()
		id, err := p.claimNext(ctx, claim)
		if errors.Is(err, pgx.ErrNoRows) {
			seconds, err := p.db.SecondsUntilWork(ctx, store.SecondsUntilWorkParams{Longest: p.timing.Sweep.Seconds(), CheckedAt: began})
			return max(time.Duration(seconds*float64(time.Second)), 5*time.Millisecond), err
		} else if err != nil {
			return 0, err
		}
		p.slots <- struct{}{}
		p.sending.Go(func() {
			if err := p.publish(jobs, id, claim); err != nil && !errors.Is(err, errClaimLost) {
				p.log.Error("publishing was interrupted, and resumes when its claim lapses", "proposal", id, "error", err)
			}
			<-p.slots
			p.Wake()
		})
	}
	return p.timing.Sweep, nil
}

func (p *Publisher) claimNext(ctx context.Context, claim uuid.UUID) (uuid.UUID, error) {
	lease := p.timing.Lease.Seconds()
	id, err := p.db.ClaimLapsed(ctx, store.ClaimLapsedParams{Claim: claim, LeaseSeconds: lease})
	if !errors.Is(err, pgx.ErrNoRows) {
		return id, err
	}
	for {
		id, err = p.db.ClaimDue(ctx, store.ClaimDueParams{Claim: claim, LeaseSeconds: lease})
		if !database.Violates(err, "proposals_one_at_a_time") {
			return id, err
		}
	}
}
