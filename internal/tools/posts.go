package tools

import (
	"context"
	"strings"

	"github.com/pendra/pendra/internal/paging"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/ticket"
	"github.com/pendra/pendra/internal/tools/store"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
)

func (s *Shared) ListPastPosts(ctx context.Context, request *pendrav1.ListPastPostsRequest) (*pendrav1.ListPastPostsResponse, error) {
	page, err := paging.Read(request, paging.Newest)
	if err != nil {
		return nil, err
	}
	accounts, err := s.ScopeOf(ctx, request.GetAccount())
	if err != nil {
		return nil, err
	}
	query, err := searchQuery(request.GetQuery())
	if err != nil {
		return nil, err
	}
	filter := store.SearchPostsParams{TeamID: ticket.CallerOf(ctx).Team, AccountIds: accounts.IDs(), Simulated: []bool{false}, Query: query}
	if request.GetIncludeSimulated() {
		filter.Simulated = []bool{false, true}
	}
	listing, err := paging.Fetch(page, func(after paging.Position, limit int32) ([]store.ListPostsRow, error) {
		return s.postsBefore(ctx, filter, after, limit)
	}, func(row store.ListPostsRow) (paging.Position, int64) {
		return paging.Position{Time: row.PublishedAt, ID: row.ProposalID}, row.Total
	})
	if err != nil {
		return nil, err
	}
	response := &pendrav1.ListPastPostsResponse{Total: listing.Total, TotalCapped: listing.Capped, NextCursor: listing.Next}
	for _, row := range listing.Rows {
		a := accounts.Get(row.AccountID)
		post := &pendrav1.PastPost{
			ProposalId: row.ProposalID.String(), Account: a.Name, Platform: a.Platform, State: proposal.Published,
			Text: row.Text, Edited: row.ProposedText != nil, ProposedText: row.ProposedText,
			Urn: Optional(row.RemoteID), Url: Optional(row.RemoteURL), FindingId: OptionalID(row.FindingID), PublishedAt: Stamp(row.PublishedAt),
		}
		if row.Simulated {
			post.State = proposal.Simulated
		}
		post.Truncated = fit(len(listing.Rows), &post.Text, post.ProposedText)
		response.Posts = append(response.Posts, post)
	}
	return response, nil
}

func (s *Shared) postsBefore(ctx context.Context, f store.SearchPostsParams, before paging.Position, limit int32) ([]store.ListPostsRow, error) {
	if f.Query == "" {
		return s.db.ListPosts(ctx, store.ListPostsParams{
			AccountIds: f.AccountIds, Simulated: f.Simulated, BeforeTime: before.Time, BeforeID: before.ID, RowLimit: limit,
		})
	}
	f.BeforeTime, f.BeforeID, f.RowLimit = before.Time, before.ID, limit
	found, err := s.db.SearchPosts(ctx, f)
	rows := make([]store.ListPostsRow, len(found))
	for i, row := range found {
		rows[i] = store.ListPostsRow(row)
	}
	return rows, err
}

func searchQuery(text string) (string, error) {
	query := prose.SearchQuery(text)
	if query == "" && strings.TrimSpace(text) != "" {
		return "", refusal.New(refusal.InvalidParameter, "query", "query has no letters or digits. Give words, or leave it out.")
	}
	return query, nil
}
