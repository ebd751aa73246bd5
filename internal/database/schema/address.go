package schema

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5"
)

// fromEnvironment are PostgreSQL's variables that say where and how safely to connect, by their parameters.
var fromEnvironment = map[string]string{
	"sslmode": "PGSSLMODE", "sslrootcert": "PGSSLROOTCERT", "sslcert": "PGSSLCERT", "sslkey": "PGSSLKEY", "sslpassword": "PGSSLPASSWORD",
	"sslsni": "PGSSLSNI", "sslnegotiation": "PGSSLNEGOTIATION", "channel_binding": "PGCHANNELBINDING", "require_auth": "PGREQUIREAUTH",
	"host": "PGHOST", "port": "PGPORT",
}

// wholeAddress writes into the URL what PostgreSQL's clients would take from the
// environment. The services have none, and must connect as safely as the owner does.
func wholeAddress(ownerURL string) (*url.URL, error) {
	address, err := url.Parse(ownerURL)
	if err != nil || address.Scheme != "postgres" && address.Scheme != "postgresql" {
		return nil, errors.New("the database's address must look like postgres://user:password@host:5432/name")
	}
	// PostgreSQL's URLs do not read "+" as a space.
	query, err := url.ParseQuery(strings.ReplaceAll(address.RawQuery, "+", "%2B"))
	if err != nil || query.Has("service") || os.Getenv("PGSERVICE") != "" {
		return nil, errors.New("the database's address must hold all its settings, as name=value pairs; a service file cannot be used")
	}
	for parameter, variable := range fromEnvironment {
		inAddress := query.Has(parameter) || parameter == "host" && address.Hostname() != "" || parameter == "port" && address.Port() != ""
		if value := os.Getenv(variable); value != "" && !inAddress {
			query.Set(parameter, value)
		}
	}
	if home, err := os.UserHomeDir(); err == nil && !query.Has("sslrootcert") && query.Get("sslmode") != "disable" {
		usual := filepath.Join(home, ".postgresql", "root.crt")
		if _, err := os.Stat(usual); err == nil {
			query.Set("sslrootcert", usual)
		}
	}
	// A server that asks for no password would let one service log in as another.
	if !query.Has("require_auth") {
		query.Set("require_auth", "!none")
	}
	address.RawQuery = encode(query)
	return address, nil
}

func encode(query url.Values) string { return strings.ReplaceAll(query.Encode(), "+", "%20") }

func withLogin(address url.URL, database, user, password string) string {
	query := address.Query()
	query.Del("user")
	query.Del("password")
	address.User, address.Path, address.RawQuery = url.UserPassword(user, password), "/"+database, encode(query)
	return address.String()
}

func logIn(ctx context.Context, address string) (*pgx.Conn, error) {
	conn, err := pgx.Connect(ctx, address)
	switch {
	case err == nil:
		return conn, nil
	case strings.Contains(err.Error(), "require_auth"): // pgx has no type for it.
		return nil, fmt.Errorf("PostgreSQL must ask every role for its password, or one service could log in as another; use scram-sha-256 in pg_hba.conf, not trust or peer: %w", err)
	default:
		return nil, fmt.Errorf("connect to PostgreSQL: %w", err)
	}
}
