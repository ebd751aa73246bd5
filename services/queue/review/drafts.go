package review

import (
	"context"
	"time"

	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/services/queue/store"
)

// draftsCompared is how many of an account's drafts in each open state a later one is compared with.
const draftsCompared = 50

type draft struct {
	store.ListDraftsAheadRow
	folded string
}

// drafts are an account's latest before a time, the newest first, and at most eachState in one state.
type drafts struct {
	before    time.Time
	eachState int
	rows      []draft
}

// aheadOf gives those that a proposal of that time is compared with, and false if some of them were not read.
func (d drafts) aheadOf(created time.Time) (ahead []draft, whole bool) {
	read, older := map[string]int{}, map[string]int{}
	for _, row := range d.rows {
		if read[row.State]++; row.CreatedAt.Before(created) && older[row.State] < draftsCompared {
			older[row.State]++
			ahead = append(ahead, row)
		}
	}
	for state, count := range read {
		if count == d.eachState && older[state] < draftsCompared {
			return nil, false
		}
	}
	return ahead, !created.After(d.before)
}

// draftsAhead reads enough for the rest of the batch too.
func (c *checker) draftsAhead(ctx context.Context, p Proposal) ([]draft, error) {
	if ahead, whole := c.drafts[p.Account.ID].aheadOf(p.CreatedAt); whole {
		return ahead, nil
	}
	read := drafts{before: p.CreatedAt, eachState: draftsCompared + c.batch - 1}
	rows, err := c.q.ListDraftsAhead(ctx, store.ListDraftsAheadParams{AccountID: p.Account.ID, CreatedAt: read.before, EachState: int32(read.eachState)})
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		read.rows = append(read.rows, draft{row, prose.Fold(row.Text)})
	}
	c.drafts[p.Account.ID] = read
	ahead, _ := read.aheadOf(p.CreatedAt)
	return ahead, nil
}
