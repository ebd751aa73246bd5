package tools

import (
	"context"
	"strings"

	"github.com/pendra/pendra/internal/account"
	"github.com/pendra/pendra/internal/paging"
	"github.com/pendra/pendra/internal/platform/website"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/ticket"
	"github.com/pendra/pendra/internal/tools/store"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
)

func (s *Shared) ListProposals(ctx context.Context, request *pendrav1.ListProposalsRequest) (*pendrav1.ListProposalsResponse, error) {
	page, err := paging.Read(request, paging.Newest)
	if err != nil {
		return nil, err
	}
	accounts, err := s.ScopeOf(ctx, request.GetAccount())
	if err != nil {
		return nil, err
	}
	caller := ticket.CallerOf(ctx)
	if caller.IsLimited() && request.Account == nil {
		if accounts, err = s.withSites(ctx, accounts); err != nil {
			return nil, err
		}
	}
	filter := store.ListProposalsParams{AccountIds: accounts.IDs(), States: proposal.States, EveryState: true, Kind: request.GetKind()}
	if request.GetState() != "" {
		filter.States, filter.EveryState = []string{request.GetState()}, false
	}
	listing, err := paging.Fetch(page, func(after paging.Position, limit int32) ([]store.ListProposalsRow, error) {
		filter.BeforeTime, filter.BeforeID, filter.RowLimit = after.Time, after.ID, limit
		return s.db.ListProposals(ctx, filter)
	}, func(row store.ListProposalsRow) (paging.Position, int64) {
		return paging.Position{Time: row.CreatedAt, ID: row.ID}, row.Total
	})
	if err != nil {
		return nil, err
	}
	response := &pendrav1.ListProposalsResponse{Total: listing.Total, TotalCapped: listing.Capped, NextCursor: listing.Next}
	for _, row := range listing.Rows {
		a := accounts.Get(*row.AccountID)
		listed := &pendrav1.Proposal{
			ProposalId: row.ID.String(), Kind: row.Kind, Account: a.Name, State: row.State, Reason: Optional(row.StateReason.String()),
			Text: prose.Join(row.Parts), FindingId: OptionalID(row.FindingID), CommentId: OptionalID(row.CommentID), ExternalContentRead: row.ExternalContentRead,
			ProposedAt: Stamp(row.CreatedAt), DueAt: OptionalStamp(row.DueAt), Url: Optional(row.RemoteURL),
			ApprovalUrl: s.settings.ApprovalURL(row.ID.String()), ArticleProposalId: OptionalID(row.ArticleID),
		}
		if row.State == proposal.Approved && a.Status != account.Active {
			listed.Reason = new("It waits for its account. " + *account.Reason(a.Status))
		} else if row.State == proposal.Approved && row.HeldUntil != nil {
			listed.Reason = new(strings.TrimSpace("It waits for its article's page. " + listed.GetReason()))
		}
		listed.Truncated = fit(len(listing.Rows), &listed.Text)
		response.Proposals = append(response.Proposals, listed)
	}
	return response, nil
}

// withSites adds the team's other sites, without their names. They have only articles, which stay readable to every connection.
func (s *Shared) withSites(ctx context.Context, visible Scope) (Scope, error) {
	caller := ticket.CallerOf(ctx)
	all, err := s.db.ListAccounts(ctx, caller.Team)
	for _, a := range all {
		if a.Platform == string(website.Name) && !caller.Sees(a.ID) {
			visible = append(visible, Account{ID: a.ID, Status: a.Status})
		}
	}
	return visible, err
}
