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

	"github.com/pendra/pendra/internal/reach"
)

// fromEnvironment are PostgreSQL's variables that say where and how safely to connect, by their parameters.
var fromEnvironment = map[string]string{
	"sslmode": "PGSSLMODE", "sslrootcert": "PGSSLROOTCERT", "sslcert": "PGSSLCERT", "sslkey": "PGSSLKEY", "sslpassword": "PGSSLPASSWORD",
	"sslsni": "PGSSLSNI", "sslnegotiation": "PGSSLNEGOTIATION", "channel_binding": "PGCHANNELBINDING", "require_auth": "PGREQUIREAUTH",
	"host": "PGHOST", "port": "PGPORT",
}

// ServiceURLs gives what Prepare would, for services on other hosts. It neither connects nor reads this host's settings.
func ServiceURLs(ownerURL string, passwords map[reach.Name]string) (map[reach.Name]string, error) {
	address, query, err := parseAddress(ownerURL)
	if err != nil {
		return nil, err
	}
	name := strings.TrimPrefix(address.Path, "/")
	if name == "" || query.Has("dbname") {
		return nil, errors.New("the database's address must end in its name, as in postgres://user:password@host:5432/name")
	}
	address.RawQuery = encode(demandPassword(query))
	return serviceURLs(*address, name, passwords), nil
}

func serviceURLs(address url.URL, database string, passwords map[reach.Name]string) map[reach.Name]string {
	urls := map[reach.Name]string{}
	for service, password := range passwords {
		urls[service] = withLogin(address, database, RoleName(database, service), password)
	}
	return urls
}

func parseAddress(ownerURL string) (*url.URL, url.Values, error) {
	address, err := url.Parse(ownerURL)
	if err != nil || address.Scheme != "postgres" && address.Scheme != "postgresql" {
		return nil, nil, errors.New("the database's address must look like postgres://user:password@host:5432/name")
	}
	// PostgreSQL's URLs do not read "+" as a space.
	query, err := url.ParseQuery(strings.ReplaceAll(address.RawQuery, "+", "%2B"))
	if err != nil || query.Has("service") || os.Getenv("PGSERVICE") != "" {
		return nil, nil, errors.New("the database's address must hold all its settings, as name=value pairs; a service file cannot be used")
	}
	return address, query, nil
}

// wholeAddress writes into the URL what PostgreSQL's clients would take from the
// environment. The services have none, and must connect as safely as the owner does.
func wholeAddress(ownerURL string) (*url.URL, error) {
	address, query, err := parseAddress(ownerURL)
	if err != nil {
		return nil, err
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
	address.RawQuery = encode(demandPassword(query))
	return address, nil
}

// demandPassword refuses a server that asks for none, which would let one service log in as another.
func demandPassword(query url.Values) url.Values {
	if !query.Has("require_auth") {
		query.Set("require_auth", "!none")
	}
	return query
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
