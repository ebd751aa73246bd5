// Package supervisor keeps child processes running for as long as their parent lives, and no longer.
//
// Each child's stdin is a pipe from the parent. It says whether all the children are ready, and it closes when the
// parent dies, however that happens; [Attach] reads it. On Linux the kernel also sends the child its stop signal then.
package supervisor

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// ErrNeverReady marks an error from [Process.Ready] that waiting cannot cure, so that Start fails at once.
var ErrNeverReady = errors.New("cannot become ready")

var errStopped = errors.New("the supervisor was stopped")

// Process describes one child.
type Process struct {
	Name string
	// Command returns a fresh command for every start. The supervisor takes over its Stdin and never closes its
	// ExtraFiles, so a listening socket can be handed to one start after another.
	Command func() (*exec.Cmd, error)
	// Ready is polled after each start until it returns nil. Without it, a child is ready once it has started.
	Ready func(ctx context.Context) error
	// StopSignal asks the child to exit. The default is SIGTERM.
	StopSignal os.Signal
	// StopGrace is the wait between that signal and SIGKILL. The default is 20 seconds.
	StopGrace time.Duration
	// StopTurn orders the stop of those that were started together: each waits until all with a lower turn are gone.
	StopTurn int
	// Retire, if set, is called once, when its turn has come. It will not be started again.
	Retire func()
	// Release, if set, frees what Command opened. It is called once for each command, when that has exited or
	// failed to start.
	Release func()
}

type timing struct {
	readyLimit time.Duration // for the first start; long enough for a database to recover on a slow disk
	stopGrace  time.Duration // between the stop signal and SIGKILL
	minBackoff time.Duration
	maxBackoff time.Duration
	steadyRun  time.Duration // a run this long resets the back-off
}

// Supervisor runs groups of processes. Its methods may be called concurrently.
type Supervisor struct {
	log    *slog.Logger
	timing timing

	mu      sync.Mutex
	groups  []*group
	open    bool
	stopped bool
}

// group is the children of one call to Start.
type group struct {
	children []*child
}

func (g *group) stop() {
	turns := map[int][]*child{}
	for _, c := range g.children {
		turns[c.StopTurn] = append(turns[c.StopTurn], c)
	}
	for _, turn := range slices.Sorted(maps.Keys(turns)) {
		for _, c := range turns[turn] {
			c.retire()
		}
		for _, c := range turns[turn] {
			c.running.Wait()
		}
	}
}

// New returns a supervisor that reports restarts and forced stops to log.
func New(log *slog.Logger) *Supervisor {
	return &Supervisor{log: log, timing: timing{
		readyLimit: 2 * time.Minute,
		stopGrace:  20 * time.Second,
		minBackoff: 100 * time.Millisecond,
		maxBackoff: 10 * time.Second,
		steadyRun:  30 * time.Second,
	}}
}

// Start starts the processes together and waits until each has been ready. From then on they are restarted whenever
// they exit, until Stop: ctx bounds only the wait.
//
// If one exits before it is first ready, or takes too long, Start stops them all and returns an error that names it
// and ends with its last output. Groups started earlier keep running.
func (s *Supervisor) Start(ctx context.Context, processes ...Process) error {
	g, err := s.launch(processes)
	if err != nil {
		return err
	}
	waiting, ctx := errgroup.WithContext(ctx)
	for _, c := range g.children {
		waiting.Go(func() error {
			select {
			case err := <-c.firstStart:
				return err
			case <-ctx.Done():
				return ctx.Err()
			}
		})
	}
	if err := waiting.Wait(); err != nil {
		g.stop()
		s.update(func() { s.groups = slices.DeleteFunc(s.groups, func(other *group) bool { return other == g }) })
		return err
	}
	return nil
}

func (s *Supervisor) launch(processes []Process) (*group, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopped {
		return nil, errStopped
	}
	g := new(group)
	for _, p := range processes {
		c := newChild(s, p)
		g.children = append(g.children, c)
		ctx, cancel := context.WithCancel(context.Background())
		c.retire = sync.OnceFunc(func() {
			cancel()
			c.Retire()
		})
		c.running.Go(func() { c.keepRunning(ctx) })
	}
	s.groups = append(s.groups, g)
	return g, nil
}

// Open ends start-up. From now on each child is told whether all processes are ready, when it starts and whenever
// that changes.
func (s *Supervisor) Open() {
	s.update(func() { s.open = true })
}

// Stop stops the groups given to Start, last first, and waits for them. A child that outstays the grace period is
// killed with its process group. The supervisor cannot be used again.
func (s *Supervisor) Stop() {
	var groups []*group
	s.update(func() {
		s.stopped = true
		groups = slices.Clone(s.groups)
	})
	for _, g := range slices.Backward(groups) {
		g.stop()
	}
}

// update makes a change under the lock and then has every child's pipe brought up to date.
func (s *Supervisor) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	for _, g := range s.groups {
		for _, c := range g.children {
			select {
			case c.changed <- struct{}{}:
			default:
			}
		}
	}
}

// status is the line that children should have read last. It is empty during start-up.
func (s *Supervisor) status() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.open {
		return ""
	}
	if s.stopped {
		return statusWaiting
	}
	for _, g := range s.groups {
		for _, c := range g.children {
			if !c.ready {
				return statusWaiting
			}
		}
	}
	return statusReady
}
