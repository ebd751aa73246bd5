// Package token makes the random secrets that people and agents present: keys,
// sign-in cookies and one-time links. Only their hashes are stored.
package token

import (
	"crypto/rand"
	"crypto/sha256"
	"strings"
)

// KeyPrefix begins every MCP key, so that one is recognised where it leaks.
const KeyPrefix = "pendra_"

// New returns a secret of at least 128 random bits.
func New() string { return strings.ToLower(rand.Text()) }

// Hash is what is stored of a secret. A fast hash is enough for one that cannot be guessed.
func Hash(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}
