package heap

import (
	"runtime"
	"testing"
	"time"
)

func TestMemoryIsFreedOnceAfterWorkHasStopped(t *testing.T) {
	var use usage
	var allocated uint64
	for i, step := range []struct {
		allocates uint64
		frees     bool
	}{{50 << 20, false}, {trickle, false}, {0, true}, {0, false}, {trickle - 1, false}, {worthFreeing, false}, {100, true}} {
		if allocated += step.allocates; use.fellIdle(allocated) != step.frees {
			t.Errorf("step %d: want freeing to be %t", i, step.frees)
		}
	}
}

func TestALargeHeapOnlyDoubles(t *testing.T) {
	becomes := func(percent uint64) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); read("/gc/gogc:percent") != percent; time.Sleep(time.Millisecond) {
			if runtime.GC(); time.Now().After(deadline) {
				t.Fatalf("the percentage stays %d; want %d", read("/gc/gogc:percent"), percent)
			}
		}
	}
	pace(0)
	becomes(800)
	large := make([]byte, headroom)
	becomes(100)
	runtime.KeepAlive(large)
	becomes(800)
}
