package instance

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"github.com/pendra/pendra/internal/database/schema"
	"github.com/pendra/pendra/internal/pgcluster"
	"github.com/pendra/pendra/internal/secrets"
	"github.com/pendra/pendra/internal/supervisor"
)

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
	// They are meant for some other server.
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "PG") {
			_ = os.Unsetenv(name)
		}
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

// DatabaseFile is a file of the private cluster; empty if there is none.
func (f Folder) DatabaseFile() string {
	if !f.has("postgres/data") {
		return ""
	}
	return f.path("postgres/data/PG_VERSION")
}
