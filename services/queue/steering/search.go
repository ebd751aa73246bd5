package steering

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"uuid"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/seal"
	"github.com/pendra/pendra/internal/weblink"
	"github.com/pendra/pendra/services/queue/store"
	"github.com/pendra/pendra/services/queue/typed"
)

// SearchProvider is a service that web_search can use.
type SearchProvider struct {
	Name, Title string
	// Address is empty where the person must give one.
	Address  string
	NeedsKey bool
}

// SearchProviders lists them.
var SearchProviders = []SearchProvider{
	{Name: "brave", Title: "Brave Search", Address: "https://api.search.brave.com", NeedsKey: true},
	{Name: "tavily", Title: "Tavily", Address: "https://api.tavily.com", NeedsKey: true},
	{Name: "searxng", Title: "SearXNG"},
}

// Search is a team's search setting. Provider is empty where there is none.
type Search struct {
	Provider string
	// Address is empty for the provider's own.
	Address string
	// Key is never read back. Left empty, it keeps the key stored for the same provider and address.
	Key string
}

// Version leaves out the key, which no form shows.
func (s Search) Version() typed.Version { return typed.VersionOf(s.Provider, s.Address) }

func findProvider(name string) (SearchProvider, bool) {
	if i := slices.IndexFunc(SearchProviders, func(p SearchProvider) bool { return p.Name == name }); i >= 0 {
		return SearchProviders[i], true
	}
	return SearchProvider{}, false
}

// Search gives a team's setting, without its key.
func (w *Wheel) Search(ctx context.Context, team uuid.UUID) (Search, error) {
	return savedSearch(ctx, w.db.Queries, team)
}

func savedSearch(ctx context.Context, q *store.Queries, team uuid.UUID) (Search, error) {
	row, err := q.GetSearchSettings(ctx, team)
	if errors.Is(err, pgx.ErrNoRows) {
		return Search{}, nil
	}
	if provider, _ := findProvider(row.Provider); row.BaseURL == provider.Address {
		row.BaseURL = ""
	}
	return Search{Provider: row.Provider, Address: row.BaseURL}, err
}

// SetSearch stores the setting, or removes it if Provider is empty.
func (w *Wheel) SetSearch(ctx context.Context, by store.Actor, over typed.Version, given Search) error {
	return w.db.Change(ctx, func(q *store.Queries) error {
		if err := q.LockTeam(ctx, by.Team); err != nil {
			return err
		}
		saved, err := savedSearch(ctx, q, by.Team)
		if err != nil {
			return err
		}
		if err := over.Check(saved.Version(), given.Version()); err != nil {
			return err
		}
		if given.Provider == "" {
			err = q.DeleteSearchSettings(ctx, by.Team)
		} else {
			err = w.putSearch(ctx, q, by.Team, given)
		}
		if err != nil {
			return err
		}
		return q.Audit(ctx, by, "set_search_provider", uuid.Nil(), given.Provider)
	})
}

func (w *Wheel) putSearch(ctx context.Context, q *store.Queries, team uuid.UUID, given Search) error {
	provider, ok := findProvider(given.Provider)
	if !ok {
		return refusal.New(refusal.InvalidParameter, "provider", "Choose a provider from the list.")
	}
	address, err := weblink.Typed(cmp.Or(strings.TrimSpace(given.Address), provider.Address))
	if err != nil {
		return refusal.New(refusal.InvalidParameter, "address", "%s needs its server's address: %v.", provider.Title, err)
	}
	// People paste the address of a page of results.
	address, _, _ = strings.Cut(address, "?")
	address = strings.TrimSuffix(strings.TrimRight(address, "/"), "/search")

	row := store.PutSearchSettingsParams{TeamID: team, Provider: provider.Name, BaseURL: address, SealedKey: []byte{}}
	switch key := strings.TrimSpace(given.Key); {
	case !provider.NeedsKey:
	case len(key) > 500 || strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }):
		return refusal.New(refusal.InvalidParameter, "key", "That is not an API key: it is too long, or has spaces or other characters that no key has.")
	case key != "":
		if row.SealedKey, err = seal.Seal(w.scoutKey, seal.Binding{Team: team, Purpose: seal.SearchKey, Host: address}, []byte(key)); err != nil {
			return err
		}
	default:
		stored, err := q.GetSearchSettings(ctx, team)
		if err != nil && !errors.Is(err, pgx.ErrNoRows) {
			return err
		}
		if stored.Provider != provider.Name || stored.BaseURL != address {
			return refusal.New(refusal.InvalidParameter, "key", "%s needs an API key.", provider.Title)
		}
		row.SealedKey = stored.SealedKey
	}
	return q.PutSearchSettings(ctx, row)
}
