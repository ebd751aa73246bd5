package comments

import (
	"context"
	"slices"
	"uuid"

	"github.com/pendra/pendra/internal/comment"
	"github.com/pendra/pendra/internal/paging"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/services/queue/store"
)

const pageSize = 20

// Desk is a person's way to comments.
type Desk struct {
	DB       *store.DB
	Rulebook proposal.Rulebook
	// Changed tells of a new proposal, or a flag that has ended.
	Changed func(team uuid.UUID)
}

// List gives a page of the comments to some of a team's accounts, newest first, and the next page's cursor if there is one.
func (d *Desk) List(ctx context.Context, team uuid.UUID, accounts []uuid.UUID, states []string, cursor string) (listed []Comment, next string, err error) {
	page := paging.Browse("comments", cursor, paging.Newest, pageSize)
	ids, err := d.DB.ListCommentIDs(ctx, store.ListCommentIDsParams{
		AccountIds: accounts, States: states, BeforeTime: page.After.Time, BeforeID: page.After.ID, RowLimit: page.RowLimit(),
	})
	if err != nil {
		return nil, "", err
	}
	listed, err = Load(ctx, d.DB.Queries, team, ids...)
	listed, next = paging.CutForLink(page, listed, func(c Comment) paging.Position { return paging.Position{Time: c.WrittenAt, ID: c.ID} })
	return listed, next, err
}

// Counts gives the number of those accounts' comments that are New, and that are Flagged. Each stops at 1,001.
func (d *Desk) Counts(ctx context.Context, accounts []uuid.UUID) (map[string]int, error) {
	rows, err := d.DB.CountComments(ctx, store.CountCommentsParams{AccountIds: accounts, States: []string{comment.New, comment.Flagged}})
	counts := map[string]int{}
	for _, row := range rows {
		counts[row.State] = int(row.Count)
	}
	return counts, err
}

// Flagged counts a team's comments that an agent has handed to a person.
func (d *Desk) Flagged(ctx context.Context, team uuid.UUID) (int64, error) {
	return d.DB.CountFlagged(ctx, team)
}

// Get finds one of a team's comments, and its account.
func (d *Desk) Get(ctx context.Context, team, id uuid.UUID) (Comment, store.Account, error) {
	found, err := Load(ctx, d.DB.Queries, team, id)
	if err == nil && len(found) == 0 {
		err = refusal.New(refusal.NotFound, "", "There is no such comment in your team.")
	}
	if err != nil {
		return Comment{}, store.Account{}, err
	}
	a, err := d.DB.GetAccount(ctx, store.GetAccountParams{TeamID: team, ID: found[0].AccountID})
	return found[0], a, err
}

// IsFor says that the account is still the one to which the comment was made.
func (c Comment) IsFor(a store.Account) bool { return c.Identity == "" || c.Identity == a.Identity }

// CanDismiss says that it waits for someone.
func (c Comment) CanDismiss() bool {
	return slices.Contains([]string{comment.New, comment.Rejected, comment.Flagged}, c.State)
}

// CanReopen says that it can be given back to the agents.
func (c Comment) CanReopen(a store.Account) bool {
	return slices.Contains([]string{comment.Rejected, comment.Flagged, comment.Dismissed}, c.State) && !c.Forgotten && c.IsFor(a)
}

// Dismiss leaves a comment unanswered, if it is still in the state that the person saw.
func (d *Desk) Dismiss(ctx context.Context, by store.Actor, id uuid.UUID, seen string) error {
	return d.move(ctx, by, id, seen, comment.Dismissed, "dismiss_comment", func(c Comment, _ store.Account) bool { return c.CanDismiss() })
}

// Reopen makes a comment New again, if it is still in the state that the person saw.
func (d *Desk) Reopen(ctx context.Context, by store.Actor, id uuid.UUID, seen string) error {
	return d.move(ctx, by, id, seen, comment.New, "reopen_comment", Comment.CanReopen)
}

func (d *Desk) move(ctx context.Context, by store.Actor, id uuid.UUID, seen, to, action string, can func(Comment, store.Account) bool) error {
	c, a, err := d.Get(ctx, by.Team, id)
	if err != nil || c.State == to {
		return err
	}
	stale := refusal.New(refusal.Conflict, "", "Nothing was changed: this comment has been dealt with since you opened the page.")
	if c.State != seen || !can(c, a) {
		return stale
	}
	err = d.DB.Change(ctx, func(q *store.Queries) error {
		if moved, err := q.MoveComment(ctx, store.MoveCommentParams{TeamID: by.Team, ID: id, SeenState: seen, State: to}); err != nil {
			return err
		} else if moved == 0 {
			return stale
		}
		return q.Audit(ctx, by, action, id, a.Name)
	})
	if err == nil {
		d.Changed(by.Team)
	}
	return err
}

// Reply opens a Pending proposal with a person's own text.
func (d *Desk) Reply(ctx context.Context, by store.Actor, id uuid.UUID, text string) (opened uuid.UUID, err error) {
	c, a, err := d.Get(ctx, by.Team, id)
	if err != nil {
		return opened, err
	}
	if !c.IsFor(a) {
		return opened, refusal.New(refusal.Conflict, "", "The account was connected as %s, who cannot answer this comment.", a.Handle)
	}
	rules, err := d.Rulebook.For(a.Platform, a.Terms)
	if err != nil {
		return opened, err
	}
	reply := proposal.Reply(c.Target, c.Visibility, text)
	if err := proposal.Check(reply.Under(rules), reply); err != nil {
		return opened, err
	}
	err = d.DB.Change(ctx, func(q *store.Queries) error {
		if opened, err = q.WriteReply(ctx, store.WriteReplyParams{Author: by.Member, CommentID: id, Text: reply.Parts[0]}); err != nil {
			return err
		} else if opened == uuid.Nil() {
			return refusal.New(refusal.Conflict, "", "This comment already has a reply, and gets only one.")
		}
		return q.Audit(ctx, by, "write", opened, a.Name)
	})
	if err == nil {
		d.Changed(by.Team)
	}
	return opened, err
}
