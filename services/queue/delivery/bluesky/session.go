package bluesky

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/pendra/pendra/services/queue/delivery"
)

// session is what the vault holds. Stored secrets depend on the field names.
type session struct {
	// Server takes the password; PDS takes everything else.
	Server       string `json:"server"`
	PDS          string `json:"pds"`
	DID          string `json:"did"`
	AppPassword  string `json:"appPassword"`
	AccessToken  string `json:"accessToken"`
	RefreshToken string `json:"refreshToken"`

	// stored is the secret that this was read from, by which the vault tells whether it is stale.
	stored []byte
}

// loadSession fails unless the vault holds a session of the account did.
func (c *client) loadSession(ctx context.Context, did string) (session, error) {
	secret, err := c.vault.Load(ctx)
	if err != nil {
		return session{}, vaultFailure(err)
	}
	return decodeSession(secret, did)
}

func (c *client) renewSession(ctx context.Context, stale session) (session, error) {
	secret, err := c.vault.Renew(ctx, stale.stored, func() ([]byte, error) {
		renewed, err := c.refreshOrLogIn(ctx, stale)
		if err != nil {
			return nil, err
		}
		return json.Marshal(renewed)
	})
	if err != nil {
		return session{}, vaultFailure(err)
	}
	// The person may have connected another account in the meantime.
	return decodeSession(secret, stale.DID)
}

// refreshOrLogIn prefers the refresh token, since logins are tightly rationed.
func (c *client) refreshOrLogIn(ctx context.Context, stale session) (session, error) {
	var granted grant
	failed := c.xrpc.do(ctx, call{
		server: stale.PDS, method: "com.atproto.server.refreshSession", bearer: stale.RefreshToken,
	}, &granted)
	if failed != nil {
		if failed.status == http.StatusTooManyRequests || failed.accountClosed() {
			return session{}, failed.beforeSend()
		}
		// By DID, as the handle may have changed hands since.
		if granted, failed = c.xrpc.logIn(ctx, stale.Server, stale.DID, stale.AppPassword); failed != nil {
			return session{}, failed.ofLogin()
		}
	}
	return stale.with(granted)
}

// with returns the session after a login or a refresh. What the grant leaves out is kept.
func (s session) with(granted grant) (session, error) {
	switch {
	case granted.DID == "" || granted.AccessToken == "":
		return session{}, failure(delivery.NotSent, "The server %s answered without a Bluesky session.", s.Server)
	case s.DID != "" && s.DID != granted.DID.String():
		return session{}, failure(delivery.SignedOut, "Bluesky signed in to another account than the one connected. Connect it again.")
	case granted.Active != nil && !*granted.Active:
		return session{}, failure(delivery.SignedOut, "The Bluesky account is not active. Restore it on Bluesky, then connect it again.")
	}
	pds, err := granted.pds(s.Server)
	if err != nil {
		return session{}, err
	}
	s.DID, s.PDS = granted.DID.String(), cmp.Or(pds, s.PDS, s.Server)
	s.AccessToken, s.RefreshToken = granted.AccessToken, cmp.Or(granted.RefreshToken, s.RefreshToken)
	return s, nil
}

func decodeSession(secret []byte, did string) (session, error) {
	s := session{stored: secret}
	if err := json.Unmarshal(secret, &s); err != nil || s.DID == "" {
		return session{}, failure(delivery.SignedOut, "The stored Bluesky sign-in cannot be read. Connect the account again.")
	}
	if s.DID != did {
		return session{}, failure(delivery.Refused, "This post was approved for another Bluesky account than the one now connected.")
	}
	return s, nil
}

// vaultFailure says that nothing was sent, and keeps the cause for the log.
func vaultFailure(err error) error {
	if known, ok := errors.AsType[*delivery.Failure](err); ok {
		return known
	}
	return fmt.Errorf("%w (%w)", failure(delivery.NotSent, "Pendra could not read or store this account's Bluesky sign-in."), err)
}
