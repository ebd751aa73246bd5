// Package accounts keeps the accounts that a team publishes to, and their credentials.
package accounts

import (
	"context"
	"errors"
	"strings"
	"uuid"

	"github.com/jackc/pgx/v5"
	"golang.org/x/text/language"

	"github.com/pendra/pendra/internal/account"
	"github.com/pendra/pendra/internal/platform"
	"github.com/pendra/pendra/internal/platform/catalogue"
	"github.com/pendra/pendra/internal/platform/feed"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/services/queue/delivery"
	"github.com/pendra/pendra/services/queue/store"
)

// Book is the way to accounts.
type Book struct {
	DB  *store.DB
	Env delivery.Env
	// SealKey and SealTo are queue-svc's own private and public keys.
	SealKey, SealTo []byte
	PanelURL        string
	// Changed tells the publishers that a post may have become due.
	Changed func(team uuid.UUID)
}

// New is what a person gives for a new account. Language may be empty, for English.
type New struct {
	Name, Platform, Language string
	DryRun                   bool
}

// Add makes an account. A Live one on a platform with credentials starts as NotConnected.
func (b *Book) Add(ctx context.Context, by store.Actor, given New) (added store.Account, err error) {
	err = b.DB.Change(ctx, func(q *store.Queries) error {
		added, err = add(ctx, q, by, given)
		return err
	})
	return added, err
}

// AddStarter gives a new team an account that publishes with no credentials.
func AddStarter(ctx context.Context, q *store.Queries, by store.Actor) error {
	_, err := add(ctx, q, by, New{Name: "feed", Platform: string(feed.Name)})
	return err
}

func add(ctx context.Context, q *store.Queries, by store.Actor, given New) (store.Account, error) {
	row := store.CreateAccountParams{TeamID: by.Team, Mode: account.Live, Connection: account.NotConnected}
	var err error
	if row.Name, err = spellName(given.Name); err != nil {
		return store.Account{}, err
	}
	if row.Platform, err = spellPlatform(given.Platform); err != nil {
		return store.Account{}, err
	}
	if row.Language, err = spellLanguage(given.Language); err != nil {
		return store.Account{}, err
	}
	if given.DryRun {
		row.Mode = account.DryRun
	}
	if row.Platform == string(feed.Name) {
		row.Connection = account.Active
	}
	added, err := q.CreateAccount(ctx, row)
	if err != nil {
		return store.Account{}, explainTakenName(err, row.Name)
	}
	return added, q.Audit(ctx, by, "add_account", added.ID, row.Name+", "+row.Platform+", "+row.Mode)
}

func spellPlatform(input string) (string, error) {
	name := strings.ToLower(strings.TrimSpace(input))
	if _, ok := catalogue.Lookup(platform.Name(name)); ok {
		return name, nil
	}
	var known []string
	for _, rules := range catalogue.All() {
		known = append(known, string(rules.Name))
	}
	return "", refusal.New(refusal.InvalidParameter, "platform", "%.40q is not a platform of this version. Choose one of: %s.", input, refusal.Listing(known))
}

func spellLanguage(input string) (string, error) {
	if input = strings.TrimSpace(input); input == "" {
		return "en", nil
	}
	tag, err := language.Parse(input)
	if err != nil || tag.IsRoot() || len(input) > 35 {
		return "", refusal.New(refusal.InvalidParameter, "language", "%.40q is not a language code. Use one such as en, tr or pt-BR.", input)
	}
	return tag.String(), nil
}

// List gives a team's accounts by name.
func (b *Book) List(ctx context.Context, team uuid.UUID) ([]store.Account, error) {
	return b.DB.ListAccounts(ctx, team)
}

// Get finds one of a team's accounts.
func (b *Book) Get(ctx context.Context, team, id uuid.UUID) (store.Account, error) {
	found, err := b.DB.GetAccount(ctx, store.GetAccountParams{TeamID: team, ID: id})
	return found, explainMissing(err)
}

func explainMissing(err error) error {
	if errors.Is(err, pgx.ErrNoRows) {
		return refusal.New(refusal.NotFound, "account", "There is no such account.")
	}
	return err
}
