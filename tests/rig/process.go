// Package rig runs servers that a test kills, and repeats what fails meanwhile.
package rig

import (
	"errors"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pendra/pendra/internal/supervisor"
)

// Process is a server that the test kills and starts again. Each start has a
// supervisor of its own, so that the test decides how long it stays down.
type Process struct {
	t    *testing.T
	spec supervisor.Process
	log  *os.File

	// down is held from a kill until the next start.
	down             sync.Mutex
	supervisor       *supervisor.Supervisor
	running          *os.Process
	killed, expected atomic.Bool
}

// Start runs a server until the test ends, with its log in the folder logs.
func Start(t *testing.T, logs string, spec supervisor.Process) *Process {
	t.Helper()
	log, err := os.Create(filepath.Join(logs, spec.Name+".log"))
	if err != nil {
		t.Fatal(err)
	}
	p := &Process{t: t, spec: spec, log: log}
	if err := p.start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		p.down.Lock()
		p.supervisor.Stop()
		_ = log.Close()
	})
	return p
}

// Name is that of its supervisor.Process.
func (p *Process) Name() string { return p.spec.Name }

func (p *Process) start() error {
	var command *exec.Cmd
	once := p.spec
	once.Command = func() (_ *exec.Cmd, err error) {
		if command != nil {
			if !p.killed.Swap(true) && !p.expected.Load() {
				p.t.Errorf("%s ended by itself (%s); see %s", p.spec.Name, command.ProcessState, p.log.Name())
			}
			return nil, errors.New("only the test restarts it")
		}
		if command, err = p.spec.Command(); err == nil {
			command.Stderr = p.log
		}
		return command, err
	}
	p.killed.Store(false)
	p.expected.Store(false)
	p.supervisor = supervisor.New(slog.New(slog.DiscardHandler))
	if err := p.supervisor.Start(p.t.Context(), once); err != nil {
		return err
	}
	p.running = command.Process
	return nil
}

// ExpectEnd lets the process end by itself. It then stays down until Kill and the restart.
func (p *Process) ExpectEnd() { p.expected.Store(true) }

// Kill returns once the process is gone, with the function that starts it again. That is nil if it was down already.
func (p *Process) Kill(signal os.Signal) (restart func(after time.Duration)) {
	if !p.down.TryLock() {
		return nil
	}
	if !p.killed.Swap(true) && p.running.Signal(signal) != nil && !p.expected.Load() {
		p.t.Errorf("%s ended by itself; see %s", p.spec.Name, p.log.Name())
	}
	p.supervisor.Stop()
	return func(after time.Duration) {
		defer p.down.Unlock()
		time.Sleep(after)
		// PostgreSQL cannot start until the sessions of the killed server have ended.
		Retry(p.t, "start "+p.spec.Name, func(t testing.TB) {
			if err := p.start(); err != nil {
				t.Fatal(err)
			}
		})
	}
}

// KeptOnFailure is a folder for logs.
func KeptOnFailure(t *testing.T) string {
	dir, err := os.MkdirTemp("", "faults-logs")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the servers' logs are in %s", dir)
		} else {
			_ = os.RemoveAll(dir)
		}
	})
	return dir
}
