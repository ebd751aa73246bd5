// Package schema prepares Pendra's database: migrations, one role for each
// service, and their grants. It runs as the database's owner, which no service is.
package schema

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"github.com/pendra/pendra/internal/reach"
)

//go:embed migrations
var migrations embed.FS

// Owner is a connection of the database's owner. There is one at a time, so a migration, a backup,
// a restore and a rotation each wait for the other.
type Owner struct {
	*pgx.Conn
	address  url.URL
	database string
}

// Connect logs in as the owner of a database that Pendra can use.
func Connect(ctx context.Context, ownerURL string) (_ *Owner, err error) {
	address, err := wholeAddress(ownerURL)
	if err != nil {
		return nil, err
	}
	owner, err := logIn(ctx, address.String())
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = owner.Close(ctx)
		}
	}()

	var name, encoding string
	var version int
	// The lock lasts as long as the connection.
	err = owner.QueryRow(ctx, `
		SELECT current_database(), current_setting('server_encoding'), current_setting('server_version_num')::int / 10000
		FROM pg_advisory_lock(hashtextextended('pendra init', 0))`).Scan(&name, &encoding, &version)
	switch {
	case err != nil:
		return nil, fmt.Errorf("read PostgreSQL's settings: %w", err)
	case version < 15:
		return nil, fmt.Errorf("the server is PostgreSQL %d, and Pendra needs 15 or later", version)
	case encoding != "UTF8":
		return nil, fmt.Errorf("the database %s is in %s, and Pendra needs one made with ENCODING 'UTF8'", name, encoding)
	}
	return &Owner{owner, *address, name}, nil
}

// Reconnect closes the connection, and gives a new one.
func (o *Owner) Reconnect(ctx context.Context) (*Owner, error) {
	_ = o.Close(ctx) // It may be broken.
	return Connect(ctx, o.address.String())
}

// Prepare is Owner.Prepare for the database at ownerURL.
func Prepare(ctx context.Context, ownerURL string, passwords map[reach.Name]string) (map[reach.Name]string, error) {
	owner, err := Connect(ctx, ownerURL)
	if err != nil {
		return nil, err
	}
	defer owner.Close(ctx)
	return owner.Prepare(ctx, passwords)
}

// Prepare brings the database up to date, and returns each service's own URL.
func (o *Owner) Prepare(ctx context.Context, passwords map[reach.Name]string) (map[reach.Name]string, error) {
	if _, err := o.Format(ctx); err != nil {
		return nil, err
	}
	if err := migrate(ctx, o.Config()); err != nil {
		return nil, err
	}
	if err := pgx.BeginFunc(ctx, o, func(tx pgx.Tx) error { return o.Grant(ctx, tx, passwords) }); err != nil {
		return nil, err
	}

	urls := serviceURLs(o.address, o.database, passwords)
	for _, serviceURL := range urls {
		if err := checkRole(ctx, serviceURL); err != nil {
			return nil, err
		}
	}
	return urls, nil
}

func migrate(ctx context.Context, config *pgx.ConnConfig) error {
	db := stdlib.OpenDB(*config)
	defer db.Close()
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectPostgres, db, files)
	if err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("migrate the database: %w", err)
	}
	return nil
}

// CreateDatabase makes a database in the cluster at clusterURL unless it is there, and returns its URL.
func CreateDatabase(ctx context.Context, clusterURL, name string) (string, error) {
	conn, err := pgx.Connect(ctx, clusterURL)
	if err != nil {
		return "", fmt.Errorf("connect to PostgreSQL: %w", err)
	}
	defer conn.Close(ctx)
	var exists bool
	err = conn.QueryRow(ctx, "SELECT EXISTS (SELECT FROM pg_database WHERE datname = $1)", name).Scan(&exists)
	if err == nil && !exists {
		_, err = conn.Exec(ctx, "CREATE DATABASE "+pgx.Identifier{name}.Sanitize())
	}
	if err != nil {
		return "", fmt.Errorf("create the database: %w", err)
	}
	address, err := url.Parse(clusterURL)
	if err != nil {
		return "", errors.New("the cluster's address is not a URL")
	}
	address.Path = "/" + name
	return address.String(), nil
}
