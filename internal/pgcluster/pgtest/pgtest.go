// Package pgtest gives tests a PostgreSQL server of their own.
package pgtest

import (
	"context"
	"crypto/rand"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/pendra/pendra/internal/pgcluster"
	"github.com/pendra/pendra/internal/supervisor"
)

// Start runs a throw-away cluster and returns its superuser's URL. ctx bounds only the start; stop ends the server and
// deletes its files. It finds PostgreSQL as `pendra up` does.
func Start(ctx context.Context) (url string, stop func(), err error) {
	dir, err := os.MkdirTemp("", "pgtest")
	if err != nil {
		return "", nil, err
	}
	processes := supervisor.New(slog.Default())
	stop = func() {
		processes.Stop()
		os.RemoveAll(dir)
	}
	cluster, err := pgcluster.Prepare(ctx, pgcluster.Options{
		Dir:        dir,
		SocketDir:  filepath.Join(dir, "socket"),
		Password:   rand.Text(),
		BinDir:     os.Getenv("PENDRA_POSTGRES_BIN"),
		Disposable: true,
	})
	if err == nil {
		err = processes.Start(ctx, cluster.Process())
	}
	if err != nil {
		stop()
		return "", nil, err
	}
	return cluster.URL(), stop, nil
}
