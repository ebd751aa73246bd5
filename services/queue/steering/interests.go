package steering

import (
	"context"
	"errors"
	"slices"
	"strings"
	"uuid"

	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/say"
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
	return asForm(profileOf(row), row.Version), err
}

func profileOf(row store.InterestProfile) proposal.Interests {
	return proposal.Interests{Sectors: row.Sectors, Topics: row.Topics, Audience: row.Audience, Avoid: row.Avoid}
}

func asForm(profile proposal.Interests, version int32) Interests {
	return Interests{
		Sectors: strings.Join(profile.Sectors, "\n"), Topics: strings.Join(profile.Topics, "\n"),
		Audience: profile.Audience, Avoid: strings.Join(profile.Avoid, "\n"), Version: version,
	}
}

// SetInterests replaces the profile, unless it has changed since the person saw it.
func (w *Wheel) SetInterests(ctx context.Context, by store.Actor, given Interests) error {
	err := w.db.Change(ctx, func(q *store.Queries) error { return setInterests(ctx, q, by, given) })
	if err == nil {
		w.changed(by.Team)
	}
	return err
}

func setInterests(ctx context.Context, q *store.Queries, by store.Actor, given Interests) error {
	sectors, sectorsErr := entries("sectors", say.Later("A sector"), given.Sectors)
	topics, topicsErr := entries("topics", say.Later("A topic"), given.Topics)
	avoid, avoidErr := entries("avoid", say.Later("A topic to avoid"), given.Avoid)
	audience, audienceErr := typed.Text("audience", say.Later("The audience"), given.Audience, maxAudienceLength)
	if err := errors.Join(sectorsErr, topicsErr, audienceErr, avoidErr); err != nil {
		return err
	}
	updated, err := q.UpdateInterestProfile(ctx, store.UpdateInterestProfileParams{
		TeamID: by.Team, Version: given.Version, Sectors: sectors, Topics: topics, Audience: audience, Avoid: avoid,
	})
	if err != nil {
		return err
	}
	if updated == 0 {
		return refusal.New(refusal.Conflict, "", "The profile was changed after you opened it, so yours was not saved.")
	}
	if err := rebaseSuggestions(ctx, q, by.Team, proposal.Interests{Sectors: sectors, Topics: topics, Audience: audience, Avoid: avoid}); err != nil {
		return err
	}
	return q.Audit(ctx, by, "set_interest_profile", uuid.Nil(), "")
}

func entries(field, label, lines string) ([]string, error) {
	list := []string{}
	for line := range strings.FieldsFuncSeq(lines, func(r rune) bool { return r == '\n' || r == '\r' }) {
		entry, err := typed.Text(field, label, line, maxEntryLength)
		if err != nil {
			return nil, err
		}
		if entry != "" && !slices.Contains(list, entry) {
			list = append(list, entry)
		}
		if len(list) > maxEntries {
			return nil, refusal.New(refusal.TooLong, field, "A list can have at most %d lines.", maxEntries)
		}
	}
	return list, nil
}
