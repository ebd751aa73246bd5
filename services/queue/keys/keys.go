// Package keys issues the keys with which agents connect. Only a key's hash is stored.
package keys

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"uuid"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/role"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/token"
	"github.com/pendra/pendra/services/queue/store"
	"github.com/pendra/pendra/services/queue/typed"
)

// maxAccounts keeps a ticket small.
const maxAccounts = 100

// Ring is the way to keys.
type Ring struct{ db *store.DB }

// NewRing wraps the database.
func NewRing(db *store.DB) *Ring { return &Ring{db} }

// Key describes a key, or an OAuth grant.
type Key struct {
	ID    uuid.UUID
	Name  string
	Roles []role.Role
	// Accounts are short names; empty for every account, present and future.
	Accounts  []string
	CreatedAt time.Time
	LastUsed  *time.Time
	// Holder is the member with whom it ends.
	Holder string
	// Redirect is where a grant was sent; empty for a key.
	Redirect string
	// Secret is set only on a key that was just issued.
	Secret string
}

// Request asks for a key.
type Request struct {
	Name string
	// Roles is every role but Scout if empty.
	Roles []role.Role
	// Accounts are names or ids; empty for every account.
	Accounts []string
	// Lifetime is zero for a key that lasts until it is revoked.
	Lifetime time.Duration
	// Demo says that it is the demo's, and no step of the person's.
	Demo bool
}

// Pair asks for a person's two usual keys: one for Scout alone, one for the other roles.
func Pair(name string) []Request {
	return []Request{{Name: name + " (Scout)", Roles: []role.Role{role.Scout}}, {Name: name}}
}

// Issue makes all the keys for the actor, or none.
func (r *Ring) Issue(ctx context.Context, by store.Actor, requests ...Request) ([]Key, error) {
	issued := make([]Key, len(requests))
	err := r.db.Change(ctx, func(q *store.Queries) (err error) {
		// Members and accounts are removed under the same lock.
		err = q.LockTeam(ctx, by.Team)
		for i := 0; i < len(requests) && err == nil; i++ {
			issued[i], err = issue(ctx, q, by, requests[i])
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return issued, nil
}

func issue(ctx context.Context, q *store.Queries, by store.Actor, request Request) (Key, error) {
	name, err := typed.Name("name", say.Later("The key's name"), request.Name, 100)
	if err != nil {
		return Key{}, err
	}
	key := Key{Name: name, Roles: role.AllButScout(), Secret: token.KeyPrefix + token.New()}
	if len(request.Roles) > 0 {
		key.Roles = slices.Compact(slices.Sorted(slices.Values(request.Roles)))
	}
	row := store.CreateKeyParams{MemberID: by.Member, Name: name, SecretHash: token.Hash(key.Secret), Roles: role.Names(key.Roles), Demo: request.Demo}
	if slices.Contains(row.Roles, "") {
		return Key{}, refusal.New(refusal.InvalidParameter, "role", "The roles are: %s.", refusal.Listing(role.Names(role.All())))
	}
	if row.AccountIds, key.Accounts, err = FindAccounts(ctx, q, by.Team, request.Accounts); err != nil {
		return Key{}, err
	}
	if request.Lifetime > 0 {
		row.ExpiresAt = new(time.Now().Add(request.Lifetime))
	}
	created, err := q.CreateKey(ctx, row)
	if errors.Is(err, pgx.ErrNoRows) {
		return Key{}, refusal.New(refusal.Forbidden, "", "You are no longer a member of the team.")
	} else if err != nil {
		return Key{}, err
	}
	key.ID, key.CreatedAt = created.ID, created.CreatedAt
	return key, q.Audit(ctx, by, "create_key", key.ID, name+": "+strings.Join(row.Roles, ", "))
}

// FindAccounts resolves the names or ids of a credential's accounts. None gives nil, which stands for all.
func FindAccounts(ctx context.Context, q *store.Queries, team uuid.UUID, wanted []string) (ids []uuid.UUID, names []string, err error) {
	if len(wanted) > maxAccounts {
		return nil, nil, refusal.New(refusal.LimitReached, "account", "A key lists at most %d accounts. List none to allow them all.", maxAccounts)
	}
	all, err := q.ListAccounts(ctx, team)
	if err != nil {
		return nil, nil, err
	}
	for _, name := range wanted {
		spelled := strings.ToLower(strings.TrimSpace(name))
		i := slices.IndexFunc(all, func(a store.Account) bool { return a.Name == spelled || a.ID.String() == spelled })
		if i < 0 {
			return nil, nil, refusal.New(refusal.NotFound, "account", "There is no account %.64q. The accounts are: %s.", name, refusal.Listing(namesOf(all, nil)))
		}
		ids = append(ids, all[i].ID)
	}
	if len(ids) > 0 {
		names = namesOf(all, ids)
	}
	return ids, names, nil
}

// namesOf names the accounts among ids, or all of them if ids is nil.
func namesOf(all []store.Account, ids []uuid.UUID) (names []string) {
	for _, a := range all {
		if ids == nil || slices.Contains(ids, a.ID) {
			names = append(names, a.Name)
		}
	}
	return names
}

// List gives the team's keys and grants that work, newest first.
func (r *Ring) List(ctx context.Context, team uuid.UUID) ([]Key, error) {
	all, err := r.db.ListAccounts(ctx, team)
	if err != nil {
		return nil, err
	}
	rows, err := r.db.ListKeys(ctx, team)
	listed := make([]Key, len(rows))
	for i, row := range rows {
		listed[i] = Key{ID: row.ID, Name: row.Name, CreatedAt: row.CreatedAt, LastUsed: row.LastUsedAt, Holder: row.Holder, Redirect: row.Redirect}
		for _, name := range row.Roles {
			held, _ := role.Parse(name)
			listed[i].Roles = append(listed[i].Roles, held)
		}
		if row.AccountIds != nil {
			listed[i].Accounts = namesOf(all, row.AccountIds)
		}
	}
	return listed, err
}

// Revoke ends a key or a grant. Writes stop at once, and reads within a second.
func (r *Ring) Revoke(ctx context.Context, by store.Actor, id uuid.UUID) error {
	return r.db.Change(ctx, func(q *store.Queries) error {
		revoked, err := q.RevokeKey(ctx, store.RevokeKeyParams{TeamID: by.Team, ID: id})
		if errors.Is(err, pgx.ErrNoRows) {
			return refusal.New(refusal.NotFound, "key", "There is no such key.")
		} else if err != nil {
			return err
		}
		if revoked.Kind == "oauth" {
			return q.Audit(ctx, by, "revoke_app", id, revoked.Name)
		}
		return q.Audit(ctx, by, "revoke_key", id, revoked.Name)
	})
}
