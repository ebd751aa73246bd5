package responder

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"uuid"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/comment"
	"github.com/pendra/pendra/internal/paging"
	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/ticket"
	"github.com/pendra/pendra/internal/tools"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/responder/store"
)

const (
	// excerptLength is enough to choose by. What is read whole goes through get_comment_context, of which the reviewer is told.
	excerptLength = 280
	// conversationLength, shared by the remarks between a post and a comment, keeps a result within clients' limits.
	conversationLength = 16000
)

func (r *responder) ListNotifications(ctx context.Context, request *pendrav1.ListNotificationsRequest) (*pendrav1.ListNotificationsResponse, error) {
	page, err := paging.Read(request, paging.Newest)
	if err != nil {
		return nil, err
	}
	accounts, err := r.shared.ScopeOf(ctx, request.GetAccount())
	if err != nil {
		return nil, err
	}
	states := []string{cmp.Or(request.GetState(), comment.New)}
	if request.GetState() == "All" {
		states = comment.States
	}
	listing, err := paging.Fetch(page, func(after paging.Position, limit int32) ([]store.ListCommentsRow, error) {
		return r.db.ListComments(ctx, store.ListCommentsParams{AccountIds: accounts.IDs(), States: states, BeforeTime: after.Time, BeforeID: after.ID, RowLimit: limit})
	}, func(row store.ListCommentsRow) (paging.Position, int64) {
		return paging.Position{Time: row.WrittenAt, ID: row.ID}, row.Total
	})
	if err != nil {
		return nil, err
	}
	response := &pendrav1.ListNotificationsResponse{Total: listing.Total, TotalCapped: listing.Capped, NextCursor: listing.Next}
	for _, row := range listing.Rows {
		said := describe(comment.Remark{Author: row.Author, Text: row.Text, Cut: row.TextCut, At: row.WrittenAt}, excerptLength)
		response.Comments = append(response.Comments, &pendrav1.Notification{
			CommentId: row.ID.String(), Account: accounts.Get(row.AccountID).Name, State: row.State, PostId: tools.OptionalID(row.PostID),
			Author: said.Author, Text: said.GetText(), Truncated: said.Truncated, WrittenAt: said.GetWrittenAt(),
		})
	}
	return response, nil
}

func (r *responder) GetCommentContext(ctx context.Context, request *pendrav1.GetCommentContextRequest) (*pendrav1.GetCommentContextResponse, error) {
	row, a, err := r.find(ctx, request.GetCommentId())
	if err != nil {
		return nil, err
	}
	c := row.Comment
	response := &pendrav1.GetCommentContextResponse{
		CommentId: c.ID.String(), Account: a.Name, Platform: a.Platform, State: c.State, Url: tools.Optional(c.URL),
		Visibility: string(c.Visibility), Mention: tools.Optional(c.Target.Mention),
		PostId: tools.OptionalID(c.PostID), ReplyProposalId: tools.OptionalID(c.ReplyID),
		Comment: describe(comment.Remark{Author: c.Author, Text: c.Text, Cut: c.TextCut, At: c.WrittenAt}, comment.MaxText),
	}
	post, between, doubt := comment.Setting{Via: c.Via, Above: c.Above, Forgotten: c.Forgotten, PostText: row.PostText, PostedAt: row.PostPublishedAt}.Read()
	response.PostKnown, response.Reason = row.PostText != nil || post != nil && doubt.IsZero(), tools.Optional(doubt.String())
	if post != nil {
		response.Post = describe(*post, comment.MaxText)
	}
	for _, remark := range between {
		response.Conversation = append(response.Conversation, describe(remark, conversationLength/len(between)))
	}
	return response, nil
}

// find gives a comment with its account. To a locked connection, other accounts' comments do not exist.
func (r *responder) find(ctx context.Context, id string) (store.GetCommentRow, tools.Account, error) {
	accounts, err := r.shared.ScopeOf(ctx, "")
	if err != nil {
		return store.GetCommentRow{}, tools.Account{}, err
	}
	row, err := r.db.GetComment(ctx, store.GetCommentParams{TeamID: ticket.CallerOf(ctx).Team, ID: uuid.MustParse(id)})
	switch {
	case errors.Is(err, pgx.ErrNoRows), err == nil && !slices.Contains(accounts.IDs(), row.Comment.AccountID):
		return row, tools.Account{}, refusal.New(refusal.NotFound, "commentId", "There is no such comment. Take commentId from list_notifications.")
	case err != nil:
		return row, tools.Account{}, err
	}
	return row, accounts.Get(row.Comment.AccountID), nil
}

func describe(remark comment.Remark, length int) *pendrav1.Remark {
	text, cut := prose.Shorten(remark.Text, length)
	described := &pendrav1.Remark{
		Author: tools.Optional(remark.Author), Text: text, Own: tools.Optional(remark.Own), Truncated: tools.Optional(cut || remark.Cut), Gap: tools.Optional(remark.Gap),
	}
	if !remark.At.IsZero() {
		described.WrittenAt = tools.Stamp(remark.At)
	}
	return described
}
