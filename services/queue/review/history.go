package review

import (
	"context"
	"time"
	"uuid"

	"github.com/pendra/pendra/internal/paging"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/services/queue/store"
)

const (
	historyPageSize = 30
	recordBatchSize = 250
)

// Outcomes are the states that the history lists.
var Outcomes = []string{proposal.Published, proposal.Simulated, proposal.Failed, proposal.Unconfirmed, proposal.Rejected, proposal.Dropped}

// Record is a proposal as the history has it.
type Record = store.GetRecordsRow

// HistoryFilter picks records.
type HistoryFilter struct {
	Team     uuid.UUID
	Accounts []store.Account
	// Suggestions says whether those, which have no account, are wanted too.
	Suggestions bool
	Outcomes    []string
	// Since is the first instant, and Before the one after the last. Either may be zero.
	Since, Before time.Time
	// Search finds the texts in which each of its words begins a word, whatever the letter case and accents.
	Search string
}

func (f HistoryFilter) top() paging.Position {
	if f.Before.IsZero() {
		return paging.Newest
	}
	return paging.Position{Time: f.Before}
}

// Records gives a page of the history, newest first, and the next page's cursor if there is one.
func (u *Queue) Records(ctx context.Context, f HistoryFilter, cursor string) (records []Record, next string, err error) {
	page := paging.Browse("records", cursor, f.top(), historyPageSize)
	if page.After.Time.After(f.top().Time) {
		page.After = f.top()
	}
	err = u.db.Snapshot(ctx, func(q *store.Queries) error {
		records, err = f.recordsBefore(ctx, q, page.After, page.RowLimit())
		return err
	})
	records, next = paging.CutForLink(page, records, placeInHistory)
	return records, next, err
}

// EachBatch hands over the whole history as it is at this instant, newest first. The last batch may be empty.
// It holds a connection until it returns.
func (u *Queue) EachBatch(ctx context.Context, f HistoryFilter, take func([]Record) error) error {
	return u.db.Snapshot(ctx, func(q *store.Queries) error {
		for before := f.top(); ; {
			batch, err := f.recordsBefore(ctx, q, before, recordBatchSize)
			if err == nil {
				err = take(batch)
			}
			if err != nil || len(batch) < recordBatchSize {
				return err
			}
			before = placeInHistory(batch[len(batch)-1])
		}
	})
}

func placeInHistory(r Record) paging.Position {
	return paging.Position{Time: r.StateChangedAt, ID: r.ID}
}

// RecordOf gives the record of a proposal in any state.
func (u *Queue) RecordOf(ctx context.Context, p Proposal) (Record, error) {
	records, err := getRecords(ctx, u.db.Queries, p.TeamID, p.ID)
	if err == nil && len(records) == 0 {
		err = refusal.New(refusal.NotFound, "", "There is no such proposal in your team.")
	}
	if err != nil {
		return Record{}, err
	}
	return records[0], nil
}

func (f HistoryFilter) recordsBefore(ctx context.Context, q *store.Queries, before paging.Position, limit int32) ([]Record, error) {
	ids, err := f.idsBefore(ctx, q, before, limit)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	return getRecords(ctx, q, f.Team, ids...)
}

func getRecords(ctx context.Context, q *store.Queries, team uuid.UUID, ids ...uuid.UUID) ([]Record, error) {
	records, err := q.GetRecords(ctx, store.GetRecordsParams{TeamID: team, Ids: ids})
	for i, r := range records {
		if r.AccountID == nil {
			records[i].Parts, records[i].ProposedParts = r.Document.Parts(), r.Document.Parts()
		}
	}
	return records, err
}

func (f HistoryFilter) idsBefore(ctx context.Context, q *store.Queries, before paging.Position, limit int32) ([]uuid.UUID, error) {
	accounts := idsOfAccounts(f.Accounts)
	if f.Suggestions {
		accounts = append(accounts, f.Team)
	}
	if f.Search == "" {
		return q.ListHistoryIDs(ctx, store.ListHistoryIDsParams{
			AccountIds: accounts, States: f.Outcomes, Since: f.Since, BeforeTime: before.Time, BeforeID: before.ID, RowLimit: limit,
		})
	}
	return q.SearchHistoryIDs(ctx, store.SearchHistoryIDsParams{
		TeamID: f.Team, Query: prose.SearchQuery(f.Search),
		AccountIds: accounts, States: f.Outcomes, Since: f.Since, BeforeTime: before.Time, BeforeID: before.ID, RowLimit: limit,
	})
}
