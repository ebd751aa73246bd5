// Package instance runs all of Pendra from one data folder, for `pendra up`.
package instance

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"github.com/pendra/pendra/internal/secrets"
)

// Folder is an instance's data folder, as an absolute path.
type Folder string

// OpenFolder names the folder at path, or the usual one for this user if path is empty.
func OpenFolder(path string) (Folder, error) {
	if rest, ok := strings.CutPrefix(path, "~/"); ok || path == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("name the data folder with --data: %w", err)
		}
		if path = filepath.Join(home, rest); !ok {
			path = defaultFolder(home)
		}
	}
	absolute, err := filepath.Abs(path)
	return Folder(absolute), err
}

func defaultFolder(home string) string {
	if dataHome := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dataHome) {
		return filepath.Join(dataHome, "pendra")
	}
	if runtime.GOOS == "darwin" {
		return filepath.Join(home, "Library", "Application Support", "pendra")
	}
	return filepath.Join(home, ".local", "share", "pendra")
}

func (f Folder) path(name string) string { return filepath.Join(string(f), name) }

// Secrets is the folder of secrets.
func (f Folder) Secrets() secrets.Dir { return secrets.Dir(f.path("secrets")) }

// SocketDir is where the running instance's sockets are.
func (f Folder) SocketDir() string {
	if elsewhere, err := os.Readlink(f.path("run")); err == nil {
		return elsewhere
	}
	return f.path("run")
}

// longestSocketDir leaves room below it within the 104 bytes that a socket's path may have.
const longestSocketDir = 78

// makeSocketDir makes "run" in the folder. Where sockets cannot have that path, it is a link to a short one.
func (f Folder) makeSocketDir() (remove func(), err error) {
	run := f.path("run")
	remove = func() {
		if elsewhere := f.SocketDir(); strings.HasPrefix(filepath.Base(elsewhere), "pendra-run-") {
			_ = os.RemoveAll(elsewhere)
		}
		_ = os.RemoveAll(run)
	}
	remove()
	// PostgreSQL's clients read a comma in a socket's folder as a list of hosts.
	if len(run) <= longestSocketDir && !strings.Contains(run, ",") {
		return remove, os.Mkdir(run, 0o700)
	}
	short, err := os.MkdirTemp("/tmp", "pendra-run-")
	if err != nil {
		return nil, err
	}
	return remove, os.Symlink(short, run)
}

// lock keeps a second `pendra up` out for as long as this process lives.
func (f Folder) lock() (*os.File, error) {
	if err := f.checkOurs(); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return nil, fmt.Errorf("make the data folder: %w", err)
	}
	file, err := os.OpenFile(f.path(lockName), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, fmt.Errorf("use the data folder: %w", err)
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		_ = file.Close()
		if errors.Is(err, syscall.EWOULDBLOCK) {
			return nil, fmt.Errorf("%w on %s; stop it, or give this one its own folder with --data", errInUse, f)
		}
		return nil, fmt.Errorf("lock the data folder: %w", err)
	}
	return file, nil
}

const lockName = "pendra.lock"

var errInUse = errors.New("another `pendra up`, or a backup or restore, is already running")

// checkOurs refuses a folder in which Pendra would replace or take over someone's own files.
func (f Folder) checkOurs() error {
	if f.has(lockName) || f.Secrets().Exists() {
		return nil
	}
	for _, name := range []string{"run", "secrets", "postgres"} {
		if f.has(name) {
			return fmt.Errorf("%s is not Pendra's, and Pendra needs that name; choose an empty folder with --data", f.path(name))
		}
	}
	return nil
}

func (f Folder) has(name string) bool {
	_, err := os.Lstat(f.path(name))
	return err == nil
}

// Addresses are where a running instance listens on this machine.
type Addresses struct {
	MCP   string `json:"mcp"`
	Panel string `json:"panel"`
	NATS  string `json:"nats"`
	// Metrics is empty if they are off.
	Metrics string `json:"metrics,omitempty"`
}

func (f Folder) addressFile() string { return filepath.Join(f.SocketDir(), "addresses.json") }

func (f Folder) writeAddresses(a Addresses) error {
	content, err := json.Marshal(a)
	if err != nil {
		return err
	}
	return os.WriteFile(f.addressFile(), content, 0o600)
}

// Addresses reads them. Only `pendra up` writes the file.
func (f Folder) Addresses() (a Addresses, err error) {
	content, err := os.ReadFile(f.addressFile())
	if err != nil {
		return a, err
	}
	return a, json.Unmarshal(content, &a)
}

// NotRunning is the error for a command that needs a running instance.
func (f Folder) NotRunning() error {
	return fmt.Errorf("no instance is running on %s; start one with `pendra up` or `docker compose up`, or name its folder with --data", f)
}
