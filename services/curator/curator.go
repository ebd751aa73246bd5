// Package curator is curator-svc, which serves Curator, keeps findings and answers scout-svc.
//
// It trusts tickets that the gateway signed, and nothing that scout-svc sends. It holds
// no secret but its own logins, and its database role can neither propose nor read a
// waiting draft. It can reach PostgreSQL and NATS, and nothing outside.
package curator

import (
	"context"

	"google.golang.org/grpc"

	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/service"
	"github.com/pendra/pendra/internal/service/backing"
	"github.com/pendra/pendra/internal/tools"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/curator/store"
)

// Run serves until ctx ends.
func Run(ctx context.Context, env service.Env) error {
	base, err := backing.Open(ctx, reach.Curator, env)
	if err != nil {
		return err
	}
	defer base.Close()

	db, shared := store.New(base.Pool), tools.New(base.Pool, env.Settings)
	err = base.AnswerRole(ctx, reach.Scout, func(r grpc.ServiceRegistrar) {
		pendrav1.RegisterDeskServiceServer(r, &desk{db: db})
		pendrav1.RegisterInterestServiceServer(r, shared)
		pendrav1.RegisterSourceServiceServer(r, shared)
	})
	if err != nil {
		return err
	}
	return base.ServeRole(ctx, func(r grpc.ServiceRegistrar) {
		pendrav1.RegisterCuratorServiceServer(r, &scorer{db: db})
		pendrav1.RegisterFindingServiceServer(r, shared)
		pendrav1.RegisterInterestServiceServer(r, shared)
		pendrav1.RegisterPastPostServiceServer(r, shared)
		pendrav1.RegisterRejectionServiceServer(r, shared)
	})
}
