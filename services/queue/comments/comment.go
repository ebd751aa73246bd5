// Package comments collects other people's comments from the platforms, and is where a person deals with them.
package comments

import (
	"context"
	"uuid"

	"github.com/pendra/pendra/internal/comment"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/queue/store"
)

// Comment is a comment in its setting.
type Comment struct {
	store.Comment
	// Post is nil if nothing of it is known. Doubt says why it is not known, or not for certain.
	Post    *comment.Remark
	Between []comment.Remark
	Doubt   say.Phrase
}

// Said is the comment's own words.
func (c Comment) Said() comment.Remark {
	return comment.Remark{Author: c.Author, Text: c.Text, At: c.WrittenAt, Cut: c.TextCut}
}

// HasReply says that a reply is proposed or out, so there can be no other.
func (c Comment) HasReply() bool { return c.State == comment.Proposed || c.State == comment.Answered }

// Load gives those of the comments that are the team's, newest first.
func Load(ctx context.Context, q *store.Queries, team uuid.UUID, ids ...uuid.UUID) ([]Comment, error) {
	rows, err := q.GetComments(ctx, store.GetCommentsParams{TeamID: team, Ids: ids})
	loaded := make([]Comment, len(rows))
	for i, row := range rows {
		c := &loaded[i]
		c.Comment = row.Comment
		c.Post, c.Between, c.Doubt = comment.Setting{Via: c.Via, Above: c.Above, Forgotten: c.Forgotten, PostText: row.PostText, PostedAt: row.PostPublishedAt}.Read()
	}
	return loaded, err
}
