// Package writer is writer-svc, which serves Writer.
//
// It trusts tickets that the gateway signed, and nothing in a draft. It holds no
// secret but its own logins, and can only open a Pending proposal or an upload.
// It can reach PostgreSQL, and queue-svc over NATS to have the person's own site check an article, and nothing outside.
package writer

import (
	"context"

	"google.golang.org/grpc"

	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/service"
	"github.com/pendra/pendra/internal/service/backing"
	"github.com/pendra/pendra/internal/tools"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/writer/store"
)

// Run serves until ctx ends.
func Run(ctx context.Context, env service.Env) error {
	base, err := backing.Open(ctx, reach.Writer, env)
	if err != nil {
		return err
	}
	defer base.Close()

	shared := tools.New(base.Pool, env.Settings)
	columns := &columnist{Shared: shared, db: store.New(base.Pool), sites: pendrav1.NewSiteServiceClient(base.Bus.Asking(reach.Queue))}
	return base.ServeRole(ctx, func(r grpc.ServiceRegistrar) {
		pendrav1.RegisterWriterServiceServer(r, &proposer{db: store.New(base.Pool), shared: shared, bus: base.Bus, settings: env.Settings})
		pendrav1.RegisterArticleServiceServer(r, columns)
		pendrav1.RegisterAccountServiceServer(r, columns)
		pendrav1.RegisterFindingServiceServer(r, shared)
		pendrav1.RegisterInterestServiceServer(r, shared)
		pendrav1.RegisterPastPostServiceServer(r, shared)
		pendrav1.RegisterProposalServiceServer(r, shared)
		pendrav1.RegisterRejectionServiceServer(r, shared)
		pendrav1.RegisterStyleServiceServer(r, shared)
	})
}
