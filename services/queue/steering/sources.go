// Package steering keeps what steers Scout: the approved sources, the interest
// profile and the search provider. No tool can change them; only a person does.
package steering

import (
	"context"
	"errors"
	"fmt"
	"uuid"

	"github.com/jackc/pgx/v5"
	"google.golang.org/grpc"

	"github.com/pendra/pendra/internal/opml"
	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/weblink"
	"github.com/pendra/pendra/services/queue/store"
)

// MaxSources is the most sources that a team can have.
const MaxSources = 5000

const maxTitleLength = 300

// Wheel is the way to all three.
type Wheel struct {
	db *store.DB
	// scoutKey is the public key to which search keys are sealed.
	scoutKey []byte
	scout    grpc.ClientConnInterface
	changed  func(team uuid.UUID)
}

// NewWheel seals search keys to scoutKey, so that queue-svc cannot read them back. It calls changed when proposals may have.
func NewWheel(db *store.DB, scoutKey []byte, scout grpc.ClientConnInterface, changed func(team uuid.UUID)) *Wheel {
	return &Wheel{db, scoutKey, scout, changed}
}

// Sources lists a team's sources in the order in which they were added.
func (w *Wheel) Sources(ctx context.Context, team uuid.UUID) ([]store.Source, error) {
	return w.db.ListSources(ctx, team)
}

// AddSources approves all the feeds or none, and says how many were new. Nothing is fetched or resolved.
func (w *Wheel) AddSources(ctx context.Context, by store.Actor, feeds ...opml.Feed) (added int, err error) {
	err = w.db.Change(ctx, func(q *store.Queries) error {
		added, err = addSources(ctx, q, by, feeds...)
		return err
	})
	return added, err
}

func addSources(ctx context.Context, q *store.Queries, by store.Actor, feeds ...opml.Feed) (int, error) {
	rows := store.AddSourcesParams{TeamID: by.Team}
	for _, feed := range feeds {
		address, err := SpellSource(feed.URL)
		if err != nil {
			return 0, err
		}
		title, _ := prose.Shorten(prose.Storable(feed.Title), maxTitleLength)
		rows.Urls, rows.Titles = append(rows.Urls, address), append(rows.Titles, title)
	}
	if err := q.LockTeam(ctx, by.Team); err != nil {
		return 0, err
	}
	added, err := q.AddSources(ctx, rows)
	if err != nil || added == 0 {
		return 0, err
	}
	total, err := q.CountSources(ctx, by.Team)
	if err != nil {
		return 0, err
	}
	if total > MaxSources {
		return 0, refusal.New(refusal.LimitReached, "url", "That would make %d sources, and a team can have %d. None was added.", total, MaxSources)
	}
	detail := fmt.Sprintf("%d sources", added)
	if len(rows.Urls) == 1 {
		detail = weblink.Host(rows.Urls[0]) // A private feed has a token in the rest.
	}
	return int(added), q.Audit(ctx, by, "add_sources", uuid.Nil(), detail)
}

// RemoveSource withdraws a source's approval.
func (w *Wheel) RemoveSource(ctx context.Context, by store.Actor, id uuid.UUID) error {
	return w.db.Change(ctx, func(q *store.Queries) error {
		address, err := q.DeleteSource(ctx, store.DeleteSourceParams{TeamID: by.Team, ID: id})
		if errors.Is(err, pgx.ErrNoRows) {
			return refusal.New(refusal.NotFound, "", "There is no such source.")
		} else if err != nil {
			return err
		}
		return q.Audit(ctx, by, "remove_source", id, weblink.Host(address))
	})
}
