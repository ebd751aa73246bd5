package pgcluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

const (
	oldestMajor = 15
	anyMajor    = 0 // there is no cluster yet
)

// packagedBinDirs are the places where packages put PostgreSQL without adding it to PATH.
var packagedBinDirs = []string{
	"/usr/lib/postgresql/*/bin",                          // Debian, Ubuntu
	"/usr/lib/postgresql[0-9]*/bin",                      // openSUSE
	"/usr/libexec/postgresql[0-9]*",                      // Alpine
	"/usr/pgsql-*/bin",                                   // PGDG on Fedora and RHEL
	"/usr/bin",                                           // Fedora, Arch
	"/usr/local/pgsql/bin",                               // built from source
	"/opt/homebrew/opt/postgresql*/bin",                  // Homebrew on Apple silicon
	"/usr/local/opt/postgresql*/bin",                     // Homebrew on Intel
	"/home/linuxbrew/.linuxbrew/opt/postgresql*/bin",     // Homebrew on Linux
	"/Applications/Postgres.app/Contents/Versions/*/bin", // Postgres.app
}

var versionPattern = regexp.MustCompile(`\(PostgreSQL\) (\d+)(?:\.(\d+))?`)

type version struct{ major, minor int }

func (v version) newerThan(other version) bool {
	return cmp.Or(cmp.Compare(v.major, other.major), cmp.Compare(v.minor, other.minor)) > 0
}

// finder chooses the folder that postgres and initdb are run from.
type finder struct {
	account    account
	chosen     string // by the user; rules out the rest
	candidates []string
	download   func(ctx context.Context, major int) (binDir string, err error)
}

func newFinder(options Options, runAs account) finder {
	candidates := filepath.SplitList(os.Getenv("PATH"))
	for _, pattern := range packagedBinDirs {
		matches, _ := filepath.Glob(pattern) // fails only on a malformed pattern
		candidates = append(candidates, matches...)
	}
	download := downloader{shared: runAs.foreign, log: options.Log}
	return finder{account: runAs, chosen: options.BinDir, candidates: candidates, download: download.fetch}
}

// find returns a folder with that major version, or with the newest supported one for anyMajor.
func (f finder) find(ctx context.Context, major int) (string, error) {
	if f.chosen != "" {
		if _, err := f.check(ctx, f.chosen, major); err != nil {
			return "", fmt.Errorf("%s, but %w", requirement(major), err)
		}
		return f.chosen, nil
	}
	binDir, rejections := f.newestInstalled(ctx, major)
	if err := ctx.Err(); err != nil {
		return "", err
	}
	if binDir != "" {
		return binDir, nil
	}

	binDir, err := f.download(ctx, major)
	if err == nil {
		_, err = f.check(ctx, binDir, major)
	}
	if err != nil {
		reasons := errors.Join(append(rejections, fmt.Errorf("no download could be used: %w", err))...)
		return "", fmt.Errorf("%s; install it with: %s\n%w", requirement(major), installCommand(thisSystem(), major), reasons)
	}
	return binDir, nil
}

func (f finder) newestInstalled(ctx context.Context, major int) (binDir string, rejections []error) {
	var newest version
	seen := map[string]bool{}
	for _, candidate := range f.candidates {
		program, err := filepath.EvalSymlinks(filepath.Join(candidate, "postgres"))
		if err != nil || !filepath.IsAbs(candidate) || seen[program] {
			continue
		}
		seen[program] = true
		found, err := f.check(ctx, candidate, major)
		if err != nil {
			rejections = append(rejections, err)
		} else if found.newerThan(newest) {
			binDir, newest = candidate, found
		}
	}
	return binDir, rejections
}

// check asks for the version as the server's account, which also shows that the account can run the program.
func (f finder) check(ctx context.Context, binDir string, major int) (version, error) {
	if _, err := os.Stat(filepath.Join(binDir, "initdb")); err != nil {
		return version{}, fmt.Errorf("%s has no initdb: %w", binDir, err)
	}
	output, err := f.account.command(ctx, filepath.Join(binDir, "postgres"), "--version").CombinedOutput()
	if err != nil {
		return version{}, fmt.Errorf("uid %d cannot run postgres in %s: %w", f.account.uid, binDir, withOutput(err, output))
	}
	match := versionPattern.FindStringSubmatch(string(output))
	if match == nil {
		return version{}, fmt.Errorf("postgres in %s does not state its version", binDir)
	}
	var found version
	found.major, _ = strconv.Atoi(match[1])
	found.minor, _ = strconv.Atoi(match[2]) // a beta has none
	if found.major < oldestMajor || major != anyMajor && found.major != major {
		return version{}, fmt.Errorf("%s has version %d", binDir, found.major)
	}
	return found, nil
}

func requirement(major int) string {
	if major == anyMajor {
		return fmt.Sprintf("PostgreSQL %d or later is needed", oldestMajor)
	}
	return fmt.Sprintf("the existing database needs PostgreSQL %d, the version that created it", major)
}

// clusterVersion returns the major version that created dataDir, or anyMajor if there is no such folder.
func clusterVersion(dataDir string) (int, error) {
	if _, err := os.Lstat(dataDir); errors.Is(err, fs.ErrNotExist) {
		return anyMajor, nil
	}
	content, err := os.ReadFile(filepath.Join(dataDir, "PG_VERSION"))
	if err != nil {
		return 0, fmt.Errorf("%s is not a usable PostgreSQL cluster: %w", dataDir, err)
	}
	text := strings.TrimSpace(string(content))
	major, err := strconv.Atoi(text)
	if err != nil || major < oldestMajor {
		return 0, fmt.Errorf("%s is a cluster of version %q, and %s", dataDir, text, requirement(anyMajor))
	}
	return major, nil
}
