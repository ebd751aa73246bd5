package instance

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"

	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/secrets"
	"github.com/pendra/pendra/internal/service"
)

// addTCP has a service also take over TLS what its sockets take: calls at address, and doctor on the next port.
func (l *listeners) addTCP(name reach.Name, address string, env service.Env) error {
	probeAddress := service.ProbeAddress(address)
	if probeAddress == "" {
		return fmt.Errorf("PENDRA_RPC takes HOST:PORT, such as 0.0.0.0:7412, not %q", address)
	}
	add := func(socket *net.Listener, address string, callers []reach.Name) error {
		plain, err := listenTCP("--rpc", &address)
		if err != nil {
			return err
		}
		secured, err := env.Secured(plain, callers...)
		if err == nil {
			*socket = join(*socket, secured)
		}
		return err
	}
	if err := add(&l.probe, probeAddress, []reach.Name{secrets.Admin}); err != nil || l.rpc == nil {
		return err
	}
	return add(&l.rpc, address, callersOf(name))
}

func callersOf(name reach.Name) (callers []reach.Name) {
	called, _ := reach.Lookup(name)
	for _, s := range reach.Table {
		if s.Calls(called) {
			callers = append(callers, s.Name)
		}
	}
	if name == reach.Queue {
		callers = append(callers, secrets.Admin)
	}
	return callers
}

// joined is two listeners as one, with the first one's address.
type joined struct {
	net.Listener
	other    net.Listener
	accepted chan acceptance
	closed   chan struct{}
	closing  sync.Once
}

type acceptance struct {
	conn net.Conn
	err  error
}

func join(first, second net.Listener) net.Listener {
	j := &joined{Listener: first, other: second, accepted: make(chan acceptance), closed: make(chan struct{})}
	go j.acceptFrom(first)
	go j.acceptFrom(second)
	return j
}

func (j *joined) acceptFrom(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		select {
		case j.accepted <- acceptance{conn, err}:
		case <-j.closed:
			if err == nil {
				_ = conn.Close()
			}
			return
		}
	}
}

func (j *joined) Accept() (net.Conn, error) {
	select {
	case next := <-j.accepted:
		return next.conn, next.err
	case <-j.closed:
		return nil, net.ErrClosed
	}
}

func (j *joined) Close() error {
	j.closing.Do(func() { close(j.closed) })
	return errors.Join(j.Listener.Close(), j.other.Close())
}

// Idle is `pendra idle`. Pendra's image has no other program that could keep a container running.
type Idle struct{}

// Run waits until ctx ends.
func (Idle) Run(ctx context.Context) error {
	<-ctx.Done()
	return nil
}
