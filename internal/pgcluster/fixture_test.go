package pgcluster

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/supervisor"
)

const (
	parentVariable = "PGCLUSTER_TEST_PARENT_IN"
	patience       = time.Minute
)

// TestMain lets the test binary play a parent that can be killed.
func TestMain(m *testing.M) {
	base := os.Getenv(parentVariable)
	if base == "" {
		m.Run()
		return
	}
	c, err := Prepare(context.Background(), optionsIn(base))
	if err == nil {
		err = supervisor.New(slog.Default()).Start(context.Background(), c.Process())
	}
	if err != nil {
		panic(err)
	}
	fmt.Println("ready")
	time.Sleep(patience)
}

// privateDir is a 0700 folder whose path, unlike that of t.TempDir, is short enough for a socket.
func privateDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "pg")
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

func optionsIn(base string) Options {
	return Options{
		Dir:        filepath.Join(base, "my cluster é"),
		SocketDir:  filepath.Join(base, `a "b"+%&=é`),
		Password:   `p@ss/w:rd+ '%\`,
		BinDir:     os.Getenv("PENDRA_POSTGRES_BIN"),
		Disposable: true,
	}
}

func prepare(t *testing.T, options Options) *Cluster {
	t.Helper()
	c, err := Prepare(t.Context(), options)
	must(t, err)
	return c
}

func newSupervisor(t *testing.T) *supervisor.Supervisor {
	s := supervisor.New(slog.New(slog.NewTextHandler(t.Output(), nil)))
	t.Cleanup(s.Stop)
	return s
}

func start(t *testing.T, c *Cluster) (stop func()) {
	t.Helper()
	s := newSupervisor(t)
	must(t, s.Start(t.Context(), c.Process()))
	return s.Stop
}

func connect(t *testing.T, c *Cluster) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), c.URL())
	must(t, err)
	t.Cleanup(func() { conn.Close(context.Background()) })
	return conn
}

func wantValue(t *testing.T, conn *pgx.Conn, query, want string) {
	t.Helper()
	var got string
	must(t, conn.QueryRow(t.Context(), query).Scan(&got))
	if got != want {
		t.Errorf("%s: got %q, want %q", query, got, want)
	}
}

func pidFile(c *Cluster) string { return filepath.Join(c.dataDir(), "postmaster.pid") }

func serverPid(t *testing.T, c *Cluster) int {
	t.Helper()
	first, _, _ := strings.Cut(read(t, pidFile(c)), "\n")
	pid, err := strconv.Atoi(first)
	must(t, err)
	return pid
}

// awaitCleanShutdown waits until every process of the cluster is gone, and checks that none was killed.
func awaitCleanShutdown(t *testing.T, c *Cluster) {
	t.Helper()
	lock, err := c.lock(t.Context(), patience)
	must(t, err)
	lock.Close()
	if exists(pidFile(c)) {
		t.Error("the server left its pid file")
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

func write(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o700))
}

func mode(t *testing.T, path string) os.FileMode {
	t.Helper()
	info, err := os.Stat(path)
	must(t, err)
	return info.Mode().Perm()
}

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantMention(t *testing.T, got any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(got), part) {
			t.Errorf("got %v, want a mention of %q", got, part)
		}
	}
}
