package pgcluster

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pendra/pendra/internal/supervisor"
)

func TestANewCluster(t *testing.T) {
	t.Setenv("PGPORT", "1")
	t.Setenv("PENDRA_SECRET", "x")
	base := privateDir(t)
	options := optionsIn(base)
	options.Disposable = false
	var log, stderr bytes.Buffer
	options.Log = slog.New(slog.NewTextHandler(&log, nil))
	c := prepare(t, options)

	process := c.Process()
	command := process.Command
	var started *exec.Cmd
	process.Command = func() (_ *exec.Cmd, err error) {
		if started, err = command(); err == nil {
			started.Stderr = io.MultiWriter(started.Stderr, &stderr)
		}
		return started, err
	}
	s := newSupervisor(t)
	must(t, s.Start(t.Context(), process))
	conn := connect(t, c)

	t.Run("is private and durable", func(t *testing.T) {
		for setting, want := range map[string]string{
			"listen_addresses": "", "fsync": "on", "synchronous_commit": "on", "jit": "off",
			"max_connections": "100", "server_encoding": "UTF8",
		} {
			wantValue(t, conn, "SHOW "+setting, want)
		}
		wantValue(t, conn, "SELECT datcollate::text FROM pg_database WHERE datname = current_database()", "C")
		wantValue(t, conn, "SELECT string_agg(DISTINCT auth_method, ' ') FROM pg_hba_file_rules", "scram-sha-256")
		modes := map[string]os.FileMode{base: 0o700, options.SocketDir: 0o700, c.dataDir(): 0o700}
		if c.account.foreign {
			modes[options.SocketDir] = 0o710
		}
		for dir, want := range modes {
			if got := mode(t, dir); got != want {
				t.Errorf("%s has mode %o", dir, got)
			}
		}
	})
	t.Run("gives the server no secret", func(t *testing.T) {
		given := strings.Join(append(started.Environ(), started.Args...), " ")
		for _, secret := range []string{"PGPORT", "PENDRA_SECRET", options.Password} {
			if strings.Contains(given, secret) {
				t.Errorf("the server was given %s", secret)
			}
		}
	})
	t.Run("logs nothing of a client's", func(t *testing.T) {
		_, err := conn.Exec(t.Context(), "SELECT 'confidential'::int")
		wantMention(t, err, "confidential")
		s.Stop()
		wantMention(t, &stderr, "ready to accept connections")
		if strings.Contains(stderr.String(), "confidential") || log.Len() > 0 {
			t.Errorf("stderr:\n%s\nlog:\n%s", &stderr, &log)
		}
		awaitCleanShutdown(t, c)
	})
	t.Run("fails at once with another password", func(t *testing.T) {
		options.Password = "another"
		err := newSupervisor(t).Start(t.Context(), prepare(t, options).Process())
		if !errors.Is(err, supervisor.ErrNeverReady) {
			t.Errorf("got %v", err)
		}
		wantMention(t, &log, "level=WARN", "password authentication failed")
	})
}

func TestAnInterruptedCreationLeavesNoCluster(t *testing.T) {
	t.Parallel()
	options := optionsIn(privateDir(t))
	unfinished := filepath.Join(options.Dir, "data.unfinished")
	ctx, cancel := context.WithCancel(t.Context())
	result := make(chan error, 1)
	go func() {
		_, err := Prepare(ctx, options)
		result <- err
	}()
	eventually(t, "initdb to begin", func() bool { return len(result) > 0 || exists(filepath.Join(unfinished, "PG_VERSION")) })
	cancel()
	if err := <-result; err == nil || exists(filepath.Join(options.Dir, "data")) {
		t.Fatalf("got %v, want an error and no cluster", err)
	}

	write(t, filepath.Join(unfinished, "PG_VERSION"), "left by a parent that was killed")
	start(t, prepare(t, options))
}

func TestAnUnusableClusterIsLeftAlone(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ file, content, want string }{
		"a version that is not installed": {"PG_VERSION", "99\n", "needs PostgreSQL 99"},
		"a version that is too old":       {"PG_VERSION", "9.6\n", "15 or later"},
		"not a cluster":                   {"notes.txt", "mine", "not a usable PostgreSQL cluster"},
	} {
		t.Run(name, func(t *testing.T) {
			options := optionsIn(privateDir(t))
			data := filepath.Join(options.Dir, "data")
			owner, err := serverAccount(data)
			must(t, err)
			write(t, filepath.Join(data, test.file), test.content)
			must(t, os.Chown(data, int(owner.uid), int(owner.gid)))

			_, err = Prepare(t.Context(), options)
			wantMention(t, err, test.want)
			entries, err := os.ReadDir(options.Dir)
			must(t, err)
			if len(entries) != 1 || read(t, filepath.Join(data, test.file)) != test.content {
				t.Errorf("the folder was changed: %v", entries)
			}
		})
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	t.Parallel()
	for want, spoil := range map[string]func(*testing.T, *Options){
		"needs a folder": func(_ *testing.T, o *Options) { o.Dir = "" },
		"not empty":      func(_ *testing.T, o *Options) { o.Password = "" },
		"one line":       func(_ *testing.T, o *Options) { o.Password = "a\nb" },
		"too long":       func(_ *testing.T, o *Options) { o.SocketDir += strings.Repeat("x", 100) },
		"a comma":        func(_ *testing.T, o *Options) { o.SocketDir += ",x" },
		"has no initdb":  func(t *testing.T, o *Options) { o.BinDir = t.TempDir() },
		"alone":          func(t *testing.T, o *Options) { write(t, filepath.Join(o.SocketDir, "notes.txt"), "") },
		"open ":          func(t *testing.T, o *Options) { must(t, os.Symlink(t.TempDir(), o.SocketDir)) },
	} {
		t.Run(want, func(t *testing.T) {
			options := optionsIn(privateDir(t))
			spoil(t, &options)
			_, err := Prepare(t.Context(), options)
			wantMention(t, err, want)
		})
	}
}
