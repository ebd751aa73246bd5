package pgcluster

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const lockPoll = 20 * time.Millisecond

// lock waits until no process uses the cluster and takes it. Every PostgreSQL process inherits the returned file, so
// the kernel frees the lock exactly when the last of them is gone, however they end.
func (c *Cluster) lock(ctx context.Context, patience time.Duration) (*os.File, error) {
	file, err := os.OpenFile(filepath.Join(c.options.Dir, "lock"), os.O_RDWR|os.O_CREATE|unix.O_NOFOLLOW, 0o600)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errors.New("another server is still using it"))
	defer cancel()
	for {
		err := unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB)
		if err == nil {
			return file, nil
		}
		if errors.Is(err, unix.EWOULDBLOCK) {
			select {
			case <-time.After(lockPoll):
				continue
			case <-ctx.Done():
				err = context.Cause(ctx)
			}
		}
		file.Close()
		return nil, fmt.Errorf("lock the PostgreSQL cluster in %s: %w", c.options.Dir, err)
	}
}

// removeStalePidFiles clears up after a server that was killed; the caller holds the lock. PostgreSQL does so itself
// only if no process has the recorded id, which after a reboot or in a container another one easily has.
func (c *Cluster) removeStalePidFiles() error {
	pidFile := filepath.Join(c.dataDir(), "postmaster.pid")
	content, err := os.ReadFile(pidFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if mayBeRunning(string(content)) {
		return nil
	}
	// A different cluster's server could have been given the same socket folder.
	if !socketAnswers(c.options.SocketDir) {
		err := os.Remove(filepath.Join(c.options.SocketDir, socketName+".lock"))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return os.Remove(pidFile)
}

// mayBeRunning looks for a server that was started by hand, without the lock, by the shared memory its pid file names.
func mayBeRunning(pidFile string) bool {
	if pidFile == "" {
		return false // what a power cut leaves, and PostgreSQL refuses to start over it
	}
	const sharedMemoryLine = 6
	lines := strings.Split(pidFile, "\n")
	if len(lines) <= sharedMemoryLine {
		return true
	}
	var key, id int
	if _, err := fmt.Sscan(lines[sharedMemoryLine], &key, &id); err != nil {
		return true
	}
	var segment unix.SysvShmDesc
	if _, err := unix.SysvShmCtl(id, unix.IPC_STAT, &segment); err != nil {
		removed := errors.Is(err, unix.EINVAL) || errors.Is(err, unix.EIDRM)
		return !removed && !errors.Is(err, unix.EACCES) // another user's segment is not this cluster's
	}
	return segment.Nattch > 0
}
