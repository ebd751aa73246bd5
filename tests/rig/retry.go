package rig

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"
)

// Patience only ends a test that has already failed.
const Patience = 90 * time.Second

// Retry repeats an action until it does not call Fatal, and says whether it got so far.
func Retry(t *testing.T, what string, action func(testing.TB)) bool {
	deadline := time.Now().Add(Patience)
	for {
		failure := Try(t, action)
		switch {
		case failure == "":
			return true
		case time.Now().After(deadline):
			t.Errorf("could not %s: %.600s", what, failure)
			return false
		case !Pause(t.Context(), 400*time.Millisecond):
			return false
		}
	}
}

// setback is what an action gave to Fatal.
type setback string

// oneTry lets package instance's helpers, which expect every call to work, be used while calls fail.
type oneTry struct{ testing.TB }

func (oneTry) Fatal(args ...any)                 { panic(setback(fmt.Sprint(args...))) }
func (oneTry) Fatalf(format string, args ...any) { panic(setback(fmt.Sprintf(format, args...))) }

// Try runs an action once, and gives what it passed to Fatal.
func Try(t *testing.T, action func(testing.TB)) (failure string) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case setback:
			failure = string(cause)
		default:
			panic(cause)
		}
	}()
	action(oneTry{t})
	return ""
}

// Pause says whether the time passed before ctx ended.
func Pause(ctx context.Context, wait time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(wait):
		return true
	}
}

// InBackground runs each job until stop is called, or the test ends.
func InBackground(t *testing.T, jobs ...func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	for _, job := range jobs {
		running.Go(func() { job(ctx) })
	}
	stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(stop)
	return stop
}
