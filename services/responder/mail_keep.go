package responder

import (
	"context"
	"encoding/json"
	"errors"
	"time"
	"uuid"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/pendra/pendra/internal/comment"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/responder/store"
)

// mailedComment and skippedMail are rows for keep_mail_scan.
type mailedComment struct {
	Kind   string           `json:"kind"`
	Thread int64            `json:"thread"`
	ID     int64            `json:"id"`
	Parent int64            `json:"parent,omitempty"`
	Author string           `json:"author"`
	Text   string           `json:"text"`
	Cut    bool             `json:"cut"`
	At     time.Time        `json:"at"`
	Above  []comment.Remark `json:"above"`
	Post   *uuid.UUID       `json:"post"`
}

type skippedMail struct {
	Digest   []byte    `json:"digest"`
	Reason   string    `json:"reason"`
	Template string    `json:"template"`
	At       time.Time `json:"at"`
}

// earliestMail is before any comment on LinkedIn.
var earliestMail = time.Date(2003, time.January, 1, 0, 0, 0, 0, time.UTC)

// keepBatch stores a batch and its cursor together, and counts the new comments.
func (r *responder) keepBatch(ctx context.Context, account, lease uuid.UUID, batch *pendrav1.ScanMailboxResponse) (int32, error) {
	comments, skipped := []mailedComment{}, []skippedMail{}
	for _, mailed := range batch.GetComments() {
		posts, err := r.db.ListPostsInIDRange(ctx, postsMadeWith(account, mailed.GetThreadId()))
		if err != nil {
			return 0, err
		}
		comments = append(comments, storable(mailed, posts))
	}
	for _, mail := range batch.GetSkipped() {
		row := skippedMail{Digest: mail.GetDigest(), Reason: mail.GetReason(), At: arrival(mail.GetReceivedAt())}
		if row.Reason == comment.UnknownMail {
			row.Template = mail.GetTemplate()
		}
		skipped = append(skipped, row)
	}

	problem := undecidedProblem(batch.GetUndecided())
	kept := store.KeepMailScanParams{
		AccountID: account, Lease: lease, Cursor: batch.GetCursor(), CaughtUp: !batch.GetMore() && problem.IsZero(),
		Problem: problem.String(), ProblemPhrase: problem.Sent(),
	}
	if !batch.GetMore() || !problem.IsZero() {
		kept.PauseSeconds = int32(mailPeriod.Seconds())
	}
	var commentsErr, skippedErr error
	kept.Comments, commentsErr = json.Marshal(comments)
	kept.Skipped, skippedErr = json.Marshal(skipped)
	if err := errors.Join(commentsErr, skippedErr); err != nil {
		return 0, err
	}
	return r.db.KeepMailScan(ctx, kept)
}

// storable takes tokens out again, since inbox-svc is not trusted to have done it.
func storable(mailed *pendrav1.MailedComment, posts []store.ListPostsInIDRangeRow) mailedComment {
	reading, post := matchPost(mailed.GetReadings(), posts)
	said := comment.Remark{Author: comment.FromMail(mailed.GetAuthor()), Text: comment.FromMail(reading.GetText()), Cut: reading.GetCut()}.Storable()
	row := mailedComment{
		Kind: mailed.GetThreadKind(), Thread: mailed.GetThreadId(), ID: mailed.GetCommentId(), Author: said.Author, Text: said.Text, Cut: said.Cut,
		Parent: mailed.GetParentId(), At: timeOfID(mailed.GetCommentId()), Above: []comment.Remark{}, Post: post,
	}
	if excerpt := comment.FromMail(reading.GetExcerpt()); excerpt != "" {
		row.Above = comment.Conversation([]comment.Remark{{Own: true, Text: excerpt, Cut: true}})
		if row.Parent != 0 { // The mail does not quote the comment that is answered.
			row.Above = append(row.Above, comment.Remark{Gap: true})
		}
	}
	if !isPlausible(row.At) {
		row.At = arrival(mailed.GetReceivedAt())
	}
	return row
}

func arrival(stamp *timestamppb.Timestamp) time.Time {
	if at := stamp.AsTime(); isPlausible(at) {
		return at
	}
	return time.Now()
}

func isPlausible(at time.Time) bool { return at.After(earliestMail) && at.Before(time.Now()) }
