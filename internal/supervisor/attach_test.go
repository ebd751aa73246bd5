package supervisor

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"strconv"
	"syscall"
	"testing"
	"time"
)

func TestAttachFollowsThePipe(t *testing.T) {
	t.Parallel()
	stdin, parent := io.Pipe()
	ctx, allReady := Attach(t.Context(), stdin)
	if allReady() {
		t.Error("ready before being told so")
	}
	for _, status := range []string{statusReady, statusWaiting, statusReady} {
		fmt.Fprintln(parent, status)
		eventually(t, status, func() bool { return allReady() == (status == statusReady) })
	}
	must(t, ctx.Err())

	parent.Close()
	<-ctx.Done()
	if allReady() {
		t.Error("still ready without a parent")
	}
}

func TestChildrenEndWhenTheParentIsKilled(t *testing.T) {
	t.Parallel()
	dir := folder(t.TempDir())
	parent := self(t.Context(), "parent")
	parent.Dir = string(dir)
	must(t, parent.Start())
	children := []int{dir.pid(t, "attached")}
	if runtime.GOOS == "linux" {
		children = append(children, dir.pid(t, "deaf"))
	}

	must(t, parent.Process.Kill())
	wantMention(t, parent.Wait(), "killed")
	for _, pid := range children {
		eventually(t, "a child to end", func() bool { return gone(pid) })
	}
	if dir.read("farewell") == "" {
		t.Error("the attached child did not finish its shutdown")
	}
}

func self(ctx context.Context, role string) *exec.Cmd {
	program, err := os.Executable()
	if err != nil {
		panic(err)
	}
	cmd := exec.CommandContext(ctx, program)
	cmd.Env = append(os.Environ(), roleVariable+"="+role)
	return cmd
}

func playParent() {
	ctx := context.Background()
	processes := []Process{{Name: "attached", Command: func() (*exec.Cmd, error) { return self(ctx, "child"), nil }}}
	if runtime.GOOS == "linux" {
		processes = append(processes, folder(".").script("deaf", "up"+idle))
	}
	if err := New(slog.Default()).Start(ctx, processes...); err != nil {
		panic(err)
	}
	time.Sleep(patience)
}

func playChild() {
	signal.Ignore(syscall.SIGTERM) // leaves only the pipe, as on macOS
	ctx, _ := Attach(context.Background(), os.Stdin)
	_ = os.WriteFile("attached.pid", []byte(strconv.Itoa(os.Getpid())), 0o600)
	<-ctx.Done()
	for {
		if _, err := fmt.Fprintln(os.Stderr, "shutting down"); err != nil {
			break
		}
	}
	_ = os.WriteFile("farewell", []byte("done"), 0o600)
}
