package accounts

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/account"
	blueskyrules "github.com/pendra/pendra/internal/platform/bluesky"
	feedrules "github.com/pendra/pendra/internal/platform/feed"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/services/queue/delivery"
	"github.com/pendra/pendra/services/queue/delivery/bluesky"
	"github.com/pendra/pendra/services/queue/delivery/feed"
	"github.com/pendra/pendra/services/queue/store"
)

const connectTimeout = 30 * time.Second

var clients = map[string]func(*Book, store.Account) delivery.Client{
	string(feedrules.Name):    func(b *Book, a store.Account) delivery.Client { return feed.New(b.PanelURL, a.ID) },
	string(blueskyrules.Name): func(b *Book, a store.Account) delivery.Client { return bluesky.New(b.HTTP, b.vault(a)) },
}

// CanPublish says whether this version publishes to a platform. The others work in DryRun.
func CanPublish(platform string) bool { return clients[platform] != nil }

// Client gives the client that publishes to an account; nil unless CanPublish.
func (b *Book) Client(a store.Account) delivery.Client {
	if !CanPublish(a.Platform) {
		return nil
	}
	return clients[a.Platform](b, a)
}

// Server is where an account signed in; empty if it never has.
func (b *Book) Server(ctx context.Context, a store.Account) (string, error) {
	row, err := b.DB.GetAccountSecret(ctx, a.ID)
	if errors.Is(err, pgx.ErrNoRows) {
		return "", nil
	}
	return row.Host, err
}

// ConnectBluesky checks an app password with the server and stores it sealed. An empty
// server is the one that the account was connected to, or else Bluesky's own.
func (b *Book) ConnectBluesky(ctx context.Context, by store.Actor, id uuid.UUID, server, handle, appPassword string) error {
	found, err := b.Get(ctx, by.Team, id)
	if err != nil {
		return err
	}
	if found.Platform != string(blueskyrules.Name) {
		return refusal.New(refusal.Unsupported, "", "%s is not a Bluesky account.", found.Name)
	}
	// A password for one's own server must not go to another because a field was left blank.
	if strings.TrimSpace(server) == "" {
		if server, err = b.Server(ctx, found); err != nil {
			return err
		}
	}
	checking, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	connection, err := bluesky.Connect(checking, b.HTTP, server, handle, appPassword)
	if failure, ok := errors.AsType[*delivery.Failure](err); ok {
		return refusal.New(refusal.UpstreamFailed, "", "%s", failure.Message)
	} else if err != nil {
		return err
	}
	return b.change(ctx, by, id, "connect_account", connection.Handle, func(q *store.Queries, a *store.Account) error {
		a.Connection, a.Identity, a.Handle = account.Active, connection.Identity, connection.Handle
		return b.vault(*a).put(ctx, q, connection.Host, connection.Secret)
	})
}
