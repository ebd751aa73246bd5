package figures

import (
	"context"
	"time"
	"uuid"

	"github.com/pendra/pendra/internal/engagement"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/queue/store"
)

const (
	// MostPosts is how many of a period's posts are looked at, newest first.
	MostPosts    = 200
	mostProfiles = 10
)

// Insights is what is known of one account's posts in a period.
type Insights struct {
	Account Account
	// Posts are newest first, and More says that the period has older ones.
	Posts []Post
	More  bool
	// Styles are the style profile and then its history.
	Styles []store.StyleProfile
	// Problem is why the latest snapshots were not taken.
	Problem say.Phrase
}

// Insights reads an account's posts since a time.
func (l *Ledger) Insights(ctx context.Context, team, account uuid.UUID, since time.Time) (in Insights, err error) {
	if in.Account, err = l.account(ctx, team, account); err != nil {
		return in, err
	}
	ids, err := l.DB.ListPublishedSince(ctx, store.ListPublishedSinceParams{AccountID: account, Since: since, RowLimit: MostPosts + 1})
	if err != nil {
		return in, err
	}
	in.More = len(ids) > MostPosts
	if in.Posts, err = loadPosts(ctx, l.DB.Queries, team, ids[:min(len(ids), MostPosts)]); err != nil {
		return in, err
	}
	if in.Styles, err = l.DB.ListStyleProfiles(ctx, store.ListStyleProfilesParams{AccountID: account, RowLimit: mostProfiles}); err != nil {
		return in, err
	}
	turn, err := l.DB.GetFigureTurn(ctx, account)
	in.Problem = say.Stored(turn.Problem)
	return in, err
}

// LatestMeasured gives the account of a team's latest post that has figures; zero if none has.
func (l *Ledger) LatestMeasured(ctx context.Context, team uuid.UUID) (uuid.UUID, error) {
	found, err := l.DB.FindLatestMeasuredAccount(ctx, team)
	if len(found) == 0 {
		return uuid.Nil(), err
	}
	return found[0], err
}

// Detail is one post among its account's others.
type Detail struct {
	Post
	Account Account
	// Comparison has no Others if there is none.
	Comparison engagement.Comparison
}

// Detail reads one of a team's posts.
func (l *Ledger) Detail(ctx context.Context, team, id uuid.UUID) (d Detail, err error) {
	if d.Post, d.Account, err = l.post(ctx, team, id); err != nil {
		return d, err
	}
	peers, err := l.DB.ListMeasuredPeers(ctx, store.ListMeasuredPeersParams{AccountID: d.AccountID, PostID: id, Peers: engagement.Peers})
	if err != nil {
		return d, err
	}
	all, err := loadReadings(ctx, l.DB.Queries, peers)
	all[id] = d.Readings
	d.Comparison, _ = engagement.Compare(id, all)
	return d, err
}
