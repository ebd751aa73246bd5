// Package database connects a service to PostgreSQL under its own role.
package database

import (
	"context"
	"errors"
	"io"
	"maps"
	"net"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/pendra/pendra/internal/refusal"
)

// planning has each statement planned once for a connection, since planning a list costs more than running it.
// That plan serves teams of every size and outlasts a table's growth, so it keeps to the indexes.
var planning = map[string]string{"plan_cache_mode": "force_generic_plan", "enable_seqscan": "off", "random_page_cost": "1.1", "jit": "off"}

// Open makes a small pool that connects when first used and drains when idle.
func Open(ctx context.Context, url string) (*pgxpool.Pool, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, err
	}
	config.MaxConns = 8
	config.MaxConnIdleTime = 10 * time.Second
	config.HealthCheckPeriod = 2 * time.Second
	config.PingTimeout, config.ConnConfig.DialFunc = 3*time.Second, watchful.DialContext
	config.ConnConfig.ConnectTimeout = 5 * time.Second
	maps.Copy(config.ConnConfig.RuntimeParams, planning)
	return pgxpool.NewWithConfig(ctx, config)
}

const (
	// refusedState is the SQLSTATE that the schema's refuse function raises.
	refusedState  = "PD001"
	diskFullState = "53100"
)

func away() *refusal.Error {
	return refusal.New(refusal.Unavailable, "", "Pendra's database is not answering. What was saved before is safe. Try again in a moment; a repeated write is not applied twice.")
}

// Explain is refusal.From for code that uses the database: it passes on the write
// functions' refusals, and calls an outage retryable.
func Explain(err error) *refusal.Error {
	if _, unreachable := errors.AsType[*pgconn.ConnectError](err); unreachable {
		return away()
	}
	if failed, ok := errors.AsType[*pgconn.PgError](err); ok {
		switch {
		case failed.Code == refusedState:
			return refusal.New(refusal.Named(failed.Detail), failed.ColumnName, "%s", failed.Message)
		case failed.Code == diskFullState:
			return refusal.New(refusal.Unavailable, "", "The disk of Pendra's database is full. What was saved before is safe. Whoever runs Pendra must make room; then try again.")
		case isPassing(failed.Code):
			return away()
		}
	}
	if _, broken := errors.AsType[*net.OpError](err); broken || errors.Is(err, io.ErrUnexpectedEOF) || pgconn.SafeToRetry(err) {
		return away()
	}
	return refusal.From(err)
}

// isPassing covers lost connections, deadlocks, a lack of resources and shutdowns.
func isPassing(state string) bool {
	for _, class := range []string{"08", "40", "53", "57"} {
		if strings.HasPrefix(state, class) {
			return true
		}
	}
	return false
}

// Outranking is a query that gives a row if the role has rights beyond its grants.
const Outranking = `SELECT FROM pg_roles r WHERE rolname = current_user
	AND (rolsuper OR rolcreaterole OR rolcreatedb OR rolreplication OR rolbypassrls OR EXISTS (SELECT FROM pg_auth_members WHERE member = r.oid))`

// Violates says whether err broke the named unique constraint.
func Violates(err error, constraint string) bool {
	failed, ok := errors.AsType[*pgconn.PgError](err)
	return ok && failed.ConstraintName == constraint
}
