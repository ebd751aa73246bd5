package stage

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"uuid"

	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/role"
	"github.com/pendra/pendra/internal/stage/store"
)

// Provider is a team's model provider.
type Provider = store.Provider

// Setup is a team's providers and stages.
type Setup struct {
	Providers []Provider
	// Stages are in the order in which they run.
	Stages []Stage
}

// Providers lists a team's, the usual one first.
func Providers(ctx context.Context, db store.DBTX, team uuid.UUID) ([]Provider, error) {
	return store.New(db).ListProviders(ctx, team)
}

// Load lays a team's changes over the stages that ship.
func Load(ctx context.Context, db store.DBTX, team uuid.UUID) (Setup, error) {
	q := store.New(db)
	providers, providersErr := q.ListProviders(ctx, team)
	rows, stagesErr := q.ListStages(ctx, team)
	instructions, instructionsErr := q.ListAccountInstructions(ctx, team)
	return Setup{providers, merge(rows, instructions)}, errors.Join(providersErr, stagesErr, instructionsErr)
}

func merge(rows []store.Stage, instructions []store.AccountInstruction) (stages []Stage) {
	addOwn := func(after string) {
		for _, row := range rows {
			if r, _ := role.Parse(row.Role); row.Follows == after && DefaultInstruction(row.Name) == "" {
				stages = append(stages, Stage{Name: row.Name, Role: r, Gives: row.Gives, Own: true, Follows: after})
			}
		}
	}
	addOwn("")
	for _, s := range shipped {
		stages = append(stages, s)
		addOwn(s.Name)
	}
	for i := range stages {
		s := &stages[i]
		s.Instruction, s.Accounts = DefaultInstruction(s.Name), map[uuid.UUID]string{}
		if at := slices.IndexFunc(rows, func(row store.Stage) bool { return row.Name == s.Name }); at >= 0 {
			s.Optional, s.Model, s.Instruction = rows[at].Optional, rows[at].Model, cmp.Or(rows[at].Instruction, s.Instruction)
			s.Provider = *cmp.Or(rows[at].ProviderID, &uuid.UUID{})
		}
		for _, own := range instructions {
			if own.Stage == s.Name {
				s.Accounts[own.AccountID] = own.Instruction
			}
		}
	}
	// A stage that reads the internet comes before all that read the account, so it can send out nothing that they saw.
	rank := func(s Stage) int {
		switch {
		case s.Chain:
			return 2
		case s.ReadsInternet():
			return 0
		default:
			return 1
		}
	}
	slices.SortStableFunc(stages, func(a, b Stage) int { return rank(a) - rank(b) })
	return stages
}

// Find gives the stage with a name, in any letter case.
func (s Setup) Find(name string) (Stage, bool) {
	if at := slices.IndexFunc(s.Stages, func(found Stage) bool { return strings.EqualFold(found.Name, name) }); at >= 0 {
		return s.Stages[at], true
	}
	return Stage{}, false
}

// Drafting lists the stages of a draft.
func (s Setup) Drafting() []Stage {
	return slices.DeleteFunc(slices.Clone(s.Stages), func(found Stage) bool { return found.Chain })
}

// FindProvider gives the provider with an id.
func (s Setup) FindProvider(id uuid.UUID) (Provider, bool) {
	if at := slices.IndexFunc(s.Providers, func(p Provider) bool { return p.ID == id }); at >= 0 {
		return s.Providers[at], true
	}
	return Provider{}, false
}

// ErrNoProvider refuses what needs a provider.
var ErrNoProvider = refusal.New(refusal.NotConfigured, "", "No model provider is set up. An owner can add one in the panel, under Studio.")

// ModelOf gives the provider and the model that a stage uses.
func (s Setup) ModelOf(of Stage) (Provider, string, error) {
	if len(s.Providers) == 0 {
		return Provider{}, "", ErrNoProvider
	}
	provider, chosen := s.FindProvider(of.Provider)
	if !chosen {
		provider = s.Providers[0]
	}
	model := cmp.Or(of.Model, provider.Model)
	if model == "" {
		return provider, "", refusal.New(refusal.NotConfigured, "", "The provider %s has no model yet. An owner can name one in the panel, under Studio.", provider.Name)
	}
	return provider, model, nil
}
