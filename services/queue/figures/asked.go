package figures

import (
	"context"
	"errors"
	"time"
	"uuid"

	"google.golang.org/grpc"

	"github.com/pendra/pendra/internal/engagement"
	"github.com/pendra/pendra/internal/ticket"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/queue/accounts"
	"github.com/pendra/pendra/services/queue/store"
)

const (
	// PaidAsks is how many calls agents may cause in a UTC day, where each costs money.
	PaidAsks = 10
	// askedPurpose counts agents' part of the calls for figures, which count them too.
	askedPurpose = "figures for agents"

	shareSpent = "Today's remaining calls for this account are kept for snapshots."
)

// Register adds what analyst-svc may ask.
func (l *Ledger) Register(r grpc.ServiceRegistrar) {
	pendrav1.RegisterMeterServiceServer(r, meterServer{ledger: l})
}

type meterServer struct {
	pendrav1.UnimplementedMeterServiceServer
	ledger *Ledger
}

func (s meterServer) ReadFigures(ctx context.Context, request *pendrav1.ReadFiguresRequest) (*pendrav1.ReadFiguresResponse, error) {
	caller := ticket.CallerOf(ctx)
	post, a, err := s.ledger.post(ctx, caller.Team, uuid.MustParse(request.GetProposalId()))
	if err != nil {
		return nil, err
	}
	if !caller.Sees(a.ID) {
		return nil, errNoPost
	}
	if why := a.WhyNotReadOf(post); !why.IsZero() {
		return &pendrav1.ReadFiguresResponse{Problem: why.String(), Unreadable: true}, nil
	}
	problem, err := s.ledger.readForAgent(ctx, a, post)
	return &pendrav1.ReadFiguresResponse{Problem: problem}, err
}

func (l *Ledger) readForAgent(ctx context.Context, a Account, post Post) (problem string, err error) {
	now, err := l.DB.Now(ctx)
	if err != nil || post.Readings.IsFresh(now) {
		return "", err
	}
	if turn, err := l.DB.GetFigureTurn(ctx, a.ID); err != nil || turn.Held {
		return a.Rules.Title + " has asked Pendra to wait.", err
	}
	taken, err := l.takeAgentCalls(ctx, a, now)
	if err != nil || taken.Granted == 0 {
		return shareSpent, err
	}
	read, err := l.read(ctx, a, []Post{post}, int(taken.Granted))
	err = errors.Join(err, l.DB.ReturnCalls(context.WithoutCancel(ctx), store.ReturnCallsParams{
		Identity: a.Identity, Purpose: askedPurpose, Day: taken.Day, Unused: taken.Granted - int32(read.calls),
	}))
	switch {
	case read.kept > 0:
		return "", err
	case read.failure != nil:
		return read.problem().String(), err
	case read.calls == 0:
		return shareSpent, err
	default:
		return a.Rules.Title + " gave no figures for this post.", err
	}
}

// takeAgentCalls gives agents at most a quarter of the day's calls, and none that the day's snapshots may still need.
func (l *Ledger) takeAgentCalls(ctx context.Context, a Account, now time.Time) (none store.TakeCallsRow, err error) {
	daily := accounts.ReadingOf(a.Platform).FigureCalls
	owed, err := l.owed(ctx, a, now, now.Truncate(engagement.Day).Add(engagement.Day))
	if err != nil {
		return none, err
	}
	used, err := l.DB.CountCallsToday(ctx, store.CountCallsTodayParams{Identity: a.Identity, Purpose: string(accounts.ForFigures)})
	if err != nil {
		return none, err
	}
	usedByAgents, err := l.DB.CountCallsToday(ctx, store.CountCallsTodayParams{Identity: a.Identity, Purpose: askedPurpose})
	if err != nil {
		return none, err
	}
	share := min(daily/4, daily-int(used-usedByAgents)-len(owed)*callsPerPost)
	if a.Rules.ChargesForFigures {
		share = min(share, PaidAsks)
	}
	return l.DB.TakeCalls(ctx, store.TakeCallsParams{Identity: a.Identity, Purpose: askedPurpose, Most: callsPerPost, Daily: int32(max(share, 0))})
}
