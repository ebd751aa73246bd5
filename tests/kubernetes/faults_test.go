//go:build kubernetes

package kubernetes

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/pendra/pendra/tests/instance"
)

const (
	// unheard is how long a pod goes on working before its kill, with its answers lost.
	unheard = 250 * time.Millisecond
	// endpointLag is how long a Service goes on sending connections to a pod that has gone.
	endpointLag = 200 * time.Millisecond
)

// trial is a cluster under load.
type trial struct {
	*cluster
	*load
	db *pgxpool.Pool
}

// kill has the victim commit writes that it cannot acknowledge, a window that a kill alone seldom hits.
func (tr trial) kill(victim *pod) {
	rule := fmt.Sprintf("-A faults -s %s ! -d %s -p tcp --tcp-flags PSH PSH -j REJECT --reject-with tcp-reset", victim.ip, tr.of("postgres")[0].ip)
	tr.withPodDown(victim, "was killed", func() func(time.Duration) {
		tr.setFaults(rule)
		time.Sleep(unheard)
		return victim.process.Kill(syscall.SIGKILL)
	})
}

// vanish is the loss of the victim's host: no connection of its is closed, and nothing answers at its address.
func (tr trial) vanish(victim *pod) {
	tr.withPodDown(victim, "had vanished", func() func(time.Duration) {
		tr.cutOff(victim)
		return victim.process.Kill(syscall.SIGKILL)
	})
}

func (tr trial) cutOff(victim *pod) {
	tr.setFaults(fmt.Sprintf("-A faults -s %s -j DROP", victim.ip), fmt.Sprintf("-A faults -d %s -j DROP", victim.ip))
}

// withPodDown requires that calls stop failing while the victim is down.
func (tr trial) withPodDown(victim *pod, how string, strike func() (restart func(after time.Duration))) {
	defer tr.markAway(victim.app())()
	restart := strike()
	time.Sleep(endpointLag)
	victim.ready = false
	tr.route()
	func() {
		defer restart(0)
		defer tr.setFaults()
		tr.awaitCalm(victim.name + " " + how)
	}()
	tr.awaitReady(victim)
}

// awaitTold returns once both an agent and the person have been told this again.
func (tr trial) awaitTold(message string) {
	agent, person := "retryable: "+message, "the panel: "+message
	agents, persons := tr.counted(agent), tr.counted(person)
	instance.WaitFor(tr.load.t, "everyone to be told: "+message, func() bool {
		tr.writeMuch()
		return tr.counted(agent) > agents && tr.counted(person) > persons
	})
}

// duringOutage checks what must hold while PostgreSQL is away: people are told, and Kubernetes would leave every pod in place.
func (tr trial) duringOutage() {
	tr.awaitTold(databaseAway)
	for _, p := range tr.of("gateway", "queue", "writer") {
		if !p.passes(p.Readiness) || !p.passes(p.Liveness) {
			tr.load.t.Errorf("%s fails a probe while PostgreSQL is away", p.name)
		}
	}
}

// stopDatabase takes a signal: SIGKILL is a crash, and SIGINT a shutdown.
func (tr trial) stopDatabase(signal syscall.Signal) {
	restart := tr.of("postgres")[0].process.Kill(signal)
	func() {
		defer restart(0)
		tr.duringOutage()
	}()
	tr.awaitCalm("PostgreSQL was back")
}

// cutOffDatabase is an outage in which no connection is closed or refused.
func (tr trial) cutOffDatabase() {
	tr.cutOff(tr.of("postgres")[0])
	tr.duringOutage()
	tr.setFaults()
	tr.awaitCalm("PostgreSQL could be reached again")
}

// fillDisk first leaves no room for the tables, which fails writes, and then none for the log, which ends the server.
func (tr trial) fillDisk() {
	t, postgres := tr.load.t, tr.of("postgres")[0]
	postgres.process.ExpectEnd()
	ballast, err := os.Create(filepath.Join(postgres.disk, "ballast"))
	must(t, err)
	defer ballast.Close()
	for block := make([]byte, 64<<10); err == nil; {
		_, err = ballast.Write(block)
	}
	if !errors.Is(err, syscall.ENOSPC) {
		t.Fatal(err)
	}
	tr.awaitTold(diskFull)

	instance.WaitFor(t, "the log to need a new file", func() bool {
		_, err := tr.db.Exec(t.Context(), "SELECT pg_logical_emit_message(true, 'test', ''), pg_switch_wal()")
		return err != nil
	})
	tr.awaitTold(databaseAway)
	must(t, ballast.Truncate(0))
	postgres.process.Kill(syscall.SIGKILL)(0)
	tr.awaitCalm("the disk had room again")
}
