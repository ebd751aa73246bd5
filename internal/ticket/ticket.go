// Package ticket carries a caller from the gateway to the services. A ticket is
// signed and short-lived, so that no service ever sees a credential.
package ticket

import (
	"crypto/ed25519"
	"encoding/base64"
	"errors"
	"slices"
	"time"
	"uuid"

	lru "github.com/hashicorp/golang-lru/v2"
	"google.golang.org/protobuf/proto"

	"github.com/pendra/pendra/internal/role"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
)

// Ticket is a checked ticket.
type Ticket struct {
	ID, Team, Member uuid.UUID
	Role             role.Role
	TimeZone         string
	Expires          time.Time
	// Signed is the form in which it is passed on.
	Signed string

	allAccounts bool
	accounts    []string
}

// Sees says whether the caller may use an account of its team.
func (t *Ticket) Sees(account uuid.UUID) bool {
	return t.allAccounts || slices.Contains(t.accounts, account.String())
}

// IsLimited says that the credential or a lock limits the caller to some accounts.
func (t *Ticket) IsLimited() bool { return !t.allAccounts }

// Sign gives a ticket's signed form.
func Sign(key ed25519.PrivateKey, claims *pendrav1.Ticket) (string, error) {
	body, err := proto.Marshal(claims)
	if err != nil {
		return "", err
	}
	return base64.RawURLEncoding.EncodeToString(append(ed25519.Sign(key, body), body...)), nil
}

// ErrInvalid covers a ticket that is missing, forged or expired.
var ErrInvalid = errors.New("the ticket is missing, forged or expired")

// Checker checks tickets. It remembers good signatures, which cost more to check than most calls do.
type Checker struct {
	key     ed25519.PublicKey
	checked *lru.Cache[string, *Ticket]
}

// NewChecker trusts the gateway whose public key is given.
func NewChecker(key ed25519.PublicKey) (*Checker, error) {
	if len(key) != ed25519.PublicKeySize {
		return nil, errors.New("this service's secrets lack the gateway's public key")
	}
	checked, err := lru.New[string, *Ticket](4096)
	return &Checker{key: key, checked: checked}, err
}

// Check returns the ticket if the gateway signed it and it has not expired.
func (c *Checker) Check(signed string) (*Ticket, error) {
	t, known := c.checked.Get(signed)
	if !known {
		if t = c.open(signed); t == nil {
			return nil, ErrInvalid
		}
		c.checked.Add(signed, t)
	}
	if time.Now().After(t.Expires) {
		return nil, ErrInvalid
	}
	return t, nil
}

func (c *Checker) open(signed string) *Ticket {
	raw, err := base64.RawURLEncoding.DecodeString(signed)
	if err != nil || len(raw) < ed25519.SignatureSize {
		return nil
	}
	signature, body := raw[:ed25519.SignatureSize], raw[ed25519.SignatureSize:]
	var claims pendrav1.Ticket
	if !ed25519.Verify(c.key, body, signature) || proto.Unmarshal(body, &claims) != nil {
		return nil
	}
	id, idErr := uuid.Parse(claims.GetId())
	team, teamErr := uuid.Parse(claims.GetTeamId())
	member, memberErr := uuid.Parse(claims.GetMemberId())
	if errors.Join(idErr, teamErr, memberErr) != nil {
		return nil
	}
	return &Ticket{
		ID: id, Team: team, Member: member, Role: claims.GetRole(), TimeZone: claims.GetTimeZone(),
		Expires: claims.GetExpiresAt().AsTime(), Signed: signed,
		allAccounts: claims.GetAllAccounts(), accounts: claims.GetAccountIds(),
	}
}
