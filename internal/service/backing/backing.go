// Package backing starts a service that has a database role. It is apart from package service
// so that those without one do not import the driver.
package backing

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5/pgxpool"
	"google.golang.org/grpc"

	"github.com/pendra/pendra/internal/broker"
	"github.com/pendra/pendra/internal/database"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/service"
)

// Base is a service's connections.
type Base struct {
	Pool *pgxpool.Pool
	// Bus is nil if the reach table gives the service no subjects.
	Bus *broker.Conn

	env  service.Env
	self reach.Service
}

// Open returns at once. Each connection is made when its server is there.
func Open(ctx context.Context, name reach.Name, env service.Env) (b *Base, err error) {
	b = &Base{env: env}
	b.self, _ = reach.Lookup(name)
	if b.Pool, err = database.Open(ctx, env.Secrets.DatabaseURL); err != nil {
		return nil, err
	}
	if b.self.UsesBroker() {
		if b.Bus, err = broker.Connect(name, env); err != nil {
			b.Pool.Close()
			return nil, err
		}
	}
	return b, nil
}

// Close ends the broker's connection first, since answers under way still need the database.
func (b *Base) Close() {
	if b.Bus != nil {
		b.Bus.Close()
	}
	b.Pool.Close()
}

// Ready returns nil if the database and the broker answer.
func (b *Base) Ready(ctx context.Context) error {
	err := b.Pool.Ping(ctx)
	if b.Bus != nil {
		err = errors.Join(err, b.Bus.Ready(ctx))
	}
	return err
}

// ServeRole serves the holders of the service's own role's tickets until ctx ends.
func (b *Base) ServeRole(ctx context.Context, register func(grpc.ServiceRegistrar)) error {
	guard, err := b.env.RoleGuard(b.self.Role, database.Explain)
	if err != nil {
		return err
	}
	return b.env.ServeRPC(ctx, guard, register, b.Ready)
}

// AnswerRole serves another service over NATS, for callers that hold a ticket of that service's role.
func (b *Base) AnswerRole(ctx context.Context, asker reach.Name, register func(grpc.ServiceRegistrar)) error {
	asking, _ := reach.Lookup(asker)
	guard, err := b.env.RoleGuard(asking.Role, database.Explain)
	if err != nil {
		return err
	}
	return b.Bus.Answer(ctx, asker, guard, register)
}
