//go:build faults

package faults

import (
	"context"
	"math/rand/v2"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/pendra/pendra/tests/rig"

	"github.com/pendra/pendra/tests/fakes"
)

// storm is everything that goes wrong.
type storm struct {
	t         *testing.T
	site      *site
	world     *fakes.World
	platforms []fakes.Platform
	tally     *tally

	raging atomic.Bool
	// ambushes takes a send that a platform has just accepted, whenever the next ambush is due.
	ambushes chan accepted
	restarts sync.WaitGroup
	// unanswered holds the labels of the parts whose send was accepted without the sender learning so.
	unanswered sync.Map

	refusalsMu sync.Mutex
	refusals   *rand.Rand
}

// accepted is a send whose answer is held back until done is closed.
type accepted struct {
	sender *rig.Process
	done   chan struct{}
}

func newStorm(t *testing.T, world *fakes.World, platforms []fakes.Platform) *storm {
	return &storm{t: t, world: world, platforms: platforms, tally: newTally(), ambushes: make(chan accepted), refusals: chance(refusalStream)}
}

// start gives the function that ends the faults, and returns once every server runs again.
func (s *storm) start() (calm func()) {
	random := chance(callStream)
	s.raging.Store(true)
	s.world.SetFaults(func(call fakes.Call) fakes.Fault { return s.spoil(random, call) })
	stop := rig.InBackground(s.t, s.killAtRandom, s.ambush)
	return func() {
		s.raging.Store(false)
		s.world.SetFaults(nil)
		stop()
		s.restarts.Wait()
	}
}

// killAtRandom deals its victims from a shuffled deck, so that a short run has each of them.
func (s *storm) killAtRandom(ctx context.Context) {
	type blow struct {
		victim *rig.Process
		signal os.Signal
	}
	// SIGINT is PostgreSQL's fast shutdown.
	deck := []blow{{s.site.postgres, syscall.SIGINT}}
	for _, victim := range s.site.processes() {
		deck = append(deck, blow{victim, syscall.SIGKILL})
	}
	for random := chance(killStream); ; {
		for _, i := range random.Perm(len(deck)) {
			if !rig.Pause(ctx, between(random, time.Second, 4*time.Second)) {
				return
			}
			group := killed
			if deck[i].signal != syscall.SIGKILL {
				group = shutDown
			}
			s.strike(deck[i].victim, deck[i].signal, between(random, 0, 2*time.Second), group)
		}
	}
}

// ambush kills between a platform's accepting a send and the record of that, a window that random kills seldom hit.
func (s *storm) ambush(ctx context.Context) {
	random := chance(ambushStream)
	for count := 1; rig.Pause(ctx, between(random, 2*time.Second, 6*time.Second)); count++ {
		select {
		case <-ctx.Done():
		case send := <-s.ambushes:
			victim := send.sender
			if count%5 == 0 {
				victim = s.site.postgres
			}
			s.strike(victim, syscall.SIGKILL, between(random, 0, time.Second), ambushed)
			close(send.done)
		}
	}
}

func (s *storm) strike(victim *rig.Process, signal os.Signal, downFor time.Duration, counted group) {
	if restart := victim.Kill(signal); restart != nil {
		s.tally.add(counted, victim.Name())
		s.restarts.Go(func() { restart(downFor) })
	}
}

func (s *site) processes() []*rig.Process {
	return []*rig.Process{s.postgres, s.nats, s.gateway, s.writer, s.replicas[0], s.replicas[1]}
}
