package delivery

import (
	"context"
	"encoding/json"
	"errors"
)

// Vault holds one account's Connection.Secret. It fails as SignedOut
// if the account is by now connected as someone other than identity.
type Vault interface {
	Load(ctx context.Context, identity string) ([]byte, error)
	// Renew replaces a secret that stopped working and returns the stored result.
	// Renewals of an account run one at a time, across replicas too; if the
	// secret is no longer stale when its turn comes, renew is not called.
	Renew(ctx context.Context, identity string, stale []byte, renew func(context.Context) ([]byte, error)) ([]byte, error)
}

// Held is a secret that is JSON of T, as it was read from a vault.
type Held[T any] struct {
	Value T

	vault    Vault
	identity string
	stored   []byte
}

// Hold reads a vault. Its errors are failures, and none is Unknown.
func Hold[T any](ctx context.Context, vault Vault, identity string) (*Held[T], error) {
	held := &Held[T]{vault: vault, identity: identity}
	return held, held.take(vault.Load(ctx, identity))
}

// Renew replaces Value with what renew makes of it, or with what another renewal has stored meanwhile.
func (h *Held[T]) Renew(ctx context.Context, renew func(ctx context.Context, stale T) (T, error)) error {
	return h.take(h.vault.Renew(ctx, h.identity, h.stored, func(ctx context.Context) ([]byte, error) {
		return Rewrite(h.stored, func(stale T) (T, error) { return renew(ctx, stale) })
	}))
}

func (h *Held[T]) take(secret []byte, err error) error {
	if _, explained := errors.AsType[*Failure](err); explained {
		return BeforeSend(err)
	} else if err != nil {
		failure := Fail(NotSent, "Pendra could not read or store this account's credentials.")
		failure.Cause = err
		return failure
	}
	h.stored = secret
	h.Value, err = Decode[T](secret)
	return err
}

// Decode reads a secret that is JSON of T.
func Decode[T any](secret []byte) (value T, err error) {
	if json.Unmarshal(secret, &value) != nil {
		return value, Fail(SignedOut, "The stored credentials cannot be read. Connect the account again.")
	}
	return value, nil
}

// Rewrite changes a secret that is JSON of T.
func Rewrite[T any](secret []byte, change func(T) (T, error)) ([]byte, error) {
	value, err := Decode[T](secret)
	if err == nil {
		value, err = change(value)
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(value)
}
