package fakes

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"time"
)

// Call is a request that is about to be served.
type Call struct {
	Platform string
	IsSend   bool
	Request  *http.Request
	Body     []byte
}

// Fault is what goes wrong with one call.
type Fault struct {
	Kind Kind
	Wait time.Duration
}

// Kind is a kind of fault. The zero one is none.
type Kind string

// The kinds of fault.
const (
	// Delay serves the call after Wait.
	Delay Kind = "delay"
	// Throttle, FailBefore and Drop leave the call undone, with a rate limit of Wait, a 5xx, or a closed connection.
	Throttle   Kind = "throttle"
	FailBefore Kind = "fail before"
	Drop       Kind = "drop"
	// FailAfter and HangUp do the call, then give a 5xx, or close the connection after Wait.
	FailAfter Kind = "fail after"
	HangUp    Kind = "hang up"
	// LandLate closes the connection, and does the call after Wait.
	LandLate Kind = "land late"
)

// SetFaults has choose asked about every call. It is called under a lock; nil ends all faults.
func (w *World) SetFaults(choose func(Call) Fault) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.fault = choose
}

// FailNextSend spoils one send, and nothing else.
func (w *World) FailNextSend(fault Fault) {
	w.SetFaults(func(call Call) (chosen Fault) {
		if call.IsSend {
			chosen, fault = fault, Fault{}
		}
		return chosen
	})
}

// Settle cuts every fault's Wait short, and returns once the calls so far are done. No call may start meanwhile.
func (w *World) Settle() {
	w.EndWaits()
	w.calls.Wait()
}

// EndWaits cuts short the Wait of every call that is under way.
func (w *World) EndWaits() {
	w.mu.Lock()
	defer w.mu.Unlock()
	close(w.waitsEnd)
	w.waitsEnd = make(chan struct{})
}

// faultFor also gives the function that sits out the fault's Wait.
func (w *World) faultFor(call Call) (fault Fault, wait func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.fault != nil {
		fault = w.fault(call)
	}
	end := w.waitsEnd
	return fault, func() {
		select {
		case <-end:
		case <-time.After(fault.Wait):
		}
	}
}

func (w *World) serve(out http.ResponseWriter, r *http.Request) {
	w.calls.Add(1)
	defer w.calls.Done()
	p := w.platformAt(r.Host)
	if p == nil {
		w.Complain("a request went to %s, which is no platform's host", r.Host)
		http.NotFound(out, r)
		return
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	// A platform finishes what it has received, though the caller has gone.
	r = r.Clone(context.WithoutCancel(r.Context()))
	r.Body = io.NopCloser(bytes.NewReader(body))

	switch fault, wait := w.faultFor(Call{p.Name(), p.IsSend(r), r, body}); fault.Kind {
	case Throttle:
		p.Throttle(out, fault.Wait)
	case FailBefore:
		p.Break(out)
	case Drop:
		panic(http.ErrAbortHandler)
	case FailAfter:
		p.ServeHTTP(httptest.NewRecorder(), r)
		p.Break(out)
	case HangUp:
		p.ServeHTTP(httptest.NewRecorder(), r)
		wait()
		panic(http.ErrAbortHandler)
	case LandLate:
		w.calls.Go(func() {
			wait()
			p.ServeHTTP(httptest.NewRecorder(), r)
		})
		panic(http.ErrAbortHandler)
	default:
		wait()
		p.ServeHTTP(out, r)
	}
}
