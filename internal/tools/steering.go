package tools

import (
	"context"

	"github.com/pendra/pendra/internal/paging"
	"github.com/pendra/pendra/internal/ticket"
	"github.com/pendra/pendra/internal/tools/store"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
)

func (s *Shared) GetInterestProfile(ctx context.Context, _ *pendrav1.GetInterestProfileRequest) (*pendrav1.GetInterestProfileResponse, error) {
	row, err := s.interests.get(ctx)
	return &pendrav1.GetInterestProfileResponse{
		Sectors: row.Sectors, Topics: row.Topics, Audience: row.Audience, Avoid: row.Avoid,
		Configured: len(row.Sectors)+len(row.Topics)+len(row.Audience)+len(row.Avoid) > 0,
	}, err
}

func (s *Shared) ListSources(ctx context.Context, request *pendrav1.ListSourcesRequest) (*pendrav1.ListSourcesResponse, error) {
	page, err := paging.Read(request, paging.Position{})
	if err != nil {
		return nil, err
	}
	listing, err := paging.Fetch(page, func(after paging.Position, limit int32) ([]store.ListSourcesRow, error) {
		return s.db.ListSources(ctx, store.ListSourcesParams{TeamID: ticket.CallerOf(ctx).Team, AfterID: after.ID, RowLimit: limit})
	}, func(row store.ListSourcesRow) (paging.Position, int64) { return paging.Position{ID: row.ID}, row.Total })
	if err != nil {
		return nil, err
	}
	response := &pendrav1.ListSourcesResponse{Total: listing.Total, TotalCapped: listing.Capped, NextCursor: listing.Next}
	for _, row := range listing.Rows {
		response.Sources = append(response.Sources, &pendrav1.Source{
			Url: row.URL, Title: Optional(row.Title), LastReadAt: OptionalStamp(row.LastReadAt), LastError: Optional(row.LastError),
		})
	}
	return response, nil
}
