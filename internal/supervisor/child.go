package supervisor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"
	"syscall"
	"time"
)

const (
	firstPoll    = 5 * time.Millisecond
	slowestPoll  = 100 * time.Millisecond
	probeTimeout = 10 * time.Second
)

// child is a Process across all of its runs.
type child struct {
	Process
	supervisor *Supervisor
	firstStart chan error    // receives the outcome of the first start, once
	changed    chan struct{} // the supervisor's status may have changed
	ready      bool          // guarded by supervisor.mu
	wasReady   bool          // used by keepRunning's goroutine alone
	retire     func()
	running    sync.WaitGroup
}

func newChild(s *Supervisor, p Process) *child {
	if p.StopSignal == nil {
		p.StopSignal = syscall.SIGTERM
	}
	if p.Ready == nil {
		p.Ready = func(context.Context) error { return nil }
	}
	if p.Retire == nil {
		p.Retire = func() {}
	}
	if p.Release == nil {
		p.Release = func() {}
	}
	return &child{Process: p, supervisor: s, firstStart: make(chan error, 1), changed: make(chan struct{}, 1)}
}

// keepRunning runs the child again and again until ctx ends, unless its first start fails.
func (c *child) keepRunning(ctx context.Context) {
	// Linux sends the parent-death signal when the thread that forked ends, so no other goroutine may have this one.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	timing := c.supervisor.timing
	backoff := timing.minBackoff
	for {
		began := time.Now()
		err := c.runOnce(ctx)
		if !c.wasReady {
			c.firstStart <- fmt.Errorf("start %s: %w", c.Name, err)
			return
		}
		if ctx.Err() != nil {
			return
		}
		if time.Since(began) >= timing.steadyRun {
			backoff = timing.minBackoff
		}
		c.supervisor.log.Warn("restarting a process", "process", c.Name, "cause", err, "after", backoff)
		if !sleep(ctx, backoff) {
			return
		}
		backoff = min(2*backoff, timing.maxBackoff)
	}
}

// runOnce starts the child and returns, when it is gone, why it ended.
func (c *child) runOnce(ctx context.Context) error {
	cmd, err := c.Command()
	if err != nil {
		return err
	}
	defer c.Release()
	outputIsShown := cmd.Stderr != nil
	r, err := startRun(cmd, c.StopSignal)
	if err != nil {
		return err
	}

	live, cancel := context.WithCancel(ctx)
	var helpers sync.WaitGroup
	readiness, limit := make(chan error, 1), c.readyLimit()
	helpers.Go(func() { c.sendStatus(r.stdin, r.exited) })
	helpers.Go(func() { readiness <- c.awaitReady(live, limit) })
	err = c.watch(ctx, r, readiness)

	cancel()
	c.supervisor.update(func() { c.ready = false })
	if killed := r.stop(cmp.Or(c.StopGrace, c.supervisor.timing.stopGrace)); killed {
		c.supervisor.log.Warn("killed a process that did not stop in time", "process", c.Name)
	}
	helpers.Wait()

	if tail := r.output.String(); tail != "" && (!c.wasReady || !outputIsShown) {
		return fmt.Errorf("%w; its last output:\n%s", err, tail)
	}
	return err
}

// watch returns when the run has exited or should be stopped.
func (c *child) watch(ctx context.Context, r *run, readiness <-chan error) error {
	for {
		select {
		case <-ctx.Done():
			return errStopped
		case <-r.exited:
			return fmt.Errorf("it ended (%s)", r.cmd.ProcessState)
		case err := <-readiness:
			if err != nil {
				return err
			}
			c.supervisor.update(func() { c.ready = true })
			if !c.wasReady {
				c.wasReady = true
				c.firstStart <- nil
			}
		}
	}
}

// readyLimit fires when the first start has taken too long. A restart has no limit: it may be waiting for another
// process or recovering, and stopping it would only make it begin again.
func (c *child) readyLimit() <-chan time.Time {
	if c.wasReady {
		return nil
	}
	return time.After(c.supervisor.timing.readyLimit)
}

func (c *child) awaitReady(ctx context.Context, limit <-chan time.Time) error {
	for pause := firstPoll; ; pause = min(pause+pause/8, slowestPoll) {
		probe, cancel := context.WithTimeout(ctx, probeTimeout)
		err := c.Ready(probe)
		cancel()
		if err == nil || errors.Is(err, ErrNeverReady) {
			return err
		}
		select {
		case <-ctx.Done():
			return errStopped
		case <-limit:
			return fmt.Errorf("not ready after %s: %w", c.supervisor.timing.readyLimit, err)
		case <-time.After(pause):
		}
	}
}

// sendStatus keeps one run informed. If the child never reads, only this goroutine blocks, until the pipe is closed.
func (c *child) sendStatus(stdin io.Writer, exited <-chan struct{}) {
	var sent string
	for {
		if status := c.supervisor.status(); status != sent {
			if _, err := io.WriteString(stdin, status+"\n"); err != nil {
				return
			}
			sent = status
		}
		select {
		case <-c.changed:
		case <-exited:
			return
		}
	}
}

// sleep reports whether d passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
