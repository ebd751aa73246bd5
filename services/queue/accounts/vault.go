package accounts

import (
	"bytes"
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/seal"
	"github.com/pendra/pendra/services/queue/delivery"
	"github.com/pendra/pendra/services/queue/delivery/wire"
	"github.com/pendra/pendra/services/queue/store"
)

const (
	renewTimeout = 20 * time.Second
	// renewLease is how long others wait for a replica that stopped in the middle of a renewal.
	renewLease = renewTimeout + 10*time.Second
)

// vault keeps one account's credential sealed in the database.
type vault struct {
	book    *Book
	account store.Account
}

func (v vault) binding(host string) seal.Binding {
	return seal.Binding{Team: v.account.TeamID, Purpose: seal.AccountSecret(v.account.ID), Host: host}
}

// lifetime gives a secret's dates as they are stored.
func (v vault) lifetime(secret []byte) (renewAt, expiresAt *time.Time) {
	read := platforms[v.account.Platform].Lifetime
	if read == nil {
		return nil, nil
	}
	orNever := func(t time.Time) *time.Time {
		if t.IsZero() {
			return nil
		}
		return &t
	}
	dates := read(secret)
	return orNever(dates.RenewAt), orNever(dates.ExpiresAt)
}

func (v vault) open(ctx context.Context, identity string) (row store.AccountSecret, secret []byte, err error) {
	if row, err = v.book.DB.GetAccountSecret(ctx, v.account.ID); err == nil {
		secret, err = seal.Open(v.book.SealKey, v.binding(row.Host), row.Sealed)
	}
	switch {
	case errors.Is(err, pgx.ErrNoRows), errors.Is(err, seal.ErrMismatch):
		return row, nil, delivery.Fail(delivery.SignedOut, "The stored credentials cannot be read. Connect the account again.")
	case err == nil && row.Identity != identity:
		return row, nil, delivery.Fail(delivery.SignedOut, "The account is now connected as someone other than this was approved for.")
	}
	return row, secret, err
}

func (v vault) Load(ctx context.Context, identity string) ([]byte, error) {
	_, secret, err := v.open(ctx, identity)
	return secret, err
}

// Renew takes a lease on the secret's row, and not a lock, so that a slow platform holds no database connection.
func (v vault) Renew(ctx context.Context, identity string, stale []byte, renew func(context.Context) ([]byte, error)) ([]byte, error) {
	for {
		row, secret, err := v.open(ctx, identity)
		if err != nil || !bytes.Equal(secret, stale) {
			return secret, err
		}
		leased, err := v.book.DB.BeginRenewal(ctx, store.BeginRenewalParams{AccountID: v.account.ID, Stale: row.Sealed, LeaseSeconds: renewLease.Seconds()})
		switch {
		case err != nil:
			return nil, err
		case leased > 0:
			// A refresh token may be good for one use, so its successor is stored even if the caller has gone.
			if err := v.replace(context.WithoutCancel(ctx), row, renew); err != nil {
				return nil, err
			}
			return v.Load(ctx, identity)
		}
		switch moved, err := v.book.DB.HasMoved(ctx); {
		case err != nil:
			return nil, err
		case moved:
			// The refresh token is now the new instance's to spend.
			return nil, delivery.Fail(delivery.NotSent, "This Pendra has moved.")
		case !wire.Pause(ctx, 100*time.Millisecond):
			return nil, delivery.Fail(delivery.NotSent, "The account's credentials are still being renewed.")
		}
	}
}

func (v vault) replace(ctx context.Context, row store.AccountSecret, renew func(context.Context) ([]byte, error)) error {
	call, cancel := context.WithTimeout(ctx, renewTimeout)
	defer cancel()
	renewed, err := renew(call)
	if err != nil {
		_ = v.book.DB.AbandonRenewal(ctx, store.AbandonRenewalParams{AccountID: row.AccountID, Stale: row.Sealed}) // Or the lease runs out.
		return err
	}
	finished := store.FinishRenewalParams{AccountID: row.AccountID, Stale: row.Sealed}
	if finished.Sealed, err = seal.Seal(v.book.SealTo, v.binding(row.Host), renewed); err != nil {
		return err
	}
	finished.RenewAt, finished.ExpiresAt = v.lifetime(renewed)
	return store.Insist(ctx, 2*time.Minute, func() error { return v.book.DB.FinishRenewal(ctx, finished) })
}
