// Package pgcluster runs a private PostgreSQL cluster that needs no set-up.
//
// The server listens on one Unix socket and asks every login for a SCRAM password. PostgreSQL refuses to run as root,
// so root's server runs under another uid. An existing cluster is never deleted or upgraded.
package pgcluster

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

const (
	superuser = "pendra"
	port      = "5432" // only names the socket file

	// shutdownPatience is how long Prepare waits for the server of a parent that was killed.
	shutdownPatience = time.Minute
)

// Options says where a cluster lives.
type Options struct {
	// Dir holds the cluster, in its folder "data". It is created if missing.
	Dir string
	// SocketDir is a folder with a short path, for this server's socket alone. It is created if missing.
	SocketDir string
	// Password is that of the superuser "pendra". It is set when the cluster is created and must not change.
	Password string
	// BinDir, if set, is the only place where postgres and initdb are looked for.
	BinDir string
	// Disposable gives up crash safety for speed. It is for tests.
	Disposable bool
	// Log receives the server's warnings, and its routine messages at the debug level.
	Log *slog.Logger
}

// Cluster is an initialised cluster, ready to be started by a supervisor.
type Cluster struct {
	options Options
	account account
	binDir  string
	// watchStdin stands in for the parent-death signal that only Linux has.
	watchStdin bool
}

// Prepare finds PostgreSQL, waits for an earlier server of this cluster to finish shutting down, and creates the
// cluster if there is none.
func Prepare(ctx context.Context, options Options) (*Cluster, error) {
	options, err := options.checked()
	if err != nil {
		return nil, err
	}
	c := &Cluster{options: options, watchStdin: runtime.GOOS != "linux"}
	major, err := clusterVersion(c.dataDir())
	if err != nil {
		return nil, err
	}
	if c.account, err = serverAccount(c.dataDir()); err != nil {
		return nil, err
	}
	if c.binDir, err = newFinder(options, c.account).find(ctx, major); err != nil {
		if major != anyMajor && ctx.Err() == nil {
			err = fmt.Errorf("%w\nThe data is untouched. To go to another PostgreSQL, run `pendra backup --move` with version %d, "+
				"and then `pendra restore` in a new folder", err, major)
		}
		return nil, err
	}
	if err := c.makeDir(); err != nil {
		return nil, err
	}

	lock, err := c.lock(ctx, shutdownPatience)
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	if err := c.claimSocketDir(); err != nil {
		return nil, err
	}
	if err := c.createIfMissing(ctx, lock); err != nil {
		return nil, fmt.Errorf("create the PostgreSQL cluster in %s: %w", options.Dir, err)
	}
	return c, nil
}

// URL is the superuser's address for the database "postgres". It contains the password.
func (c *Cluster) URL() string { return c.options.URL() }

// URL is Cluster.URL for a server that another process runs.
func (o Options) URL() string {
	// The port and SSL mode are spelled out so that PGPORT and PGSSLMODE cannot change them.
	query := url.Values{"host": {o.SocketDir}, "port": {port}, "sslmode": {"disable"}}
	address := url.URL{
		Scheme:   "postgres",
		User:     url.UserPassword(superuser, o.Password),
		Path:     "/postgres",
		RawQuery: strings.ReplaceAll(query.Encode(), "+", "%20"), // PostgreSQL's URLs take a plus literally
	}
	return address.String()
}

func (c *Cluster) dataDir() string { return filepath.Join(c.options.Dir, "data") }

func (c *Cluster) makeDir() error {
	if err := os.MkdirAll(c.options.Dir, 0o700); err != nil {
		return err
	}
	if c.account.foreign && !c.account.usesDescriptors() {
		return os.Chmod(c.options.Dir, 0o711)
	}
	return nil
}

// checked returns the options with absolute paths and a logger.
func (o Options) checked() (Options, error) {
	if o.Dir == "" || o.SocketDir == "" {
		return o, errors.New("PostgreSQL needs a folder for its data and one for its socket")
	}
	if o.Password == "" || strings.ContainsAny(o.Password, "\r\n\x00") {
		return o, errors.New("the PostgreSQL password must be one line and not empty")
	}
	if o.Log == nil {
		o.Log = slog.New(slog.DiscardHandler)
	}
	for _, path := range []*string{&o.Dir, &o.SocketDir, &o.BinDir} {
		if *path == "" {
			continue
		}
		var err error
		if *path, err = filepath.Abs(*path); err != nil {
			return o, err
		}
	}
	return o, checkSocketPath(o.SocketDir)
}
