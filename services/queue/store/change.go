// Package store is queue-svc's SQL.
package store

import (
	"context"
	"uuid"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// DB runs queries alone or in a transaction.
type DB struct {
	*Queries
	pool *pgxpool.Pool
}

// NewDB wraps a pool.
func NewDB(pool *pgxpool.Pool) *DB { return &DB{Queries: New(pool), pool: pool} }

// Conn is the pool or the transaction, for the SQL that services share.
func (q *Queries) Conn() DBTX { return q.db }

// Change commits all that change does, or nothing.
func (db *DB) Change(ctx context.Context, change func(q *Queries) error) error {
	return pgx.BeginFunc(ctx, db.pool, func(tx pgx.Tx) error { return change(db.WithTx(tx)) })
}

// Via is the interface through which a change came.
type Via string

// The interfaces.
const (
	ViaPanel    Via = "panel"
	ViaTelegram Via = "telegram"
	ViaCLI      Via = "cli"
	ViaPendra   Via = "pendra"
)

// Actor is who makes a change. Member is zero when Pendra acts by itself.
type Actor struct {
	Team, Member uuid.UUID
	Via          Via
}

// Audit records a change, and belongs in the same transaction. Subject may be zero.
func (q *Queries) Audit(ctx context.Context, by Actor, action string, subject uuid.UUID, detail string) error {
	return q.AppendAudit(ctx, AppendAuditParams{
		TeamID: by.Team, Via: string(by.Via), MemberID: orNull(by.Member), Action: action, Outcome: "ok",
		SubjectID: orNull(subject), Detail: detail,
	})
}

func orNull(id uuid.UUID) *uuid.UUID {
	if id == uuid.Nil() {
		return nil
	}
	return &id
}
