package steering

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/services/queue/store"
	"github.com/pendra/pendra/services/queue/typed"
)

const (
	maxEntries        = 100
	maxEntryLength    = 200
	maxAudienceLength = 2000
)

// Interests is the interest profile as a form holds it: a list has one entry on each line.
type Interests struct {
	Sectors, Topics, Audience, Avoid string
	// Version is that of the profile which the person saw.
	Version int32
}

// Interests gives a team's profile.
func (w *Wheel) Interests(ctx context.Context, team uuid.UUID) (Interests, error) {
	row, err := w.db.GetInterestProfile(ctx, team)
	return Interests{
		Sectors: strings.Join(row.Sectors, "\n"), Topics: strings.Join(row.Topics, "\n"),
		Audience: row.Audience, Avoid: strings.Join(row.Avoid, "\n"), Version: row.Version,
	}, err
}

// SetInterests replaces the profile, unless it has changed since the person saw it.
func (w *Wheel) SetInterests(ctx context.Context, by store.Actor, given Interests) error {
	sectors, sectorsErr := entries("sectors", "sectors", given.Sectors)
	topics, topicsErr := entries("topics", "topics", given.Topics)
	avoid, avoidErr := entries("avoid", "topics to avoid", given.Avoid)
	audience, audienceErr := typed.Text("audience", "The audience", given.Audience, maxAudienceLength)
	if err := errors.Join(sectorsErr, topicsErr, audienceErr, avoidErr); err != nil {
		return err
	}
	return w.db.Change(ctx, func(q *store.Queries) error {
		updated, err := q.UpdateInterestProfile(ctx, store.UpdateInterestProfileParams{
			TeamID: by.Team, Version: given.Version, Sectors: sectors, Topics: topics, Audience: audience, Avoid: avoid,
		})
		if err != nil {
			return err
		}
		if updated == 0 {
			return refusal.New(refusal.Conflict, "", "The profile was changed after you opened it, so yours was not saved.")
		}
		return q.Audit(ctx, by, "set_interest_profile", uuid.Nil, "")
	})
}

func entries(field, label, lines string) ([]string, error) {
	list := []string{}
	for line := range strings.FieldsFuncSeq(lines, func(r rune) bool { return r == '\n' || r == '\r' }) {
		entry, err := typed.Text(field, "A line of the "+label, line, maxEntryLength)
		if err != nil {
			return nil, err
		}
		if entry != "" && !slices.Contains(list, entry) {
			list = append(list, entry)
		}
		if len(list) > maxEntries {
			return nil, refusal.New(refusal.TooLong, field, "There can be at most %d %s.", maxEntries, label)
		}
	}
	return list, nil
}
