package comments

import (
	"context"
	"errors"
	"log/slog"
	"time"
	"uuid"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/pendra/pendra/internal/account"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/ticket"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/queue/accounts"
	"github.com/pendra/pendra/services/queue/delivery/wire"
	"github.com/pendra/pendra/services/queue/store"
)

const (
	sweep       = time.Minute
	sweepBatch  = 500
	scansAtOnce = 16
)

// Collector lists comments on the platforms, on a timer and when it is asked. Every replica may run one.
type Collector struct {
	pendrav1.UnimplementedCollectorServiceServer
	DB       *store.DB
	Accounts *accounts.Book
	Log      *slog.Logger
}

// Register adds what responder-svc may ask.
func (c *Collector) Register(r grpc.ServiceRegistrar) { pendrav1.RegisterCollectorServiceServer(r, c) }

// Run scans each account in its turn until ctx ends.
func (c *Collector) Run(ctx context.Context) {
	var scans errgroup.Group
	scans.SetLimit(scansAtOnce)
	defer func() { _ = scans.Wait() }()
	for {
		due, err := c.DB.ListDueCommentScans(ctx, sweepBatch)
		c.report(ctx, err)
		for _, a := range due {
			scans.Go(func() error {
				if _, err := c.scan(ctx, a, byTimer); !errors.Is(err, errNotNow) {
					c.report(ctx, err)
				}
				return nil
			})
		}
		wait := sweep
		if len(due) == sweepBatch {
			wait = time.Second
		}
		if !wire.Pause(ctx, wait) {
			return
		}
	}
}

func (c *Collector) report(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		c.Log.Warn("comments were not collected", "error", err)
	}
}

// Standing is how the collecting of one account's comments is going.
type Standing struct {
	// ScannedAt is the latest scan that worked.
	ScannedAt *time.Time
	// Problem is why the latest one failed, or none can be made.
	Problem say.Phrase
	// Added and More are set only by the call that scanned.
	Added int
	More  bool

	underWay bool
}

// whyNot is zero for an account that can be scanned. One that a person paused still is: that stops only its posts.
func whyNot(a store.Account) say.Phrase {
	switch {
	case a.Mode == account.DryRun:
		return say.F("Comments are not read while the account is in DryRun.")
	case a.Connection != account.Active:
		return say.F("Comments are not read until the account is connected.")
	case !a.PauseReason.IsZero():
		return say.F("Comments are not read until the account is resumed.")
	}
	return say.Phrase{}
}

// Standings gives each account's Standing.
func (c *Collector) Standings(ctx context.Context, of ...store.Account) (map[uuid.UUID]Standing, error) {
	ids, standings := make([]uuid.UUID, len(of)), map[uuid.UUID]Standing{}
	for i, a := range of {
		ids[i] = a.ID
	}
	rows, err := c.DB.ListCommentScans(ctx, ids)
	for _, row := range rows {
		standings[row.CommentScan.AccountID] = Standing{ScannedAt: row.CommentScan.ScannedAt, Problem: row.CommentScan.Problem, underWay: row.UnderWay}
	}
	for _, a := range of {
		if why := whyNot(a); !why.IsZero() {
			standings[a.ID] = Standing{ScannedAt: standings[a.ID].ScannedAt, Problem: why}
		}
	}
	return standings, err
}

// Collect scans an account now. If another scan is under way it waits a little for that to end, since it may have begun too early.
func (c *Collector) Collect(ctx context.Context, a store.Account) (Standing, error) {
	const poll, patience = 200 * time.Millisecond, 10 * time.Second
	for began := time.Now(); ; {
		if whyNot(a).IsZero() {
			if standing, err := c.scan(ctx, a, onRequest); !errors.Is(err, errNotNow) {
				return standing, err
			}
		}
		standings, err := c.Standings(ctx, a)
		standing := standings[a.ID]
		switch {
		case err != nil, !whyNot(a).IsZero():
			return standing, err
		case standing.underWay && time.Since(began) < patience && wire.Pause(ctx, poll):
		case standing.underWay:
			standing.More = true
			return standing, nil
		case time.Since(began) < poll && wire.Pause(ctx, poll): // One may have ended between the two queries.
		default:
			standing.Problem = say.Join(standing.Problem, say.F("Pendra spaces its reads to stay within the platform’s quota, and will look again by itself."))
			return standing, nil
		}
	}
}

// CollectComments is Collect for an agent.
func (c *Collector) CollectComments(ctx context.Context, request *pendrav1.CollectCommentsRequest) (*pendrav1.CollectCommentsResponse, error) {
	caller, id := ticket.CallerOf(ctx), uuid.MustParse(request.GetAccountId())
	if !caller.Sees(id) {
		return nil, refusal.New(refusal.Forbidden, "account", "This connection is locked to other accounts.")
	}
	a, err := c.Accounts.Get(ctx, caller.Team, id)
	if err != nil {
		return nil, err
	}
	standing, err := c.Collect(ctx, a)
	scan := &pendrav1.InboxScan{Added: int32(standing.Added)}
	if standing.ScannedAt != nil {
		scan.ScannedAt = &timestamppb.Timestamp{Seconds: standing.ScannedAt.Unix()}
	}
	if standing.More {
		scan.More = new(true)
	}
	if !standing.Problem.IsZero() {
		scan.Error = new(standing.Problem.String())
	}
	return &pendrav1.CollectCommentsResponse{Scan: scan}, err
}
