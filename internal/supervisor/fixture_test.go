package supervisor

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

const (
	roleVariable = "SUPERVISOR_TEST_ROLE"
	patience     = 30 * time.Second
	// idle is the end of a script that stays, yet runs its traps promptly.
	idle = `; while :; do sleep 0.02; done`
)

// TestMain lets the test binary play a parent that can be killed, and that parent's child.
func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "parent":
		playParent()
	case "child":
		playChild()
	default:
		m.Run()
	}
}

// folder is where scripts run and leave the files that tests read.
type folder string

func setup(t *testing.T) (*Supervisor, folder) {
	t.Helper()
	t.Parallel()
	dir := folder(t.TempDir())
	log, err := os.Create(dir.path("log"))
	must(t, err)
	t.Cleanup(func() { log.Close() })
	s := New(slog.New(slog.NewTextHandler(log, nil)))
	s.timing.minBackoff = time.Millisecond
	t.Cleanup(s.Stop)
	return s, dir
}

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

func (f folder) read(name string) string {
	content, _ := os.ReadFile(f.path(name)) // a missing file reads as empty
	return strings.TrimSpace(string(content))
}

// script is a shell process that is ready once it has called `up`, which writes its id to NAME.pid.
func (f folder) script(name, body string) Process {
	return Process{
		Name: name,
		Command: func() (*exec.Cmd, error) {
			cmd := exec.Command("/bin/sh", "-c", `up() { echo $$ >"$0.pid"; }; `+body, name)
			cmd.Dir = string(f)
			return cmd, nil
		},
		Ready: func(context.Context) error {
			_, err := strconv.Atoi(f.read(name + ".pid"))
			return err
		},
	}
}

func (f folder) pid(t *testing.T, name string) (pid int) {
	t.Helper()
	eventually(t, name+" to write its id", func() bool {
		pid, _ = strconv.Atoi(f.read(name + ".pid"))
		return pid > 0
	})
	return pid
}

// crash kills a script, having first made it count as not ready.
func (f folder) crash(t *testing.T, name string) {
	t.Helper()
	pid := f.pid(t, name)
	must(t, os.Remove(f.path(name+".pid")))
	must(t, syscall.Kill(pid, syscall.SIGKILL))
}

func (f folder) await(t *testing.T, name, want string) {
	t.Helper()
	eventually(t, fmt.Sprintf("%s to hold %q", name, want), func() bool { return f.read(name) == want })
}

// gone counts a zombie as gone, since not every container's first process reaps orphans.
func gone(pid int) bool {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ")
}

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(2 * time.Millisecond) {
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
