package accounts

import (
	"bytes"
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/seal"
	"github.com/pendra/pendra/services/queue/delivery"
	"github.com/pendra/pendra/services/queue/store"
)

// vault keeps one account's credential sealed in the database.
type vault struct {
	book    *Book
	account store.Account
}

func (b *Book) vault(a store.Account) vault { return vault{b, a} }

func (v vault) binding(host string) seal.Binding {
	return seal.Binding{Team: v.account.TeamID, Purpose: seal.AccountSecret(v.account.ID), Host: host}
}

func (v vault) put(ctx context.Context, q *store.Queries, host string, secret []byte) error {
	sealed, err := seal.Seal(v.book.SealTo, v.binding(host), secret)
	if err != nil {
		return err
	}
	return q.PutAccountSecret(ctx, store.PutAccountSecretParams{AccountID: v.account.ID, TeamID: v.account.TeamID, Host: host, Sealed: sealed})
}

func (v vault) Load(ctx context.Context) ([]byte, error) {
	row, err := v.book.DB.GetAccountSecret(ctx, v.account.ID)
	var secret []byte
	if err == nil {
		secret, err = seal.Open(v.book.SealKey, v.binding(row.Host), row.Sealed)
	}
	if errors.Is(err, pgx.ErrNoRows) || errors.Is(err, seal.ErrMismatch) {
		return nil, &delivery.Failure{Outcome: delivery.SignedOut, Message: "The stored credentials cannot be read. Connect the account again."}
	}
	return secret, err
}

// Renew holds the secret's row for the whole renewal, which is what makes other replicas wait.
func (v vault) Renew(ctx context.Context, stale []byte, renew func() ([]byte, error)) (secret []byte, err error) {
	err = v.book.DB.Change(ctx, func(q *store.Queries) error {
		row, err := q.LockAccountSecret(ctx, v.account.ID)
		if err != nil {
			return err
		}
		if secret, err = seal.Open(v.book.SealKey, v.binding(row.Host), row.Sealed); err != nil || !bytes.Equal(secret, stale) {
			return err
		}
		if secret, err = renew(); err != nil {
			return err
		}
		return v.put(ctx, q, row.Host, secret)
	})
	return secret, err
}
