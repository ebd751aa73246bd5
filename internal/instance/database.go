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

const privateDatabase = "pendra"

// Storage says where the data is: in a database of the operator's own, or else in the private cluster.
type Storage struct {
	Database
	PostgresBin string `env:"PENDRA_POSTGRES_BIN" placeholder:"DIR" help:"The folder with postgres and initdb, for the private cluster."`
}

// check refuses a folder whose data cannot be reached with these settings.
func (s Storage) check(folder Folder) error {
	switch private := folder.has("postgres/data"); {
	case private && !folder.Secrets().Exists():
		return fmt.Errorf("%s has a database but not its secrets; put %s back", folder, folder.Secrets())
	case s.DatabaseURL == "" && !private && folder.has(outsideMarker):
		return fmt.Errorf("the data of %s is in the database that PENDRA_DATABASE_URL named; set it again, or delete %s to start empty", folder, folder.path(outsideMarker))
	}
	return nil
}

func (f Folder) markOutside() error { return os.WriteFile(f.path(outsideMarker), nil, 0o600) }

// startDatabase makes the database ready for the services, starting the private cluster if there is no other.
func (s Storage) startDatabase(ctx context.Context, folder Folder, children *supervisor.Supervisor, log *slog.Logger) (*secrets.Instance, error) {
	if err := s.check(folder); err != nil {
		return nil, err
	}
	all, err := folder.Secrets().Ensure()
	if err != nil {
		return nil, err
	}
	if s.DatabaseURL != "" {
		if err := prepare(ctx, folder, s.DatabaseURL); err != nil {
			return nil, err
		}
		return all, folder.markOutside()
	}
	ownerURL, err := s.startCluster(ctx, folder, all, children, log)
	if err != nil {
		return nil, err
	}
	return all, prepare(ctx, folder, ownerURL)
}

// useCluster gives the private cluster's options, and drops PostgreSQL's variables, which are meant for some other server.
func (s Storage) useCluster(folder Folder, all *secrets.Instance, log *slog.Logger) pgcluster.Options {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "PG") {
			_ = os.Unsetenv(name)
		}
	}
	return pgcluster.Options{
		Dir: folder.path("postgres"), SocketDir: filepath.Join(folder.SocketDir(), "postgres"),
		Password: all.ClusterPassword, BinDir: s.PostgresBin, Log: log,
	}
}

func (s Storage) startCluster(ctx context.Context, folder Folder, all *secrets.Instance, children *supervisor.Supervisor, log *slog.Logger) (ownerURL string, err error) {
	cluster, err := pgcluster.Prepare(ctx, s.useCluster(folder, all, log))
	if err != nil {
		return "", err
	}
	if err := children.Start(ctx, cluster.Process()); err != nil {
		return "", err
	}
	return schema.CreateDatabase(ctx, cluster.URL(), privateDatabase)
}

// DatabaseFile is a file of the private cluster; empty if there is none.
func (f Folder) DatabaseFile() string {
	if !f.has("postgres/data") {
		return ""
	}
	return f.path("postgres/data/PG_VERSION")
}
