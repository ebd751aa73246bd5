package instance

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"syscall"

	"github.com/pendra/pendra/internal/database/schema"
	"github.com/pendra/pendra/internal/secrets"
	"github.com/pendra/pendra/internal/supervisor"
)

// ownerWork is what a command does as the database's owner.
type ownerWork func(*schema.Owner, *secrets.Instance) error

// occupancy is a command's hold on a folder.
type occupancy struct {
	// running says that the folder's instance is up.
	running bool
	release func()
}

// occupy keeps `pendra up` from starting meanwhile. A container's folder cannot be locked, and is shared only by its sockets.
func (f Folder) occupy() (occupancy, error) {
	switch lock, err := f.lock(); {
	case err == nil:
		return occupancy{f.answers(), func() { _ = lock.Close() }}, nil
	case errors.Is(err, errInUse), errors.Is(err, syscall.EROFS):
		return occupancy{errors.Is(err, errInUse) || f.answers(), func() {}}, nil
	default:
		return occupancy{}, err
	}
}

// withInstance runs work on the folder's instance, whether that is running or not. It migrates nothing.
func (s Storage) withInstance(ctx context.Context, folder Folder, log *slog.Logger, work ownerWork) error {
	if err := s.check(folder); err != nil {
		return err
	}
	if !folder.Secrets().Exists() || s.DatabaseURL == "" && folder.DatabaseFile() == "" {
		return fmt.Errorf("there is no instance in %s; name its folder with --data, or in compose use `docker compose run --rm -T maintenance`", folder)
	}
	held, err := folder.occupy()
	if err != nil {
		return err
	}
	defer held.release()
	return s.asOwner(ctx, folder, held, log, work)
}

// asOwner starts the private cluster for as long as work takes, if that is the database and nothing else runs it.
func (s Storage) asOwner(ctx context.Context, folder Folder, held occupancy, log *slog.Logger, work ownerWork) error {
	fromInit := folder.Secrets().Exists() && !folder.has(outsideMarker)
	all, err := folder.Secrets().Ensure()
	if err != nil {
		return err
	}
	ownerURL := s.DatabaseURL
	switch {
	case ownerURL != "" && fromInit:
		ownerURL = withClusterPassword(ownerURL, all)
	case ownerURL != "":
	case held.running:
		ownerURL, err = schema.CreateDatabase(ctx, s.useCluster(folder, all, log).URL(), privateDatabase)
	default:
		removeSockets, socketErr := folder.makeSocketDir()
		if socketErr != nil {
			return socketErr
		}
		defer removeSockets()
		server := supervisor.New(log)
		defer server.Stop()
		ownerURL, err = s.startCluster(ctx, folder, all, server, log)
	}
	if err != nil {
		return err
	}
	return connect(ctx, folder, ownerURL, work)
}

// connect reads the secrets once it is the only owner, so that no rotation can come between them and the database.
func connect(ctx context.Context, folder Folder, ownerURL string, work ownerWork) error {
	owner, err := schema.Connect(ctx, ownerURL)
	if err != nil {
		return err
	}
	defer owner.Close(ctx)
	all, err := folder.Secrets().Read()
	if err != nil {
		return err
	}
	return work(owner, all)
}
