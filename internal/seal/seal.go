// Package seal encrypts a secret to the one service that uses it (HPKE, RFC 9180).
package seal

import (
	"crypto/ecdh"
	"crypto/hpke"
	"crypto/rand"
	"errors"
	"fmt"
	"uuid"
)

// Purpose is what a sealed secret is for.
type Purpose string

// SearchKey is the purpose of a search provider's key.
const SearchKey Purpose = "search key"

// ProviderKey is the purpose of a model provider's key.
const ProviderKey Purpose = "provider key"

// AccountSecret is the purpose of one account's publishing credential.
func AccountSecret(account uuid.UUID) Purpose { return Purpose("account " + account.String()) }

// AccountForm is the purpose of what a person typed to connect one account.
func AccountForm(account uuid.UUID) Purpose { return Purpose("form of " + account.String()) }

// Binding ties a secret to its use. Whoever can change the row around a sealed
// secret still cannot have it used for another team or sent to another host.
type Binding struct {
	Team    uuid.UUID
	Purpose Purpose
	Host    string
}

func (b Binding) info() []byte {
	return fmt.Appendf(nil, "pendra seal 1\x00%s\x00%s\x00%s", b.Team, b.Purpose, b.Host)
}

// NewPrivateKey makes a service's key.
func NewPrivateKey() ([]byte, error) {
	key, err := ecdh.X25519().GenerateKey(rand.Reader)
	if err != nil {
		return nil, err
	}
	return key.Bytes(), nil
}

// PublicKey derives the key to which secrets are sealed.
func PublicKey(private []byte) ([]byte, error) {
	key, err := ecdh.X25519().NewPrivateKey(private)
	if err != nil {
		return nil, err
	}
	return key.PublicKey().Bytes(), nil
}

// Seal encrypts a secret to a service's public key.
func Seal(public []byte, to Binding, secret []byte) ([]byte, error) {
	key, err := hpke.DHKEM(ecdh.X25519()).NewPublicKey(public)
	if err != nil {
		return nil, fmt.Errorf("seal: %w", err)
	}
	return hpke.Seal(key, hpke.HKDFSHA256(), hpke.ChaCha20Poly1305(), to.info(), secret)
}

// ErrMismatch says that a secret was sealed to another key or another use.
var ErrMismatch = errors.New("the secret was sealed for another key, team, purpose or host")

// Open decrypts a secret that was sealed with the same binding.
func Open(private []byte, to Binding, sealed []byte) ([]byte, error) {
	key, err := hpke.DHKEM(ecdh.X25519()).NewPrivateKey(private)
	if err != nil {
		return nil, fmt.Errorf("unseal: %w", err)
	}
	secret, err := hpke.Open(key, hpke.HKDFSHA256(), hpke.ChaCha20Poly1305(), to.info(), sealed)
	if err != nil {
		return nil, ErrMismatch
	}
	return secret, nil
}
