// Package review is where a person reads proposals and decides on them.
package review

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"uuid"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/account"
	"github.com/pendra/pendra/internal/platform"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/refusal"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/queue/articles"
	"github.com/pendra/pendra/services/queue/comments"
	"github.com/pendra/pendra/services/queue/store"
	"github.com/pendra/pendra/services/queue/warnings"
)

// Queue is the way to proposals.
type Queue struct {
	db       *store.DB
	rulebook proposal.Rulebook
	cards    pendrav1.CardServiceClient
	sites    articles.Checker
	changed  func(team uuid.UUID)
	opened   chan struct{}
}

// NewQueue calls changed after each decision, to wake the publishers.
func NewQueue(db *store.DB, rulebook proposal.Rulebook, cards pendrav1.CardServiceClient, sites articles.Checker, changed func(team uuid.UUID)) *Queue {
	return &Queue{db, rulebook, cards, sites, changed, make(chan struct{}, 1)}
}

// Proposal is a proposal at its present revision, with all that a reviewer is shown.
type Proposal struct {
	store.Proposal
	// Account and Rules are zero for a suggestion, whose Parts only stand for its Document.
	Account store.Account
	Rules   platform.Rules
	proposal.Content
	// Announced is the article that a post announces; zero if there is none, or its site was removed.
	Announced store.GetArticleTitlesRow
	// Announcements are the posts that announce an article.
	Announcements []store.ListAnnouncementsRow
	// Answered is the comment that a reply answers.
	Answered *comments.Comment
	// ProposedParts is the agent's own draft.
	ProposedParts []string
	// Mode is the one that this revision is for, which a settled proposal keeps.
	Mode string
	// KeyName names the key with which the agent proposed it.
	KeyName string
	// Author is the member who wrote it, or whose agent did.
	Author string
	// Decider, Rejection and DecisionNote come from the decision in force.
	Decider      string
	Rejection    Reason
	DecisionNote string
	// URL is where a Published post can be seen.
	URL string
	// PartsSent counts the parts of a thread that are already out.
	PartsSent int
	// MayBeOut says that the next part was sent and its outcome is not known.
	MayBeOut bool
	// Findings are those that it drew on, the cited one first.
	Findings []store.GetFindingsRow
	// Drafts are the studio's that it drew on, its own first.
	Drafts []store.GetDraftOriginsRow
	// Comments are the others that it drew on.
	Comments []store.GetCommentExcerptsRow
	// Warnings are for this revision's text.
	Warnings []warnings.Warning

	hash []byte
	// forAccount says that the revision is for the account's present mode and identity.
	forAccount bool
}

// IsSuggestion says that it proposes a source or interests, and nothing that is published.
func (p Proposal) IsSuggestion() bool { return p.AccountID == nil }

// WaitsForAccount says that its account can send nothing just now.
func (p Proposal) WaitsForAccount() bool {
	return !p.IsSuggestion() && p.Account.Status != account.Active
}

// CanBePasted says that it is a reply which did not go out, and which a person may post by hand.
func (p Proposal) CanBePasted() bool { return p.Answered != nil && p.State == proposal.Failed }

// IsHandwritten says that a person wrote it, and no agent.
func (p Proposal) IsHandwritten() bool { return p.AgentRole == nil }

// Edited says whether a person changed the agent's text.
func (p Proposal) Edited() bool {
	return !p.IsHandwritten() && p.Document == nil && !slices.Equal(p.Parts, p.ProposedParts)
}

// IsUndecided says that it waits for a person to approve, edit or reject it.
func (p Proposal) IsUndecided() bool { return slices.Contains(undecided, p.State) }

// CanUndo says that an approval can still be taken back for the parts that are not out: none of them is on its way.
func (p Proposal) CanUndo() bool {
	return p.PartsSent < len(p.Parts) && (p.State == proposal.Approved || p.State == proposal.Publishing && !p.MayBeOut)
}

// Seen is the exact thing that a person was looking at. A decision on anything else is a conflict.
type Seen struct {
	Proposal uuid.UUID
	// Revision is the revision's hash in hexadecimal, and how far sending had got.
	Revision string
	State    string
}

// Seen gives what a form must send back with a decision.
func (p Proposal) Seen() Seen {
	revision := hex.EncodeToString(p.hash)
	// A proposal can come back to these states over another attempt or for another time, of which an old page knows nothing.
	if p.State == proposal.Approved || p.State == proposal.Unconfirmed || p.State == proposal.Failed || p.PartsSent > 0 {
		revision += fmt.Sprint("-", p.StateChangedAt.UnixMicro())
	}
	return Seen{p.ID, revision, p.State}
}

// Get finds one of a team's proposals.
func (u *Queue) Get(ctx context.Context, team, id uuid.UUID) (Proposal, error) {
	return u.loadOne(ctx, u.db.Queries, team, id)
}

// Counts gives the number of proposals in each state that is not final. Each stops at 1,001.
func (u *Queue) Counts(ctx context.Context, team uuid.UUID) (map[string]int, error) {
	rows, err := u.db.CountProposals(ctx, store.CountProposalsParams{
		TeamID: team,
		States: []string{proposal.Pending, proposal.Approved, proposal.Publishing, proposal.Failed, proposal.Unconfirmed},
	})
	counts := map[string]int{}
	for _, row := range rows {
		counts[row.State] = int(row.Count)
	}
	return counts, err
}

// Overdue counts the approved posts that no publisher has taken, well after their time.
func (u *Queue) Overdue(ctx context.Context, team uuid.UUID) (int64, error) {
	return u.db.CountOverdue(ctx, &team)
}

// Image gives the bytes of one of a team's pictures.
func (u *Queue) Image(ctx context.Context, team uuid.UUID, hash string) (image store.GetImageRow, err error) {
	if err = pgx.ErrNoRows; proposal.IsHash(hash) {
		image, err = u.db.GetImage(ctx, store.GetImageParams{TeamID: team, Hash: hash})
	}
	if errors.Is(err, pgx.ErrNoRows) {
		err = refusal.New(refusal.NotFound, "", "There is no such image in your team.")
	}
	return image, err
}
