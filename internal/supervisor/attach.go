package supervisor

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
)

// The lines that a supervisor writes to a child's stdin.
const (
	statusReady   = "ready"
	statusWaiting = "waiting"
)

// Attach is the child's side of supervision. The returned context ends when stdin does, which means that the parent
// has died. allReady reports whether all of the supervisor's processes are ready, and is false until it says so.
func Attach(ctx context.Context, stdin io.Reader) (attached context.Context, allReady func() bool) {
	// Stdout and stderr lead to the parent too. Once it is dead, a log line would otherwise kill this process in the
	// middle of its orderly shutdown.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	attached, cancel := context.WithCancel(ctx)
	var ready atomic.Bool
	go func() {
		defer cancel()
		for lines := bufio.NewScanner(stdin); lines.Scan(); {
			ready.Store(lines.Text() == statusReady)
		}
		ready.Store(false)
	}()
	return attached, ready.Load
}
