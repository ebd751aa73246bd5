package grants

import (
	"context"
	"errors"
	"time"
	"uuid"

	"github.com/jackc/pgx/v5"
	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"

	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/role"
	"github.com/pendra/pendra/internal/token"
	"github.com/pendra/pendra/services/queue/keys"
	"github.com/pendra/pendra/services/queue/store"
)

// OnlyOwners refuses a reviewer, who cannot make a key either.
func OnlyOwners() error {
	return refusal.New(refusal.Forbidden, "", "Only an owner of the team can connect an app.")
}

// Allow grants one role, and gives the address that takes the code to the client. No accounts means all of them.
func (s *Server) Allow(ctx context.Context, by store.Actor, r Request, as role.Role, accounts []string) (back string, err error) {
	code := token.New()
	row := store.CreateGrantParams{
		MemberID: by.Member, Name: r.Name, Role: role.Name(as), ExpiresAt: time.Now().Add(codeLifetime),
		ClientID: r.clientID, RedirectUri: r.Redirect, Audience: s.Settings.MCPURL, CodeHash: token.Hash(code), Challenge: r.challenge,
	}
	if err := s.DB.Change(ctx, func(q *store.Queries) error { return create(ctx, q, by, row, accounts) }); err != nil {
		return "", err
	}
	return r.answer(&op.CodeResponseType{Code: code, State: r.state})
}

func create(ctx context.Context, q *store.Queries, by store.Actor, row store.CreateGrantParams, accounts []string) error {
	// Members and accounts are removed under the same lock.
	if err := q.LockTeam(ctx, by.Team); err != nil {
		return err
	}
	count, err := q.CountGrants(ctx, by.Team)
	if err != nil {
		return err
	}
	if count >= maxGrants {
		return refusal.New(refusal.LimitReached, "", "The team already has %d connected apps. Revoke one under Keys first.", count)
	}
	if row.AccountIds, _, err = keys.FindAccounts(ctx, q, by.Team, accounts); err != nil {
		return err
	}
	id, err := q.CreateGrant(ctx, row)
	if errors.Is(err, pgx.ErrNoRows) {
		return OnlyOwners()
	} else if err != nil {
		return err
	}
	_, destination := PlaceOf(row.RedirectUri)
	return q.Audit(ctx, by, "allow_app", id, row.Name+" ("+destination+"): "+row.Role)
}

// Refuse gives the address that tells the client so.
func (s *Server) Refuse(ctx context.Context, by store.Actor, r Request) (back string, err error) {
	_, destination := PlaceOf(r.Redirect)
	if err := s.DB.Audit(ctx, by, "refuse_app", uuid.Nil(), r.Name+" ("+destination+")"); err != nil {
		return "", err
	}
	denied := oidc.ErrAccessDenied()
	denied.State = r.state
	return r.answer(denied)
}
