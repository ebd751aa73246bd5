package pgcluster

import (
	"bufio"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// The subtests share one cluster, since creating it is the slow part. Each leaves it stopped.
func TestTheDataOutlivesTheServer(t *testing.T) {
	t.Parallel()
	base := privateDir(t)
	c := prepare(t, optionsIn(base))
	stop := start(t, c)
	_, err := connect(t, c).Exec(t.Context(), "CREATE TABLE notes AS SELECT 'kept' AS note")
	must(t, err)
	stop()

	wantData := func(t *testing.T) {
		t.Helper()
		wantValue(t, connect(t, c), "SELECT note FROM notes", "kept")
	}
	restart := func(t *testing.T) {
		t.Helper()
		start(t, prepare(t, optionsIn(base)))
		wantData(t)
	}

	t.Run("after a stop", restart)

	t.Run("when the server is killed", func(t *testing.T) {
		start(t, c)
		session := connect(t, c)
		must(t, syscall.Kill(serverPid(t, c), syscall.SIGKILL))
		eventually(t, "the old session to end", func() bool { return session.Ping(t.Context()) != nil })
		eventually(t, "a new server", func() bool { return c.login(t.Context()) == nil })
		wantData(t)
	})

	t.Run("when the parent is killed", func(t *testing.T) {
		killParent(t, base)
		awaitCleanShutdown(t, c)
	})

	t.Run("right after the parent is killed", func(t *testing.T) {
		killParent(t, base)
		restart(t)
	})

	t.Run("when only stdin tells of the parent's death", func(t *testing.T) {
		watched := *c
		watched.watchStdin = true
		start(t, &watched)()
		awaitCleanShutdown(t, c)

		process := watched.Process()
		cmd, err := process.Command()
		must(t, err)
		stdin, err := cmd.StdinPipe()
		must(t, err)
		defer stdin.Close()
		must(t, cmd.Start())
		process.Release()
		_, err = stdin.Write([]byte("ready\n"))
		must(t, err)
		eventually(t, "the server", func() bool { return c.login(t.Context()) == nil })
		wantData(t)
		stdin.Close()
		awaitCleanShutdown(t, c)
		must(t, cmd.Wait())
	})

	t.Run("when a stale pid file names a live process", func(t *testing.T) {
		stop := start(t, c)
		files := map[string]string{pidFile(c): "", filepath.Join(c.options.SocketDir, socketName+".lock"): ""}
		for path := range files {
			_, files[path], _ = strings.Cut(read(t, path), "\n")
		}
		stop()
		bystander := c.account.command(t.Context(), "sleep", "600")
		must(t, bystander.Start())
		t.Cleanup(func() { _ = bystander.Wait() })
		for path, rest := range files {
			write(t, path, strconv.Itoa(bystander.Process.Pid)+"\n"+rest)
			must(t, os.Chown(path, int(c.account.uid), int(c.account.gid)))
		}
		restart(t)
	})

	t.Run("when the pid file is empty", func(t *testing.T) {
		write(t, pidFile(c), "")
		restart(t)
	})

	t.Run("when a second server is tried", func(t *testing.T) {
		start(t, c)
		_, err := c.lock(t.Context(), time.Millisecond)
		wantMention(t, err, "another server is still using it")

		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := c.lock(ctx, patience); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want the cancellation", err)
		}
		must(t, c.removeStalePidFiles())
		if !exists(pidFile(c)) {
			t.Error("a running server's pid file was removed")
		}
	})
}

// killParent has another process start the cluster in base, and kills that process.
func killParent(t *testing.T, base string) {
	t.Helper()
	program, err := os.Executable()
	must(t, err)
	parent := exec.CommandContext(t.Context(), program)
	parent.Env = append(os.Environ(), parentVariable+"="+base)
	parent.Stderr = os.Stderr
	stdout, err := parent.StdoutPipe()
	must(t, err)
	must(t, parent.Start())
	_, err = bufio.NewReader(stdout).ReadString('\n')
	must(t, err)
	must(t, parent.Process.Kill())
	wantMention(t, parent.Wait(), "killed")
}
