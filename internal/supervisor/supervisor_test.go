package supervisor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

// adjusted lets a test change each command of p before it starts.
func adjusted(p Process, adjust func(*exec.Cmd)) Process {
	command := p.Command
	p.Command = func() (*exec.Cmd, error) {
		cmd, err := command()
		adjust(cmd)
		return cmd, err
	}
	return p
}

func TestAGroupStartsTogether(t *testing.T) {
	s, dir := setup(t)
	const meet = `touch $0.here; until [ -e a.here ] && [ -e b.here ]; do sleep 0.01; done; up` + idle
	must(t, s.Start(t.Context(), dir.script("a", meet), dir.script("b", meet)))

	for _, name := range []string{"a", "b"} {
		if dir.read(name+".pid") == "" {
			t.Fatalf("Start returned before %s was ready", name)
		}
		pid := dir.pid(t, name)
		if group, err := syscall.Getpgid(pid); group != pid {
			t.Errorf("%s (%d) is in process group %d (%v), want its own", name, pid, group, err)
		}
	}
}

func TestAnEarlyExitFailsItsGroupOnly(t *testing.T) {
	s, dir := setup(t)
	must(t, s.Start(t.Context(), dir.script("earlier", "up"+idle)))
	err := s.Start(t.Context(),
		dir.script("sibling", "up"+idle),
		dir.script("broken", `until [ -s sibling.pid ]; do sleep 0.01; done; seq 9999 >&2; echo port taken >&2; exit 3`))

	wantMention(t, err, "broken", "exit status 3", "port taken")
	if size := len(fmt.Sprint(err)); size > 2*tailSize {
		t.Errorf("the error has %d bytes, want only the end of the output", size)
	}
	if !gone(dir.pid(t, "sibling")) || gone(dir.pid(t, "earlier")) {
		t.Error("want the sibling stopped and the earlier group running")
	}
}

func TestStartFails(t *testing.T) {
	t.Run("when readiness takes too long", func(t *testing.T) {
		s, dir := setup(t)
		s.timing.readyLimit = time.Millisecond
		slow := dir.script("slow", ":"+idle)
		slow.Ready = func(context.Context) error { return errors.New("still loading") }
		wantMention(t, s.Start(t.Context(), slow), "slow", "not ready after", "still loading")
	})
	t.Run("when readiness is out of reach", func(t *testing.T) {
		s, dir := setup(t)
		locked := dir.script("locked", ":"+idle)
		locked.Ready = func(context.Context) error { return ErrNeverReady }
		wantMention(t, s.Start(t.Context(), locked), "start locked: "+ErrNeverReady.Error())
	})
	t.Run("when the program is missing", func(t *testing.T) {
		s, dir := setup(t)
		missing := adjusted(dir.script("missing", ""), func(cmd *exec.Cmd) { cmd.Path = dir.path("nothing") })
		released := 0
		missing.Release = func() { released++ }
		if err := s.Start(t.Context(), missing); !errors.Is(err, os.ErrNotExist) || released != 1 {
			t.Errorf("got %v and %d releases, want a missing file and one release", err, released)
		}
	})
	t.Run("when its context ends", func(t *testing.T) {
		s, dir := setup(t)
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if err := s.Start(ctx, dir.script("slow", ":"+idle)); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want the cancellation", err)
		}
	})
	t.Run("during and after Stop", func(t *testing.T) {
		s, dir := setup(t)
		slow := dir.script("slow", ":"+idle)
		slow.Ready = func(context.Context) error {
			go s.Stop()
			return errors.New("still loading")
		}
		for range 2 {
			if err := s.Start(t.Context(), slow); !errors.Is(err, errStopped) {
				t.Errorf("got %v, want %v", err, errStopped)
			}
		}
	})
}

func TestRestartsKeepExtraFilesAndBackOff(t *testing.T) {
	s, dir := setup(t)
	s.timing.maxBackoff = 2 * time.Millisecond
	shared, err := os.Create(dir.path("shared"))
	must(t, err)
	defer shared.Close()
	defer s.Stop()
	ctx, cancel := context.WithCancel(t.Context())
	must(t, s.Start(ctx, adjusted(dir.script("worker", "printf x >&3; up"+idle), func(cmd *exec.Cmd) {
		cmd.ExtraFiles = []*os.File{shared}
	})))
	cancel()

	for range 3 {
		dir.crash(t, "worker")
	}
	dir.await(t, "shared", "xxxx")
	log := dir.read("log")
	wantMention(t, log, "process=worker", "signal: killed")
	if strings.Count(log, "after=1ms") != 1 || strings.Count(log, "after=2ms") != 2 {
		t.Errorf("want the back-off to double up to its bound:\n%s", log)
	}
}

func TestChildrenAreToldWhetherAllAreReady(t *testing.T) {
	s, dir := setup(t)
	listener := dir.script("listener", `up; while read -r status; do echo $status >status; done`)
	deaf := dir.script("deaf", `while [ -e hold ]; do sleep 0.01; done; up`+idle)
	must(t, s.Start(t.Context(), listener, deaf))
	if status := s.status(); status != "" {
		t.Errorf("the status before Open is %q, want none", status)
	}
	s.Open()
	dir.await(t, "status", statusReady)

	must(t, os.WriteFile(dir.path("hold"), nil, 0o600))
	dir.crash(t, "deaf")
	dir.await(t, "status", statusWaiting)

	must(t, os.Remove(dir.path("status")))
	dir.crash(t, "listener")
	dir.await(t, "status", statusWaiting)

	must(t, os.Remove(dir.path("hold")))
	dir.await(t, "status", statusReady)
}

func TestAFullPipeBlocksNothing(t *testing.T) {
	t.Parallel()
	r, err := startRun(exec.Command("sleep", "600"), syscall.SIGTERM)
	must(t, err)
	written := make(chan error)
	go func() {
		_, err := r.stdin.Write(make([]byte, 4<<20))
		written <- err
	}()
	if killed := r.stop(patience); killed || <-written == nil {
		t.Error("want a graceful stop that ends the pending write")
	}
}

func TestStopGoesBackwardsWithEachStopSignal(t *testing.T) {
	s, dir := setup(t)
	database := dir.script("database", `trap 'echo $0 >>order; exit' USR1; up`+idle)
	database.StopSignal = syscall.SIGUSR1
	must(t, s.Start(t.Context(), database))
	must(t, s.Start(t.Context(), dir.script("service", `trap 'sleep 0.1; echo $0 >>order; exit' TERM; up`+idle)))

	s.Stop()
	if order := dir.read("order"); order != "service\ndatabase" {
		t.Errorf("stopped in the order %q", order)
	}
	if log := dir.read("log"); log != "" {
		t.Errorf("an orderly stop logged %s", log)
	}
}

func TestStopKillsAStubbornChildAndItsOffspring(t *testing.T) {
	s, dir := setup(t)
	s.timing.stopGrace = time.Millisecond
	const body = `trap '' TERM; sleep 600 >/dev/null 2>&1 & echo $! >offspring.pid; up` + idle
	must(t, s.Start(t.Context(), dir.script("stubborn", body)))

	s.Stop()
	if !gone(dir.pid(t, "stubborn")) {
		t.Error("Stop returned while the child was running")
	}
	eventually(t, "the offspring to end", func() bool { return gone(dir.pid(t, "offspring")) })
	wantMention(t, dir.read("log"), "killed", "stubborn")
}

func TestTheCommandKeepsItsOutputAndAttributes(t *testing.T) {
	s, dir := setup(t)
	var output bytes.Buffer
	var started *exec.Cmd
	err := s.Start(t.Context(), adjusted(dir.script("talker", "echo to-stdout; echo to-stderr >&2"), func(cmd *exec.Cmd) {
		cmd.Stdout, cmd.Stderr = &output, &output
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		started = cmd
	}))

	wantMention(t, err, "to-stdout", "to-stderr")
	wantMention(t, &output, "to-stdout", "to-stderr")
	if !started.SysProcAttr.Setsid {
		t.Error("Setsid was dropped")
	}
}
