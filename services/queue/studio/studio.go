// Package studio is the person's side of the studio: its providers, stages and limits, the daily chain's
// clock, starting and cancelling runs, and the credential for each step. studio-svc does the work.
package studio

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"uuid"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/changes"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/stage"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/queue/store"
	"github.com/pendra/pendra/services/queue/typed"
)

// Desk keeps every team's studio.
type Desk struct {
	pendrav1.UnimplementedStageServiceServer
	DB       *store.DB
	Rulebook proposal.Rulebook
	// Models is studio-svc, and SealTo its public key.
	Models pendrav1.ModelServiceClient
	SealTo []byte
	Log    *slog.Logger
	// Steered tells studio-svc that a run was started or cancelled, and Changed the team's pages that the queue was.
	Steered func(run uuid.UUID)
	Changed func(team uuid.UUID)
	// Progress rings when any run has got further.
	Progress changes.Bell

	rescheduled changes.Bell
}

// Settings are a team's providers, stages, limits and chain, with today's use. The row is zero until it has had a provider.
type Settings struct {
	stage.Setup
	store.GetStudioRow
}

// Settings reads them.
func (d *Desk) Settings(ctx context.Context, team uuid.UUID) (Settings, error) {
	return settingsOf(ctx, d.DB.Queries, team)
}

func settingsOf(ctx context.Context, q *store.Queries, team uuid.UUID) (s Settings, err error) {
	if s.Setup, err = stage.Load(ctx, q.Conn(), team); err != nil {
		return s, err
	}
	if s.GetStudioRow, err = q.GetStudio(ctx, team); errors.Is(err, pgx.ErrNoRows) {
		err = nil
	}
	return s, err
}

// change gives do the settings, which nobody else changes until it has committed.
func (d *Desk) change(ctx context.Context, team uuid.UUID, do func(*store.Queries, Settings) error) error {
	return d.DB.Change(ctx, func(q *store.Queries) error {
		if err := q.LockTeam(ctx, team); err != nil {
			return err
		}
		saved, err := settingsOf(ctx, q, team)
		if err != nil {
			return err
		}
		return do(q, saved)
	})
}

// Limits are as a person types them.
type Limits struct{ StageTurns, RunMinutes, RunTokens, DayTurns, DayMinutes, DayTokens string }

// LimitsVersion stands for the saved limits.
func (s Settings) LimitsVersion() typed.Version {
	l := s.Studio
	return typed.VersionOf(l.StageTurns, l.RunMinutes, l.RunTokens, l.DayTurns, l.DayMinutes, l.DayTokens)
}

// SetLimits also holds for runs under way.
func (d *Desk) SetLimits(ctx context.Context, by store.Actor, over typed.Version, given Limits) error {
	var numbers numbers
	wanted := store.SetStudioLimitsParams{
		TeamID:     by.Team,
		StageTurns: numbers.keep(typed.Number("stageTurns", "The limit on turns", given.StageTurns, 1, 100)),
		RunMinutes: numbers.keep(typed.Number("runMinutes", "The limit on minutes", given.RunMinutes, 1, 720)),
		RunTokens:  numbers.keep(typed.Number("runTokens", "The limit on tokens", ungrouped(given.RunTokens), 1000, 1_000_000_000)),
		DayTurns:   numbers.keep(typed.Number("dayTurns", "The limit on turns", ungrouped(given.DayTurns), 1, 100_000)),
		DayMinutes: numbers.keep(typed.Number("dayMinutes", "The limit on minutes", ungrouped(given.DayMinutes), 1, 10_000)),
		DayTokens:  numbers.keep(typed.Number("dayTokens", "The limit on tokens", ungrouped(given.DayTokens), 1000, 1_000_000_000)),
	}
	if numbers.err != nil {
		return numbers.err
	}
	return d.change(ctx, by.Team, func(q *store.Queries, saved Settings) error {
		if len(saved.Providers) == 0 {
			return stage.ErrNoProvider
		}
		version := typed.VersionOf(wanted.StageTurns, wanted.RunMinutes, wanted.RunTokens, wanted.DayTurns, wanted.DayMinutes, wanted.DayTokens)
		if err := over.Check(saved.LimitsVersion(), version); err != nil {
			return err
		}
		if err := q.SetStudioLimits(ctx, wanted); err != nil {
			return err
		}
		return q.Audit(ctx, by, "set_studio_limits", uuid.Nil(), "")
	})
}

// numbers keeps the first refusal among a form's numbers.
type numbers struct{ err error }

func (n *numbers) keep(number int32, err error) int32 {
	if n.err == nil {
		n.err = err
	}
	return number
}

// ungrouped takes out the separators of 1,000,000, 1.000.000 or 1 000 000, and leaves 1.5 to be refused.
func ungrouped(number string) string {
	groups := strings.FieldsFunc(number, func(r rune) bool { return strings.ContainsRune(",. _'’\u00a0\u202f", r) })
	for _, group := range groups[min(1, len(groups)):] {
		if len(group) != 3 {
			return number
		}
	}
	return strings.Join(groups, "")
}
