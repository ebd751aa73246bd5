package pgcluster

import (
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"time"

	embeddedpostgres "github.com/fergusstrange/embedded-postgres/v2"
)

const (
	// sharedCache is root's. Its own cache folder is closed to the server's account, and PostgreSQL finds its
	// libraries by their real path, so an inherited descriptor would not help.
	sharedCache = "/var/cache/pendra-postgresql"

	downloadTimeout = 20 * time.Minute
)

// pinnedReleases are those whose checksums the provider carries, by major version.
var pinnedReleases = map[int]embeddedpostgres.PostgresVersion{
	anyMajor: embeddedpostgres.V18,
	18:       embeddedpostgres.V18,
	17:       embeddedpostgres.V17,
	16:       embeddedpostgres.V16,
	15:       embeddedpostgres.V15,
}

type downloader struct {
	provider embeddedpostgres.DownloadProvider
	shared   bool // another account will run the programs
	log      *slog.Logger
}

// fetch returns the bin folder of a pinned release, from the cache if it is there.
func (d downloader) fetch(ctx context.Context, major int) (string, error) {
	release, ok := pinnedReleases[major]
	if !ok {
		return "", fmt.Errorf("no checksum is known for PostgreSQL %d", major)
	}
	provider := d.provider
	provider.Client = &http.Client{Timeout: downloadTimeout}
	if provider.CacheDir == "" {
		var err error
		if provider.CacheDir, err = d.cacheDir(); err != nil {
			return "", err
		}
	}

	request := embeddedpostgres.BinaryRequest{Version: release, GOOS: runtime.GOOS, GOARCH: runtime.GOARCH}
	cacheOnly := provider
	cacheOnly.Offline = true
	installation, err := cacheOnly.Acquire(ctx, request)
	if err != nil && !provider.Offline {
		d.log.Info("downloading PostgreSQL, since no suitable version is installed", "version", release, "to", provider.CacheDir)
		installation, err = provider.Acquire(ctx, request)
	}
	if err != nil {
		return "", err
	}
	// The lease only guards against pruning, and nothing prunes this cache.
	if err := installation.Release(); err != nil {
		return "", err
	}
	if d.shared {
		if err := shareInstallation(provider.CacheDir, installation.Dir); err != nil {
			return "", err
		}
	}
	return filepath.Join(installation.Dir, "bin"), nil
}

func (d downloader) cacheDir() (string, error) {
	if d.shared {
		return sharedCache, nil
	}
	base, err := os.UserCacheDir()
	return filepath.Join(base, "pendra", "postgresql"), err
}

// shareInstallation lets everyone read and run an installation, which lies two levels down in the cache.
func shareInstallation(cache, installation string) error {
	for _, dir := range []string{cache, filepath.Dir(installation)} {
		if err := os.Chmod(dir, 0o755); err != nil {
			return err
		}
	}
	return filepath.WalkDir(installation, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type() == fs.ModeSymlink {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if info.Mode()&0o100 != 0 {
			return os.Chmod(path, 0o755)
		}
		return os.Chmod(path, 0o644)
	})
}
