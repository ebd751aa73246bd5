// Package publisher sends approved proposals, each at most once.
//
// A publisher claims a proposal in its own row, one for each account at a time,
// and commits an attempt before it sends each part. After a crash, an attempt with
// no outcome is looked up or put to the person; it is never sent again blindly.
package publisher

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"
	"uuid"

	"github.com/pendra/pendra/internal/database"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/service"
	"github.com/pendra/pendra/services/queue/delivery"
	"github.com/pendra/pendra/services/queue/store"
)

// Timing holds the publisher's waits.
type Timing struct {
	// Prepare bounds a part's uploads. Call bounds a send or a look-up, and CallWithImages one of a part with images, or of an article.
	Prepare, Call, CallWithImages time.Duration
	// Lease is how long a claim lasts without news, so how long a crash delays a post.
	Lease time.Duration
	// Settle is how long after a send has ended a post that is still not listed is taken to be absent.
	Settle time.Duration
	// FirstRetry doubles after each try, up to Tries in all.
	FirstRetry time.Duration
	Tries      int32
	// Sweep is the longest sleep. It covers a lost event.
	Sweep time.Duration
	// WindDown is how long a stopping publisher still begins calls, so that a thread can finish.
	WindDown time.Duration
}

// DefaultTiming keeps trying for about eight minutes, or longer if the platform asks for waits.
var DefaultTiming = Timing{
	Prepare: 5 * time.Minute, Call: 20 * time.Second, CallWithImages: 2 * time.Minute, Lease: 15 * time.Second, Settle: time.Minute,
	FirstRetry: 2 * time.Second, Tries: 9, Sweep: 30 * time.Second, WindDown: 10 * time.Second,
}

// StopTime bounds a stop. Each send that has begun gets its whole time, so a stop leaves no outcome unknown.
func (t Timing) StopTime() time.Duration {
	return t.WindDown + max(t.Call, t.CallWithImages) + recordTime
}

const (
	// maxSending is how many accounts must be slow at once to hold up another.
	maxSending = 1024
	claimBatch = 500
	// stallTime is how long a publisher may claim nothing while posts are overdue, and still be ready.
	stallTime = 2 * time.Minute
	// recordTime is what a stopping publisher allows for recording the outcome of its slowest send.
	recordTime = 15 * time.Second
)

var lateReason = say.F("It could not go out at its time and is now late, so it needs a new decision.")

// Publisher is one replica's publisher.
type Publisher struct {
	// Tried, if it is set before Run, is called after each turn at a proposal.
	Tried func(proposal uuid.UUID)

	db       *store.DB
	accounts Accounts
	rulebook proposal.Rulebook
	mediaURL string
	log      *slog.Logger
	timing   Timing

	// lastClaim is nil until it has claimed a proposal.
	lastClaim atomic.Pointer[time.Time]
	woken     chan struct{}
	slots     chan struct{}
	sending   sync.WaitGroup
	// open ends when a stopping publisher may begin no more calls.
	open context.Context
}

// Accounts gives each account's client.
type Accounts interface {
	Client(store.Account) delivery.Client
}

// New makes a publisher. mediaURL is the public address of approved images, and may be empty.
func New(db *store.DB, accounts Accounts, mediaURL string, log *slog.Logger, timing Timing) *Publisher {
	return &Publisher{
		db: db, accounts: accounts, rulebook: proposal.Rulebook{ServesImages: mediaURL != ""}, mediaURL: mediaURL, log: log, timing: timing,
		woken: make(chan struct{}, 1), slots: make(chan struct{}, maxSending),
	}
}

// Ready fails if posts are overdue and this publisher is not taking them.
func (p *Publisher) Ready(ctx context.Context) error {
	if last := p.lastClaim.Load(); last != nil && time.Since(*last) < stallTime {
		return nil
	}
	overdue, err := p.db.CountOverdue(ctx, nil)
	if err == nil && overdue > 0 {
		p.Wake()
		return service.NotReady(fmt.Sprintf("overdue posts: %d", overdue))
	}
	return err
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
	open, shut := context.WithCancel(jobs)
	defer shut()
	p.open = open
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
	defer time.AfterFunc(p.timing.WindDown, shut).Stop()
	defer time.AfterFunc(p.timing.StopTime(), abandon).Stop()
	p.sending.Wait()
}

// round starts all that is due and says how long nothing else will be.
func (p *Publisher) round(ctx, jobs context.Context) (time.Duration, error) {
	if moved, err := p.db.HasMoved(ctx); moved || err != nil {
		return p.timing.Sweep, err
	}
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
		ids, err := p.claimSome(ctx, claim, int32(min(cap(p.slots)-len(p.slots), claimBatch)))
		if err != nil {
			return 0, err
		}
		if len(ids) == 0 {
			seconds, err := p.db.SecondsUntilWork(ctx, store.SecondsUntilWorkParams{Longest: p.timing.Sweep.Seconds(), CheckedAt: began})
			return max(time.Duration(seconds*float64(time.Second)), 5*time.Millisecond), err
		}
		p.lastClaim.Store(new(time.Now()))
		for _, id := range ids {
			p.slots <- struct{}{}
			p.sending.Go(func() {
				if err := p.publish(jobs, id, claim); err != nil && !errors.Is(err, errClaimLost) {
					p.log.Error("publishing was interrupted, and resumes when its claim lapses", "proposal", id, "error", err)
				}
				<-p.slots
				if p.Tried != nil {
					p.Tried(id)
				}
				p.Wake()
			})
		}
	}
	return p.timing.Sweep, nil
}

func (p *Publisher) claimSome(ctx context.Context, claim uuid.UUID, most int32) ([]uuid.UUID, error) {
	lease := p.timing.Lease.Seconds()
	ids, err := p.db.ClaimLapsed(ctx, store.ClaimLapsedParams{Claim: claim, LeaseSeconds: lease, Most: most})
	if err != nil || len(ids) > 0 {
		return ids, err
	}
	for {
		ids, err = p.db.ClaimDue(ctx, store.ClaimDueParams{Claim: claim, LeaseSeconds: lease, Most: most})
		if !database.Violates(err, "proposals_one_at_a_time") {
			return ids, err
		}
	}
}
