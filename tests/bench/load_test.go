package bench

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

// many is the larger of the two numbers of connections.
const many = 16

// load is one kind of call, ready to be made again and again.
type load struct {
	name string
	// call makes a batch's call number n, from 0.
	call func(n int) error
	// cpu gives the CPU time used so far by all that serves the calls.
	cpu func() usage
	limits
	// reset, if there is one, makes room for a batch's calls. It is not timed.
	reset func()
}

// limits are for calls that use something up, cannot overlap, or leave work for later.
type limits struct {
	// most is the number of calls in a batch; 0 for as many as there is time for.
	most int
	// alone says that only one call can be made at a time.
	alone bool
	// lingers is how long after the last call its work may yet begin.
	lingers time.Duration
}

func (l load) connections() []int {
	if l.alone {
		return []int{1}
	}
	return []int{1, many}
}

// result is what a batch of calls took.
type result struct {
	// waits has each call's time, the shortest first.
	waits        []time.Duration
	elapsed, cpu time.Duration
	byProcess    usage
	// baseline is the CPU of an echo just before; 0 unless the case has a budget.
	baseline time.Duration
}

func (r result) cpuPerCall() time.Duration { return r.cpu / time.Duration(max(1, len(r.waits))) }

func (r result) perSecond() float64 { return float64(len(r.waits)) / r.elapsed.Seconds() }

// percentile is by nearest rank, so the 99th of under a hundred calls is the slowest.
func percentile(sorted []time.Duration, p int) time.Duration {
	return sorted[(len(sorted)*p+99)/100-1]
}

// batch calls on each connection once, and then until the time or the calls are used up.
func (l load) batch(t testing.TB, connections int, length time.Duration) (r result) {
	t.Helper()
	var (
		next    atomic.Int64
		adding  sync.Mutex
		calling errgroup.Group
	)
	most, started := cmp.Or(l.most, math.MaxInt), time.Now()
	for range connections {
		calling.Go(func() error {
			for n := int(next.Add(1)) - 1; n < most && (n < connections || time.Since(started) < length); n = int(next.Add(1)) - 1 {
				asked := time.Now()
				if err := l.call(n); err != nil {
					return err
				}
				wait := time.Since(asked)
				adding.Lock()
				r.waits = append(r.waits, wait)
				adding.Unlock()
			}
			return nil
		})
	}
	if err := calling.Wait(); err != nil {
		t.Fatalf("%s: %v", l.name, err)
	}
	r.elapsed = time.Since(started)
	slices.Sort(r.waits)
	return r
}

func (l load) makeRoom() {
	if l.reset != nil {
		l.reset()
	}
}

// warmUp opens the pools' connections and has each prepare its statements. It stops at so many calls, or so long.
func (l load) warmUp(t testing.TB, calls int, length time.Duration) {
	t.Helper()
	if !l.alone {
		l.makeRoom()
		l.most = min(calls, cmp.Or(l.most, calls))
		l.batch(t, many, length)
	}
}

func (l load) measure(t testing.TB, connections int, length time.Duration) result {
	t.Helper()
	l.makeRoom()
	before := l.settle()
	r := l.batch(t, connections, length)
	time.Sleep(l.lingers)
	r.byProcess = l.settle().since(before)
	r.cpu = r.byProcess.total()
	return r
}

// settle waits for the work that calls leave for later, which counts too, and gives the CPU time then.
func (l load) settle() usage {
	const step = 10 * time.Millisecond
	used := l.cpu()
	for range 10 * time.Second / step {
		time.Sleep(step)
		before := used
		if used = l.cpu(); used.total()-before.total() < step/20 {
			break
		}
	}
	return used
}
