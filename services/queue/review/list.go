package review

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"uuid"

	"github.com/pendra/pendra/internal/paging"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/services/queue/store"
)

const (
	pageSize    = 15
	readAhead   = 400
	manyMatches = 500
	// maxSearchable, in code points, keeps a proposal's words within what a tsvector holds.
	maxSearchable = 100_000
)

// Filter picks among the proposals that are not settled.
type Filter struct {
	States []string
	// Accounts are the team's own. The team's id among them stands for its suggestions.
	Accounts []uuid.UUID
	// Warned picks those with a warning or the mark "External content read", or those without. Nil picks both.
	Warned *bool
	// Search has words, each of which must begin a word of the proposal.
	Search string
}

// List gives a page of proposals in the order in which they go out, or else were proposed, and the cursor
// of the next page if there is one. A cursor that is not one starts at the top.
func (u *Queue) List(ctx context.Context, team uuid.UUID, filter Filter, cursor string) (ids []uuid.UUID, next string, err error) {
	page, warned := paging.Browse("queue", cursor, paging.Position{}, pageSize), []bool{false, true}
	if filter.Warned != nil {
		warned = []bool{*filter.Warned}
	}
	wanted := store.ListQueuedParams{
		States: filter.States, AccountIds: filter.Accounts, Warned: warned,
		AfterTime: page.After.Time, AfterID: page.After.ID, RowLimit: page.RowLimit(),
	}
	var rows []store.ListQueuedRow
	if filter.Search == "" {
		rows, err = u.db.ListQueued(ctx, wanted)
	} else {
		rows, err = u.search(ctx, team, wanted, prose.SearchQuery(filter.Search))
	}
	rows, next = paging.CutForLink(page, rows, func(row store.ListQueuedRow) paging.Position { return paging.Position{Time: row.Position, ID: row.ID} })
	return idsOf(rows), next, err
}

// search asks the index of words, whose cost is in the number of matches. If there are many, it first
// reads ahead in the queue's order, which then soon fills a page.
func (u *Queue) search(ctx context.Context, team uuid.UUID, wanted store.ListQueuedParams, query string) ([]store.ListQueuedRow, error) {
	matches, err := u.db.CountQueuedMatches(ctx, store.CountQueuedMatchesParams{TeamID: team, Query: query, Most: manyMatches})
	if err != nil || matches == 0 {
		return nil, err
	}
	if matches == manyMatches {
		for _, ahead := range []int32{3 * wanted.RowLimit, readAhead} {
			if rows, enough, err := u.searchAhead(ctx, wanted, query, ahead); err != nil || enough {
				return rows, err
			}
		}
	}
	found, err := u.db.SearchQueued(ctx, store.SearchQueuedParams{
		TeamID: team, States: wanted.States, AccountIds: wanted.AccountIds, Warned: wanted.Warned,
		AfterTime: wanted.AfterTime, AfterID: wanted.AfterID, RowLimit: wanted.RowLimit, Query: query,
	})
	var rows []store.ListQueuedRow
	for _, row := range found {
		rows = append(rows, store.ListQueuedRow(row))
	}
	return rows, err
}

// searchAhead looks among the next few proposals, and says whether that was enough.
func (u *Queue) searchAhead(ctx context.Context, wanted store.ListQueuedParams, query string, ahead int32) ([]store.ListQueuedRow, bool, error) {
	needed := int(wanted.RowLimit)
	wanted.RowLimit = ahead
	rows, err := u.db.ListQueued(ctx, wanted)
	if err != nil {
		return nil, false, err
	}
	matches, err := u.db.MatchWords(ctx, store.MatchWordsParams{Ids: idsOf(rows), Query: query})
	enough := len(rows) < int(ahead) || len(matches) >= needed
	return slices.DeleteFunc(rows, func(row store.ListQueuedRow) bool { return !slices.Contains(matches, row.ID) }), enough, err
}

func idsOf(rows []store.ListQueuedRow) (ids []uuid.UUID) {
	for _, row := range rows {
		ids = append(ids, row.ID)
	}
	return ids
}

// GetAll finds those of the proposals that are the team's, in the order of ids.
func (u *Queue) GetAll(ctx context.Context, team uuid.UUID, ids []uuid.UUID) ([]Proposal, error) {
	return u.load(ctx, u.db.Queries, team, ids)
}

// Version changes with the proposal's revision, state or time.
func (p Proposal) Version() string { return version(p.Revision, p.StateChangedAt) }

// Versions gives the Version of each proposal without loading it.
func (u *Queue) Versions(ctx context.Context, team uuid.UUID, ids []uuid.UUID) (map[uuid.UUID]string, error) {
	rows, err := u.db.GetVersions(ctx, store.GetVersionsParams{TeamID: team, Ids: ids})
	versions := make(map[uuid.UUID]string, len(rows))
	for _, row := range rows {
		versions[row.ID] = version(row.Revision, row.StateChangedAt)
	}
	return versions, err
}

func version(revision int32, stateChangedAt time.Time) string {
	return fmt.Sprint(revision, "-", stateChangedAt.UnixMicro())
}

// searchWords has, with spaces between them, the words of all that a proposal's card says of the post.
func (p Proposal) searchWords() string {
	texts := append(append(p.sideText(), p.Note), p.Parts...)
	if change := p.Article(); change != nil {
		texts = append(texts, proposal.Texts(change.Article)...)
	}
	if len(p.Findings) > 0 {
		texts = append(texts, p.Findings[0].Title)
	}
	words, _ := prose.Shorten(strings.Join(prose.Words(prose.Join(texts)), " "), maxSearchable)
	return strings.TrimSpace(words)
}
