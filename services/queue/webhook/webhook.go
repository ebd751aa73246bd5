// Package webhook sends a team's alarms to an address that an owner chose, signed as Standard Webhooks specifies.
package webhook

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"log/slog"
	"net/http"
	"time"
	"uuid"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/changes"
	"github.com/pendra/pendra/internal/netguard"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/seal"
	"github.com/pendra/pendra/internal/weblink"
	"github.com/pendra/pendra/services/queue/store"
)

// Hooks is the way to the teams' webhooks.
type Hooks struct {
	DB *store.DB
	// HTTP comes from Client.
	HTTP *http.Client
	// SealKey and SealTo are queue-svc's own private and public keys.
	SealKey, SealTo []byte
	PanelURL        string
	Log             *slog.Logger
	// Changes rings for a change to the queue, and Setup for a new webhook.
	Changes, Setup *changes.Bell
}

// Client goes through the address guard. The platforms' relay is neither used nor allowed.
func Client(allowHosts []string) (*http.Client, error) {
	guard, err := netguard.New(allowHosts)
	if err != nil {
		return nil, err
	}
	transport := guard.Transport()
	transport.DisableKeepAlives = true // Events are rare.
	return &http.Client{Transport: transport, Timeout: tryTimeout}, nil
}

// Hook is a team's webhook, without its secret. URL is empty if there is none.
type Hook struct {
	URL string
	// TriedAt is nil before the first try, and Problem is why the last one failed.
	TriedAt *time.Time
	Problem say.Phrase
}

// Get gives a team's webhook.
func (h *Hooks) Get(ctx context.Context, team uuid.UUID) (Hook, error) {
	row, err := h.DB.GetWebhook(ctx, team)
	if errors.Is(err, pgx.ErrNoRows) {
		return Hook{}, nil
	}
	return Hook{row.URL, row.TriedAt, say.Stored(row.Problem)}, err
}

// Set stores the address with a new secret, which it gives this once.
func (h *Hooks) Set(ctx context.Context, by store.Actor, typed string) (secret string, err error) {
	address, err := weblink.Typed(typed)
	if err != nil {
		return "", refusal.New(refusal.InvalidParameter, "url", "The webhook’s address cannot be used: %v.", err)
	}
	key := make([]byte, 32)
	rand.Read(key)
	secret = "whsec_" + base64.StdEncoding.EncodeToString(key)
	sealed, err := seal.Seal(h.SealTo, binding(by.Team, address), []byte(secret))
	if err != nil {
		return "", err
	}
	defer h.Setup.Ring()
	return secret, h.DB.Change(ctx, func(q *store.Queries) error {
		if err := q.PutWebhook(ctx, store.PutWebhookParams{TeamID: by.Team, URL: address, SealedSecret: sealed}); err != nil {
			return err
		}
		// The host alone, since a receiver's path is often its secret.
		return q.Audit(ctx, by, "set_webhook", uuid.Nil(), weblink.Host(address))
	})
}

// Remove deletes the webhook, and the events that it has not taken.
func (h *Hooks) Remove(ctx context.Context, by store.Actor) error {
	return h.DB.Change(ctx, func(q *store.Queries) error {
		address, err := q.DeleteWebhook(ctx, by.Team)
		if errors.Is(err, pgx.ErrNoRows) {
			return nil
		} else if err != nil {
			return err
		}
		return q.Audit(ctx, by, "remove_webhook", uuid.Nil(), weblink.Host(address))
	})
}

// Test sends one event now, and does not retry it.
func (h *Hooks) Test(ctx context.Context, by store.Actor) error {
	hook, err := h.DB.GetWebhook(ctx, by.Team)
	if errors.Is(err, pgx.ErrNoRows) {
		return refusal.New(refusal.NotConfigured, "", "There is no webhook to test. Save its address first.")
	} else if err != nil {
		return err
	}
	if err := h.DB.Audit(ctx, by, "test_webhook", uuid.Nil(), weblink.Host(hook.URL)); err != nil {
		return err
	}
	body, err := h.testEvent(by.Team)
	if err != nil {
		return err
	}
	result, err := h.try(ctx, hook, uuid.New(), body)
	if err == nil && !result.problem.IsZero() {
		return refusal.New(refusal.UpstreamFailed, "", "The test event was not taken. %s", result.problem)
	}
	return err
}

func binding(team uuid.UUID, address string) seal.Binding {
	return seal.Binding{Team: team, Purpose: seal.WebhookSecret, Host: address}
}
