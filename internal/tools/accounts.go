package tools

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/account"
	"github.com/pendra/pendra/internal/paging"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/ticket"
	"github.com/pendra/pendra/internal/tools/store"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
)

func (s *Shared) ListAccounts(ctx context.Context, request *pendrav1.ListAccountsRequest) (*pendrav1.ListAccountsResponse, error) {
	page, err := paging.Read(request, paging.Position{})
	if err != nil {
		return nil, err
	}
	visible, err := s.scopeOf(ctx, "")
	if err != nil {
		return nil, err
	}
	response := &pendrav1.ListAccountsResponse{}
	response.Total, response.TotalCapped = paging.Cap(len(visible))
	visible, response.NextCursor = paging.Slice(page, visible)
	for _, a := range visible {
		response.Accounts = append(response.Accounts, &pendrav1.Account{
			Id: a.ID.String(), Name: a.Name, Platform: a.Platform, Language: a.Language, Mode: a.Mode, Status: a.Status, Reason: account.Reason(a.Status),
		})
	}
	return response, nil
}

func (s *Shared) GetAccountProfile(ctx context.Context, request *pendrav1.GetAccountProfileRequest) (*pendrav1.GetAccountProfileResponse, error) {
	a, err := s.OneAccount(ctx, request.GetAccount())
	if err != nil {
		return nil, err
	}
	rules, err := proposal.Rules(a.Platform)
	if err != nil {
		return nil, err
	}
	return &pendrav1.GetAccountProfileResponse{
		Account: a.Name, Platform: a.Platform, Language: a.Language, Mode: a.Mode, Status: a.Status, Reason: account.Reason(a.Status),
		Limits:      &pendrav1.Limits{MaxLength: int32(rules.MaxLength), Unit: rules.Unit, Counting: rules.Counting, MaxParts: int32(rules.MaxParts)},
		Conventions: rules.Conventions,
		// A capability is what Pendra can do there, not what the platform offers.
		Capabilities: &pendrav1.Capabilities{Threads: rules.MaxParts > 1},
	}, nil
}

func (s *Shared) GetStyleProfile(ctx context.Context, request *pendrav1.GetStyleProfileRequest) (*pendrav1.GetStyleProfileResponse, error) {
	a, err := s.OneAccount(ctx, request.GetAccount())
	if err != nil {
		return nil, err
	}
	row, err := s.db.GetStyleProfile(ctx, store.GetStyleProfileParams{TeamID: ticket.CallerOf(ctx).Team, AccountID: a.ID})
	if errors.Is(err, pgx.ErrNoRows) {
		return &pendrav1.GetStyleProfileResponse{Account: a.Name}, nil
	}
	return &pendrav1.GetStyleProfileResponse{
		Account: a.Name, Measured: true, MinLength: row.MinLength, MaxLength: row.MaxLength, Hours: row.Hours,
		Opening: row.Opening, SampleSize: &row.SampleSize, MeasuredAt: stamp(row.MeasuredAt),
	}, err
}
