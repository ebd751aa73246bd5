package tools

import (
	"context"
	"errors"
	"time"
	"uuid"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/paging"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/ticket"
	"github.com/pendra/pendra/internal/timezone"
	"github.com/pendra/pendra/internal/tools/store"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
)

func (s *Shared) ListFindings(ctx context.Context, request *pendrav1.ListFindingsRequest) (*pendrav1.ListFindingsResponse, error) {
	page, err := paging.Read(request, paging.Newest)
	if err != nil {
		return nil, err
	}
	filter, err := findingFilter(ticket.CallerOf(ctx), request, page)
	if err != nil {
		return nil, err
	}
	listing, err := paging.Fetch(page, func(after paging.Position, limit int32) ([]store.ListFindingsRow, error) {
		return s.findingsBefore(ctx, filter, after, limit)
	}, func(row store.ListFindingsRow) (paging.Position, int64) {
		return paging.Position{Time: row.CreatedAt, ID: row.ID, Number: filter.ToTime.Unix() - 1}, row.Total
	})
	if err != nil {
		return nil, err
	}
	response := &pendrav1.ListFindingsResponse{Total: listing.Total, TotalCapped: listing.Capped, NextCursor: listing.Next}
	for _, row := range listing.Rows {
		response.Findings = append(response.Findings, &pendrav1.FindingRow{
			FindingId: row.ID.String(), Title: row.Title, Url: row.URL, Score: row.Score, SavedAt: Stamp(row.CreatedAt),
		})
	}
	return response, nil
}

func (s *Shared) findingsBefore(ctx context.Context, f store.ListFindingsByScoreParams, before paging.Position, limit int32) ([]store.ListFindingsRow, error) {
	// Given two upper bounds, an index may start at the wrong one.
	if !before.Time.Before(f.ToTime) {
		before = paging.Position{Time: f.ToTime}
	}
	if f.MinScore == unscored && f.MaxScore == bestScore {
		return s.db.ListFindings(ctx, store.ListFindingsParams{
			TeamID: f.TeamID, FromTime: f.FromTime, ToTime: f.ToTime, BeforeTime: before.Time, BeforeID: before.ID, RowLimit: limit,
		})
	}
	f.BeforeTime, f.BeforeID, f.RowLimit = before.Time, before.ID, limit
	scored, err := s.db.ListFindingsByScore(ctx, f)
	rows := make([]store.ListFindingsRow, len(scored))
	for i, row := range scored {
		rows[i] = store.ListFindingsRow(row)
	}
	return rows, err
}

const (
	// unscored is how the queries see a finding without a score.
	unscored  = -1
	bestScore = 100
)

func findingFilter(caller ticket.Caller, request *pendrav1.ListFindingsRequest, page paging.Page) (store.ListFindingsByScoreParams, error) {
	filter := store.ListFindingsByScoreParams{TeamID: caller.Team, MinScore: unscored, MaxScore: bestScore}
	zone, err := timezone.Load(caller.TimeZone)
	if err != nil {
		return filter, err
	}
	day := time.Now().In(zone)
	switch {
	case request.Date != nil:
		if day, err = time.Parse(time.DateOnly, request.GetDate()); err != nil {
			return filter, refusal.New(refusal.InvalidParameter, "date", "%s is not a day of the calendar. Write it as YYYY-MM-DD.", request.GetDate())
		}
	case !page.First:
		// The cursor holds the day, so that a listing goes on across midnight.
		day = time.Unix(page.After.Number, 0).In(zone)
	}
	filter.FromTime = timezone.StartOfDay(day, 1-int(max(request.GetDays(), 1)), zone)
	filter.ToTime = timezone.StartOfDay(day, 1, zone)

	switch wantsUnscored := request.Scored != nil && !request.GetScored(); {
	case wantsUnscored && request.GetMinScore() > 0:
		return filter, refusal.New(refusal.InvalidParameter, "minScore", "minScore cannot go with scored: false. Leave one out.")
	case wantsUnscored:
		filter.MaxScore = unscored
	case request.MinScore != nil || request.GetScored():
		filter.MinScore = request.GetMinScore()
	}
	return filter, nil
}

func (s *Shared) GetFinding(ctx context.Context, request *pendrav1.GetFindingRequest) (*pendrav1.GetFindingResponse, error) {
	row, err := s.db.GetFinding(ctx, store.GetFindingParams{TeamID: ticket.CallerOf(ctx).Team, ID: uuid.MustParse(request.GetFindingId())})
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, refusal.New(refusal.NotFound, "findingId", "There is no such finding. Take findingId from list_findings.")
	}
	return &pendrav1.GetFindingResponse{
		FindingId: row.ID.String(), Title: row.Title, Url: row.URL, Summary: row.Summary,
		Score: row.Score, ScoreReason: row.ScoreReason, SavedAt: Stamp(row.CreatedAt), HasPicture: row.HasPicture,
	}, err
}
