// Package curator is curator-svc, which serves Curator, keeps findings and answers scout-svc.
//
// It trusts tickets that the gateway signed, and nothing that scout-svc sends. It holds
// no secret but its own logins, and its database role can neither propose nor read a
// waiting draft. It can reach PostgreSQL and NATS, and nothing outside.
package curator

import (
	"context"
	"errors"

	"google.golang.org/grpc"

	"github.com/pendra/pendra/internal/broker"
	"github.com/pendra/pendra/internal/database"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/role"
	"github.com/pendra/pendra/internal/service"
	"github.com/pendra/pendra/internal/tools"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/curator/store"
)

// Run serves until ctx ends.
func Run(ctx context.Context, env service.Env) error {
	curatorsOnly, curatorErr := env.RoleGuard(role.Curator, database.Explain)
	scoutsOnly, scoutErr := env.RoleGuard(role.Scout, database.Explain)
	if err := errors.Join(curatorErr, scoutErr); err != nil {
		return err
	}
	pool, err := database.Open(ctx, env.Secrets.DatabaseURL)
	if err != nil {
		return err
	}
	defer pool.Close()
	bus, err := broker.Connect(reach.Curator, env)
	if err != nil {
		return err
	}
	defer bus.Close()

	db, shared := store.New(pool), tools.New(pool, env.Settings)
	err = bus.Answer(ctx, reach.Scout, scoutsOnly, func(r grpc.ServiceRegistrar) {
		pendrav1.RegisterDeskServiceServer(r, &desk{db: db})
		pendrav1.RegisterInterestServiceServer(r, shared)
		pendrav1.RegisterSourceServiceServer(r, shared)
	})
	if err != nil {
		return err
	}
	return env.ServeRPC(ctx, curatorsOnly, func(r grpc.ServiceRegistrar) {
		pendrav1.RegisterCuratorServiceServer(r, &scorer{db: db})
		pendrav1.RegisterFindingServiceServer(r, shared)
		pendrav1.RegisterInterestServiceServer(r, shared)
		pendrav1.RegisterPastPostServiceServer(r, shared)
		pendrav1.RegisterRejectionServiceServer(r, shared)
	}, func(ctx context.Context) error { return errors.Join(pool.Ping(ctx), bus.Ready(ctx)) })
}
