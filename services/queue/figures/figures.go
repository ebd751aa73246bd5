// Package figures keeps what the platforms, or a person, say of each post's reach.
package figures

import (
	"context"
	"log/slog"
	"uuid"

	"github.com/pendra/pendra/internal/account"
	"github.com/pendra/pendra/internal/engagement"
	"github.com/pendra/pendra/internal/platform"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/queue/accounts"
	"github.com/pendra/pendra/services/queue/store"
)

// Ledger is the way to figures.
type Ledger struct {
	DB       *store.DB
	Accounts *accounts.Book
	Rulebook proposal.Rulebook
	Log      *slog.Logger
}

// Account is an account with its rules.
type Account struct {
	store.Account
	Rules platform.Rules
}

// Post is a published post with its readings.
type Post struct {
	store.ListMeasuredPostsRow
	Readings engagement.Series
	// Length is in characters as a reader sees them.
	Length int
}

func (l *Ledger) account(ctx context.Context, team, id uuid.UUID) (a Account, err error) {
	if a.Account, err = l.Accounts.Get(ctx, team, id); err == nil {
		a.Rules, err = l.Rulebook.For(a.Platform, a.Terms)
	}
	return a, err
}

// WhyNotRead says why the account's figures are not read at present; nothing if they are.
// A person's pause stops only publishing.
func (a Account) WhyNotRead() say.Phrase {
	switch {
	case a.Mode != account.Live:
		return say.F("The account is in DryRun, so no figures are read.")
	case a.Connection != account.Active:
		return say.F("No figures are read until the account is connected.")
	case !a.PauseReason.IsZero():
		return say.F("Pendra paused the account, and reads no figures until it is resumed.")
	default:
		return engagement.WhyNotRead(a.Rules, platform.Choices{BuysFigures: a.BuysFigures})
	}
}

// WhyNotReadOf is WhyNotRead for one of the account's posts.
func (a Account) WhyNotReadOf(p Post) say.Phrase {
	switch why := a.WhyNotRead(); {
	case p.Simulated:
		return engagement.Simulated
	case p.Gone:
		return engagement.Gone
	case !why.IsZero():
		return why
	case p.RemoteID == "":
		return say.F("Pendra does not know this post’s id on the platform, so it cannot read its figures.")
	case p.Identity != a.Identity:
		return say.F("The account is now connected as someone other than this post’s author, so its figures are not read.")
	default:
		return say.Phrase{}
	}
}

// loadPosts gives a team's posts, newest first.
func loadPosts(ctx context.Context, q *store.Queries, team uuid.UUID, ids []uuid.UUID) ([]Post, error) {
	rows, err := q.ListMeasuredPosts(ctx, store.ListMeasuredPostsParams{TeamID: team, Ids: ids})
	if err != nil {
		return nil, err
	}
	readings, err := loadReadings(ctx, q, ids)
	posts := make([]Post, len(rows))
	for i, row := range rows {
		posts[i] = Post{row, readings[row.ProposalID], platform.Graphemes(row.Text)}
	}
	return posts, err
}

func loadReadings(ctx context.Context, q *store.Queries, posts []uuid.UUID) (map[uuid.UUID]engagement.Series, error) {
	rows, err := q.ListReadings(ctx, posts)
	return engagement.ByPost(rows, func(row store.Reading) engagement.Reading { return engagement.Reading(row) }), err
}

var errNoPost = refusal.New(refusal.NotFound, "", "There is no such published post.")

func (l *Ledger) post(ctx context.Context, team, id uuid.UUID) (Post, Account, error) {
	posts, err := loadPosts(ctx, l.DB.Queries, team, []uuid.UUID{id})
	if err != nil {
		return Post{}, Account{}, err
	}
	if len(posts) == 0 {
		return Post{}, Account{}, errNoPost
	}
	a, err := l.account(ctx, team, posts[0].AccountID)
	return posts[0], a, err
}
