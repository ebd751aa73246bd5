package figures

import (
	"context"
	"uuid"

	"github.com/pendra/pendra/internal/engagement"
	"github.com/pendra/pendra/internal/platform"
	"github.com/pendra/pendra/internal/platform/linkedin"
	"github.com/pendra/pendra/internal/platform/threads"
	"github.com/pendra/pendra/services/queue/store"
)

// keep stores a reading, with how many of its replies are Pendra's own. One without an id is given one.
func keep(ctx context.Context, q *store.Queries, a Account, r engagement.Reading) error {
	own, err := q.CountOwnReplies(ctx, store.CountOwnRepliesParams{PostID: r.PostID, AsOf: r.AsOf})
	if err != nil {
		return err
	}
	row := store.AddFiguresParams{
		TeamID: a.TeamID, AccountID: a.ID, PostID: r.PostID, Source: r.Source, AsOf: r.AsOf,
		Impressions: r.Impressions, Likes: r.Likes, Replies: r.Replies, Reposts: r.Reposts,
		Quotes: r.Quotes, Bookmarks: r.Bookmarks, Clicks: r.Clicks, Followers: r.Followers,
	}
	if r.ID != uuid.Nil() {
		row.ID = &r.ID
	}
	if r.Replies != nil {
		row.OwnReplies = min(ownReplies(a.Rules, own), *r.Replies)
	}
	return q.AddFigures(ctx, row)
}

// ownReplies is how much of a post's reply count Pendra caused. Threads and LinkedIn count the whole
// conversation. The others count direct replies, and of Pendra's only a thread's second part is one.
func ownReplies(rules platform.Rules, own store.CountOwnRepliesRow) int32 {
	switch {
	case rules.LooseThreads:
		return 0
	case rules.Name == threads.Name, rules.Name == linkedin.Name:
		return own.LaterParts + own.Answers
	default:
		return min(own.LaterParts, 1)
	}
}
