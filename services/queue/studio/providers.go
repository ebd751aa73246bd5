package studio

import (
	"context"
	"errors"
	"slices"
	"strings"
	"uuid"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/database"
	"github.com/pendra/pendra/internal/outside"
	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/provider"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/seal"
	"github.com/pendra/pendra/internal/stage"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/queue/store"
	"github.com/pendra/pendra/services/queue/typed"
)

const (
	mostProviders = 20
	maxModelName  = 200
)

// Provider is one as a person types it. An empty Key keeps the one stored for the same address.
type Provider struct{ Name, Kind, URL, Key, Model string }

// ProviderVersion leaves out the key, which no form shows.
func ProviderVersion(p stage.Provider) typed.Version {
	return typed.VersionOf(p.Name, p.Kind, p.BaseURL, p.Model)
}

var errNoSuchProvider = refusal.New(refusal.NotFound, "", "There is no such provider. It may have been removed.")

// AddProvider gives the new one's id.
func (d *Desk) AddProvider(ctx context.Context, by store.Actor, given Provider) (uuid.UUID, error) {
	id := uuid.NewV7()
	return id, d.change(ctx, by.Team, func(q *store.Queries, saved Settings) error {
		if len(saved.Providers) >= mostProviders {
			return refusal.New(refusal.LimitReached, "", "A team can have %d providers. Remove one first.", mostProviders)
		}
		if err := q.OpenStudio(ctx, by.Team); err != nil {
			return err
		}
		return d.putProvider(ctx, q, by, "", stage.Provider{ID: id}, given)
	})
}

// SetProvider changes one.
func (d *Desk) SetProvider(ctx context.Context, by store.Actor, id uuid.UUID, over typed.Version, given Provider) error {
	return d.change(ctx, by.Team, func(q *store.Queries, saved Settings) error {
		stored, found := saved.FindProvider(id)
		if !found {
			return errNoSuchProvider
		}
		return d.putProvider(ctx, q, by, over, stored, given)
	})
}

func (d *Desk) putProvider(ctx context.Context, q *store.Queries, by store.Actor, over typed.Version, stored stage.Provider, given Provider) (err error) {
	row := store.PutProviderParams{ID: stored.ID, TeamID: by.Team, Kind: given.Kind}
	if row.BaseURL, err = provider.BaseURL(provider.Kind(given.Kind), given.URL); err != nil {
		return err
	}
	if strings.TrimSpace(given.Name) == "" {
		given.Name, _ = prose.Shorten(strings.Split(row.BaseURL, "/")[2], 60)
	}
	if row.Name, err = typed.Name("name", "The name", given.Name, 60); err != nil {
		return err
	}
	if row.Model, err = modelName(given.Model); err != nil {
		return err
	}
	wanted := stage.Provider{Name: row.Name, Kind: row.Kind, BaseURL: row.BaseURL, Model: row.Model}
	if err := over.Check(ProviderVersion(stored), ProviderVersion(wanted)); err != nil {
		return err
	}
	if row.SealedKey, err = d.sealKey(by.Team, stored, wanted, strings.TrimSpace(given.Key)); err != nil {
		return err
	}
	if err := q.PutProvider(ctx, row); database.Violates(err, "providers_name") {
		return refusal.New(refusal.Conflict, "name", "There is already a provider called %s. Give this one another name.", row.Name)
	} else if err != nil {
		return err
	}
	return q.Audit(ctx, by, "set_provider", uuid.Nil(), row.Name)
}

func modelName(input string) (string, error) {
	return typed.Text("model", "The model’s name", strings.Join(strings.Fields(input), " "), maxModelName)
}

// sealKey never lets a stored key follow a changed address.
func (d *Desk) sealKey(team uuid.UUID, stored, wanted stage.Provider, key string) ([]byte, error) {
	makers, _ := provider.BaseURL(provider.Kind(wanted.Kind), "") // The kind has been checked.
	switch {
	case key != "" && (len(key) > 2000 || !outside.IsToken(key)):
		return nil, refusal.New(refusal.InvalidParameter, "key", "That is not an API key: it is too long, or has spaces or other characters that no key has.")
	case key != "":
		return seal.Seal(d.SealTo, seal.Binding{Team: team, Purpose: seal.ProviderKey, Host: wanted.BaseURL}, []byte(key))
	case stored.BaseURL == wanted.BaseURL:
		return append([]byte{}, stored.SealedKey...), nil
	case len(stored.SealedKey) > 0:
		return nil, refusal.New(refusal.InvalidParameter, "key", "The stored key is not sent to another address. Enter the key again, or add a new provider.")
	case wanted.BaseURL == makers:
		return nil, refusal.New(refusal.InvalidParameter, "key", "%s needs an API key.", wanted.Name)
	default:
		return []byte{}, nil
	}
}

// TestProvider has studio-svc try it, and stores what came of that. It says whether the provider works.
func (d *Desk) TestProvider(ctx context.Context, team, id uuid.UUID) (bool, error) {
	providers, err := stage.Providers(ctx, d.DB.Conn(), team)
	if err != nil {
		return false, err
	}
	at := slices.IndexFunc(providers, func(p stage.Provider) bool { return p.ID == id })
	if at < 0 {
		return false, errNoSuchProvider
	}
	tried, err := d.Models.TestProvider(ctx, &pendrav1.TestProviderRequest{TeamId: team.String(), ProviderId: id.String()})
	if err != nil {
		return false, err
	}
	p := providers[at]
	result := store.RecordProviderTestParams{ID: id, BaseURL: p.BaseURL, SealedKey: p.SealedKey, Model: p.Model, Offered: tried.GetModels()}
	if tried.GetProblem() != "" {
		result.Problem = say.Received(tried.GetProblemPhrase(), tried.GetProblem())
	}
	return result.Problem.IsZero(), d.DB.RecordProviderTest(ctx, result)
}

// RemoveProvider deletes its key. Its stages fall back to the first one that is left, and with the last one the chain goes off.
func (d *Desk) RemoveProvider(ctx context.Context, by store.Actor, id uuid.UUID) error {
	return d.change(ctx, by.Team, func(q *store.Queries, saved Settings) error {
		name, err := q.DeleteProvider(ctx, store.DeleteProviderParams{TeamID: by.Team, ID: id})
		if errors.Is(err, pgx.ErrNoRows) {
			return errNoSuchProvider
		} else if err == nil && len(saved.Providers) == 1 {
			err = q.SetChainDue(ctx, store.SetChainDueParams{TeamID: by.Team})
		}
		if err != nil {
			return err
		}
		return q.Audit(ctx, by, "remove_provider", uuid.Nil(), name)
	})
}
