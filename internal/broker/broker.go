// Package broker is a service's use of NATS: events, and requests across the walls.
// NATS stores nothing, so nothing may depend on a message arriving.
package broker

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"google.golang.org/protobuf/proto"

	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/service"
)

// pingPeriod is a third of the time in which a silent node is given up.
const pingPeriod = 4 * time.Second

// Conn is one service's connection, under its own NATS user.
type Conn struct {
	nats *nats.Conn
	self reach.Name
	log  *slog.Logger

	mu    sync.Mutex
	wakes []func()

	closing   chan struct{}
	answering sync.WaitGroup
}

// Connect returns at once. It moves to another node when one is lost, and keeps trying while all are.
func Connect(self reach.Name, env service.Env) (*Conn, error) {
	c := &Conn{self: self, log: env.Log, closing: make(chan struct{})}
	conn, err := LogIn(self, env,
		nats.Name(string(self)),
		nats.CustomInboxPrefix(reach.InboxPrefix(self)),
		nats.RetryOnFailedConnect(true), nats.MaxReconnects(-1), nats.ReconnectWait(250*time.Millisecond),
		nats.ReconnectJitter(100*time.Millisecond, 100*time.Millisecond), nats.IgnoreAuthErrorAbort(),
		nats.ReconnectHandler(func(*nats.Conn) { c.wakeAll() }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { env.Log.Warn("NATS", "error", err) }))
	if err != nil {
		return nil, fmt.Errorf("connect to NATS: %w", err)
	}
	c.nats = conn
	return c, nil
}

// wakeAll stands in for the events that were missed while no node was connected.
func (c *Conn) wakeAll() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, wake := range c.wakes {
		wake()
	}
}

// Close ends the connection, once the requests that it has taken are answered.
func (c *Conn) Close() {
	close(c.closing)
	defer c.nats.Close()
	answered := make(chan struct{})
	go func() {
		c.answering.Wait()
		close(answered)
	}()
	select {
	case <-answered:
	case <-time.After(service.CallGrace):
	}
}

// Ready returns nil once the broker has taken all that was sent, subscriptions included.
func (c *Conn) Ready(ctx context.Context) error {
	if !c.nats.IsConnected() {
		return errors.New("not connected to NATS")
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	return c.nats.FlushWithContext(ctx)
}

// Emit announces something that is already committed. A failure is only logged: a sweep covers it.
func (c *Conn) Emit(event reach.Event, payload proto.Message) {
	body, err := proto.Marshal(payload)
	if err == nil {
		err = c.nats.Publish(string(event), body)
	}
	if err != nil {
		c.log.Warn("event not sent", "event", event, "error", err)
	}
}

// Hear calls each of wakes for each event. The payload is not passed on: listeners read the database.
func (c *Conn) Hear(event reach.Event, wakes ...func()) error {
	c.mu.Lock()
	c.wakes = append(c.wakes, wakes...)
	c.mu.Unlock()
	_, err := c.nats.Subscribe(string(event), func(*nats.Msg) {
		for _, wake := range wakes {
			wake()
		}
	})
	return err
}
