// Package analyst is analyst-svc, which serves Analyst.
//
// It trusts tickets that the gateway signed, and nothing that an agent sends. It holds no secret
// but its own logins. It can store a style profile and open a Pending source or interest-profile
// proposal, and reads no draft or comment. It can reach PostgreSQL, and queue-svc over NATS to have
// a post's figures read, and nothing outside.
package analyst

import (
	"context"

	"google.golang.org/grpc"

	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/service"
	"github.com/pendra/pendra/internal/service/backing"
	"github.com/pendra/pendra/internal/tools"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/analyst/store"
)

type measurer struct {
	pendrav1.UnimplementedAnalystServiceServer
	db     *store.Queries
	shared *tools.Shared
	meter  pendrav1.MeterServiceClient
}

// Run serves until ctx ends.
func Run(ctx context.Context, env service.Env) error {
	base, err := backing.Open(ctx, reach.Analyst, env)
	if err != nil {
		return err
	}
	defer base.Close()

	shared := tools.New(base.Pool, env.Settings)
	return base.ServeRole(ctx, func(r grpc.ServiceRegistrar) {
		pendrav1.RegisterAnalystServiceServer(r, &measurer{db: store.New(base.Pool), shared: shared, meter: pendrav1.NewMeterServiceClient(base.Bus.Asking(reach.Queue))})
		pendrav1.RegisterSuggestionServiceServer(r, &suggester{db: store.New(base.Pool), bus: base.Bus, settings: env.Settings})
		pendrav1.RegisterAccountServiceServer(r, shared)
		pendrav1.RegisterInterestServiceServer(r, shared)
		pendrav1.RegisterPastPostServiceServer(r, shared)
		pendrav1.RegisterSourceServiceServer(r, shared)
		pendrav1.RegisterStyleServiceServer(r, shared)
	})
}
