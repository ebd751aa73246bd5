package figures

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"
	"uuid"

	"github.com/pendra/pendra/internal/engagement"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/timezone"
	"github.com/pendra/pendra/services/queue/store"
	"github.com/pendra/pendra/services/queue/typed"
)

const mostTyped = 20

// Entry is a form of figures as a person typed it.
type Entry struct {
	Post uuid.UUID
	// Corrects is the typed reading that it replaces, if any, and Over the Version that the form showed.
	Corrects *uuid.UUID
	Over     typed.Version
	// Field gives what was typed for each of engagement.Kinds, and for "at", which is now if blank.
	Field    func(name string) string
	Language say.Language
	Zone     *time.Location
}

// Version stands for a reading's time and figures.
func Version(r engagement.Reading) typed.Version {
	return typed.VersionOf(r.AsOf.UnixMicro(), spell(r))
}

func spell(r engagement.Reading) string {
	figures := make([]string, len(engagement.Kinds))
	for i, kind := range engagement.Kinds {
		if figure := kind.Of(r); figure != nil {
			figures[i] = strconv.Itoa(int(*figure))
		}
	}
	return strings.Join(figures, ",")
}

var errNoReading = refusal.New(refusal.NotFound, "", "Those typed figures are no longer there.")

// Type stores or corrects the figures that a person read off the platform.
func (l *Ledger) Type(ctx context.Context, by store.Actor, entry Entry) error {
	return l.changeTyped(ctx, by, entry.Post, "type_figures", func(q *store.Queries, a Account, post Post) error {
		others := slices.DeleteFunc(post.Readings, func(r engagement.Reading) bool { return r.Source != engagement.Typed })
		var old engagement.Reading
		if entry.Corrects != nil {
			at := slices.IndexFunc(others, func(r engagement.Reading) bool { return r.ID == *entry.Corrects })
			if at < 0 {
				return errNoReading
			}
			old = others[at]
			others = slices.Delete(others, at, at+1)
		}
		now, err := q.Now(ctx)
		if err != nil {
			return err
		}
		reading, err := entry.read(post, old, now)
		if err != nil {
			return err
		}
		if entry.Corrects != nil {
			if err := entry.Over.Check(Version(old), Version(reading)); err != nil {
				return err
			}
			if _, err := q.DeleteTypedFigures(ctx, store.DeleteTypedFiguresParams{PostID: post.ProposalID, ID: old.ID}); err != nil {
				return err
			}
		}
		switch {
		case slices.ContainsFunc(others, func(r engagement.Reading) bool {
			return r.AsOf.Sub(reading.AsOf).Abs() < time.Minute && spell(r) == spell(reading)
		}):
			return nil // The form was sent twice.
		case len(others) >= mostTyped:
			return refusal.New(refusal.LimitReached, "", "A post can have %d sets of typed figures. Correct or remove one.", mostTyped)
		default:
			return keep(ctx, q, a, reading)
		}
	})
}

func (e Entry) read(post Post, old engagement.Reading, now time.Time) (r engagement.Reading, err error) {
	r = engagement.Reading{ID: old.ID, PostID: post.ProposalID, Source: engagement.Typed, AsOf: now}
	for _, kind := range engagement.Kinds {
		if *kind.In(&r), err = typed.Count(kind.Name, kind.Title, e.Field(kind.Name), e.Language); err != nil {
			return r, err
		}
	}
	if r.IsEmpty() {
		return r, refusal.New(refusal.InvalidParameter, "impressions", "Type at least one of the post’s figures.")
	}
	switch at := strings.TrimSpace(e.Field("at")); {
	case at == "":
		return r, nil
	case e.Corrects != nil && at == old.AsOf.In(e.Zone).Format(timezone.WallClock):
		r.AsOf = old.AsOf
		return r, nil
	default:
		r.AsOf, err = timezone.ReadWallClock(at, e.Zone)
	}
	switch {
	case err != nil:
		return r, err
	case r.AsOf.After(now.Add(time.Minute)):
		return r, refusal.New(refusal.InvalidParameter, "at", "That time is in the future in %s. Leave it blank for now.", e.Zone)
	case r.AsOf.Before(post.PublishedAt.Truncate(time.Minute)):
		return r, refusal.New(refusal.InvalidParameter, "at", "That time is before the post went out.")
	default:
		return r, nil
	}
}

// Remove deletes one set of typed figures.
func (l *Ledger) Remove(ctx context.Context, by store.Actor, post, reading uuid.UUID) error {
	return l.changeTyped(ctx, by, post, "remove_figures", func(q *store.Queries, _ Account, _ Post) error {
		removed, err := q.DeleteTypedFigures(ctx, store.DeleteTypedFiguresParams{PostID: post, ID: reading})
		if err == nil && removed == 0 {
			return errNoReading
		}
		return err
	})
}

// changeTyped holds the account's lock, so that typed_figures is right whatever else is typed or removed at once.
func (l *Ledger) changeTyped(ctx context.Context, by store.Actor, id uuid.UUID, action string, change func(*store.Queries, Account, Post) error) error {
	post, a, err := l.post(ctx, by.Team, id)
	if err != nil {
		return err
	}
	if post.Simulated {
		return refusal.New(refusal.Conflict, "", "%s", engagement.Simulated)
	}
	return l.DB.Change(ctx, func(q *store.Queries) error {
		if _, err := q.LockAccount(ctx, store.LockAccountParams{TeamID: by.Team, ID: a.ID}); err != nil {
			return err
		}
		readings, err := loadReadings(ctx, q, []uuid.UUID{id})
		if err != nil {
			return err
		}
		post.Readings = readings[id]
		if err := change(q, a, post); err != nil {
			return err
		}
		if err := q.NoteTypedFigures(ctx, a.ID); err != nil {
			return err
		}
		return q.Audit(ctx, by, action, id, a.Name)
	})
}
