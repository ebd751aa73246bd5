package tools

import (
	"context"

	"github.com/pendra/pendra/internal/paging"
	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/tools/store"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
)

func (s *Shared) ListRejections(ctx context.Context, request *pendrav1.ListRejectionsRequest) (*pendrav1.ListRejectionsResponse, error) {
	page, err := paging.Read(request, paging.Newest)
	if err != nil {
		return nil, err
	}
	accounts, err := s.ScopeOf(ctx, request.GetAccount())
	if err != nil {
		return nil, err
	}
	listing, err := paging.Fetch(page, func(after paging.Position, limit int32) ([]store.ListRejectionsRow, error) {
		return s.db.ListRejections(ctx, store.ListRejectionsParams{AccountIds: accounts.IDs(), BeforeTime: after.Time, BeforeID: after.ID, RowLimit: limit})
	}, func(row store.ListRejectionsRow) (paging.Position, int64) {
		return paging.Position{Time: row.DecidedAt, ID: row.ProposalID}, row.Total
	})
	if err != nil {
		return nil, err
	}
	response := &pendrav1.ListRejectionsResponse{Total: listing.Total, TotalCapped: listing.Capped, NextCursor: listing.Next}
	for _, row := range listing.Rows {
		rejection := &pendrav1.Rejection{
			ProposalId: row.ProposalID.String(), Kind: row.Kind, Account: accounts.Get(row.ListedUnder).Name, Text: prose.Join(row.Parts),
			Reason: row.Reason, Note: Optional(row.Note), FindingId: OptionalID(row.FindingID), CommentId: OptionalID(row.CommentID), RejectedAt: Stamp(row.DecidedAt),
		}
		rejection.Truncated = fit(len(listing.Rows), &rejection.Text)
		response.Rejections = append(response.Rejections, rejection)
	}
	return response, nil
}
