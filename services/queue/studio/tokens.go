package studio

import (
	"context"
	"errors"
	"time"
	"uuid"

	"github.com/jackc/pgx/v5"
	"google.golang.org/grpc"

	"github.com/pendra/pendra/internal/account"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/role"
	"github.com/pendra/pendra/internal/stage"
	"github.com/pendra/pendra/internal/token"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/queue/store"
)

// Register serves studio-svc.
func (d *Desk) Register(r grpc.ServiceRegistrar) { pendrav1.RegisterStageServiceServer(r, d) }

// OpenStep takes the role, the tools and the accounts from the run's own rows, and nothing from the asker.
func (d *Desk) OpenStep(ctx context.Context, request *pendrav1.OpenStepRequest) (*pendrav1.OpenStepResponse, error) {
	secret := token.KeyPrefix + token.New()
	err := d.DB.Change(ctx, func(q *store.Queries) error {
		run, err := q.LockHeldRun(ctx, uuid.MustParse(request.GetLease()))
		switch {
		case errors.Is(err, pgx.ErrNoRows):
			return refusal.New(refusal.Conflict, "lease", "This run has ended, or another replica has taken it over.")
		case err != nil:
			return err
		case run.Moved:
			return refusal.New(refusal.Forbidden, "", "This Pendra has moved, so the run goes on in the new one.")
		case !run.Allowed:
			return refusal.New(refusal.Forbidden, "", "The member or the key that started this run has been removed.")
		case time.Since(run.StartedAt) > day:
			return refusal.New(refusal.Forbidden, "", "The run began over a day ago, so it is not resumed.")
		}
		step, err := q.GetCurrentStep(ctx, run.ID)
		if errors.Is(err, pgx.ErrNoRows) || err == nil && step.ID.String() != request.GetStepId() {
			return refusal.Busy() // Its account has just been removed. The asker looks again.
		} else if err != nil {
			return err
		}
		return issue(ctx, q, run, step, secret)
	})
	return &pendrav1.OpenStepResponse{Token: secret}, err
}

func issue(ctx context.Context, q *store.Queries, run store.LockHeldRunRow, step store.GetCurrentStepRow, secret string) error {
	settings, err := q.GetStudio(ctx, run.TeamID)
	if err != nil {
		return err
	}
	as, _ := role.Parse(step.Role)
	issued := store.CreateStageTokenParams{
		TeamID: run.TeamID, MemberID: run.MemberID, Name: "studio: " + step.Stage, SecretHash: token.Hash(secret), Role: step.Role,
		Tools: stage.Tools(as, run.Kind == stage.Chain), RunID: run.ID, Minutes: settings.Studio.RunMinutes,
	}
	if run.Kind == stage.Draft {
		issued.AccountIds = []uuid.UUID{*step.AccountID}
	} else if issued.AccountIds, err = withRoom(ctx, q, run.ID, step.AccountID, settings.Studio.MostWaiting); err != nil {
		return err
	}
	if err := q.StartStep(ctx, step.ID); err != nil {
		return err
	}
	return q.CreateStageToken(ctx, issued)
}

// withRoom gives the accounts that a step of the chain works for: its own, or else all the run's. It refuses if none could take a proposal.
func withRoom(ctx context.Context, q *store.Queries, run uuid.UUID, own *uuid.UUID, mostWaiting int32) (ids []uuid.UUID, err error) {
	accounts, err := q.ListRunAccounts(ctx, run)
	if err != nil {
		return nil, err
	}
	refused := refusal.New(refusal.LimitReached, "", "No account can take a proposal: each is inactive, or has a full queue.")
	for _, a := range accounts {
		switch {
		case own != nil && a.ID != *own:
		case a.Status == account.Active && a.Waiting < int64(mostWaiting):
			ids = append(ids, a.ID)
		case own == nil:
		case a.Status != account.Active:
			refused = refusal.New(refusal.AccountInactive, "", "The account is not active.")
		default:
			refused = refusal.New(refusal.LimitReached, "", "The account’s queue is full. Proposals waiting: %d.", a.Waiting)
		}
	}
	if len(ids) == 0 {
		return nil, refused
	}
	return ids, nil
}
