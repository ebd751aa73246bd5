package instance

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/pendra/pendra/internal/database/schema"
	"github.com/pendra/pendra/internal/pgcluster"
	"github.com/pendra/pendra/internal/secrets"
	"github.com/pendra/pendra/internal/supervisor"
)

// Init is `pendra init`, the only step that holds the database owner's role.
type Init struct {
	DatabaseURL string `name:"database-url" env:"PENDRA_DATABASE_URL" placeholder:"URL" help:"A PostgreSQL database and its owner, who may create roles. Without it, up runs a private cluster."`
}

// Run makes the secrets and the roles, and runs the migrations.
func (i *Init) Run(ctx context.Context, folder Folder) error {
	if i.DatabaseURL == "" {
		return errors.New("init needs --database-url; `pendra up` makes a database of its own")
	}
	all, err := folder.Secrets().Ensure()
	if err != nil {
		return err
	}
	return prepare(ctx, folder, all, i.DatabaseURL)
}

func prepare(ctx context.Context, folder Folder, all *secrets.Instance, ownerURL string) error {
	urls, err := schema.Prepare(ctx, ownerURL, all.DatabasePasswords)
	if err != nil {
		return err
	}
	return folder.Secrets().HandOut(all, urls)
}

// outsideMarker records that a folder's data is in a configured database.
const outsideMarker = "uses-database-url"

// startDatabase makes the database ready for the services, starting the private cluster if there is no other.
func (u *Up) startDatabase(ctx context.Context, folder Folder, children *supervisor.Supervisor, log *slog.Logger) (*secrets.Instance, error) {
	switch private := folder.has("postgres/data"); {
	case private && !folder.Secrets().Exists():
		return nil, fmt.Errorf("%s has a database but not its secrets; put %s back", folder, folder.Secrets())
	case u.DatabaseURL == "" && !private && folder.has(outsideMarker):
		return nil, fmt.Errorf("the data of %s is in the database that PENDRA_DATABASE_URL named; set it again, or delete %s to start empty", folder, folder.path(outsideMarker))
	}
	all, err := folder.Secrets().Ensure()
	if err != nil {
		return nil, err
	}
	if u.DatabaseURL != "" {
		if err := prepare(ctx, folder, all, u.DatabaseURL); err != nil {
			return nil, err
		}
		return all, os.WriteFile(folder.path(outsideMarker), nil, 0o600)
	}
	cluster, err := pgcluster.Prepare(ctx, pgcluster.Options{
		Dir: folder.path("postgres"), SocketDir: filepath.Join(folder.SocketDir(), "postgres"),
		Password: all.ClusterPassword, BinDir: u.PostgresBin, Log: log,
	})
	if err != nil {
		return nil, err
	}
	if err := children.Start(ctx, cluster.Process()); err != nil {
		return nil, err
	}
	ownerURL, err := schema.CreateDatabase(ctx, cluster.URL(), "pendra")
	if err != nil {
		return nil, err
	}
	return all, prepare(ctx, folder, all, ownerURL)
}
