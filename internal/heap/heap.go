// Package heap sets how a long-running process collects its garbage: seldom while it is busy,
// and at once when it falls idle. Go's defaults do the opposite for a small heap.
package heap

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// headroom is the least garbage that may gather between two collections.
	headroom = 32 << 20
	// smallest is the heap that the runtime reckons with, however little is live.
	smallest = 4 << 20

	// A process is idle if it allocates less than trickle in a period. Memory is given back once there is worthFreeing.
	period       = 4 * time.Second
	trickle      = 256 << 10
	worthFreeing = 1 << 20
)

// Manage runs until ctx ends. An operator's own GOGC is left as it is.
func Manage(ctx context.Context) {
	if os.Getenv("GOGC") == "" {
		pace(0)
	}
	var use usage
	for ticks := time.Tick(period); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		if use.fellIdle(read("/gc/heap/allocs:bytes")) {
			runtime.GC() // It takes two collections to empty a sync.Pool.
			debug.FreeOSMemory()
		}
	}
}

// pace sets the collector's percentage now and after every collection, so that a heap that grows large only doubles.
func pace(present int) {
	wanted := percentFor(read("/gc/heap/live:bytes"))
	if wanted != present {
		debug.SetGCPercent(wanted)
	}
	runtime.AddCleanup(new(*byte), pace, wanted)
}

// percentFor goes in steps of 100, since each change stops the world.
func percentFor(live uint64) int { return 100 * int(max(1, headroom/max(live, smallest))) }

// usage follows the total that a process has allocated.
type usage struct{ atLastLook, atLastFreeing uint64 }

func (u *usage) fellIdle(allocated uint64) bool {
	idle := allocated-u.atLastLook < trickle && allocated-u.atLastFreeing >= worthFreeing
	if u.atLastLook = allocated; idle {
		u.atLastFreeing = allocated
	}
	return idle
}

func read(metric string) uint64 {
	sample := []metrics.Sample{{Name: metric}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
