// Package studio is studio-svc, which serves Operator, and runs the studio's stages and the daily chain.
//
// It trusts tickets that the gateway signed, and nothing that an agent or a model sends. It holds the key
// that unseals the providers' keys, and for each live run the credential of its current step, which
// queue-svc gives out. It can start a draft for an Operator who has just called, and propose that draft's text.
// It can reach PostgreSQL, NATS, the gateway and the providers that a person set up. It reads no feed or page.
package studio

import (
	"context"
	"errors"
	"net/http"
	"uuid"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"

	"github.com/pendra/pendra/internal/broker"
	"github.com/pendra/pendra/internal/changes"
	"github.com/pendra/pendra/internal/database"
	"github.com/pendra/pendra/internal/netguard"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/service"
	"github.com/pendra/pendra/internal/service/backing"
	"github.com/pendra/pendra/internal/tools"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/studio/runner"
	"github.com/pendra/pendra/services/studio/store"
)

type operator struct {
	pendrav1.UnimplementedOperatorServiceServer
	pendrav1.UnimplementedStudioServiceServer
	pool     store.DBTX
	db       *store.Queries
	shared   *tools.Shared
	bus      *broker.Conn
	settings service.Settings
	// steered wakes the runner, and ended whoever waits for a draft.
	steered, ended changes.Bell
	stopping       <-chan struct{}
}

// Run serves until ctx ends.
func Run(ctx context.Context, env service.Env) error {
	guard, err := netguard.New(env.AllowHosts)
	if err != nil {
		return err
	}
	base, err := backing.Open(ctx, reach.Studio, env)
	if err != nil {
		return err
	}
	defer base.Close()

	group, ctx := errgroup.WithContext(ctx)
	o := &operator{
		pool: base.Pool, db: store.New(base.Pool), shared: tools.New(base.Pool, env.Settings), bus: base.Bus, settings: env.Settings, stopping: ctx.Done(),
	}
	worker := &runner.Runner{
		DB: base.Pool, Rulebook: proposal.Rulebook{ServesImages: env.MediaURL != ""}, Steps: pendrav1.NewStageServiceClient(base.Bus.Asking(reach.Queue)),
		GatewayURL: env.GatewayURL, Web: &http.Client{Transport: guard.Transport()}, SealKey: env.Secrets.SealKey, Log: env.Log, Steered: o.steered.Next,
		Emit: func(event reach.Event, run uuid.UUID) {
			base.Bus.Emit(event, &pendrav1.RunChanged{RunId: run.String()})
		},
	}
	err = errors.Join(
		base.Bus.Hear(reach.RunSteered, o.steered.Ring, o.ended.Ring),
		base.Bus.Hear(reach.RunEnded, o.ended.Ring),
		base.Bus.Answer(ctx, reach.Queue, env.AskerGuard(database.Explain), func(r grpc.ServiceRegistrar) {
			pendrav1.RegisterModelServiceServer(r, tester{runner: worker})
		}))
	if err != nil {
		return err
	}
	group.Go(func() error {
		worker.Run(ctx)
		return nil
	})
	group.Go(func() error {
		return base.ServeRole(ctx, func(r grpc.ServiceRegistrar) {
			pendrav1.RegisterOperatorServiceServer(r, o)
			pendrav1.RegisterStudioServiceServer(r, o)
			pendrav1.RegisterAccountServiceServer(r, o.shared)
		})
	})
	return group.Wait()
}

func (o *operator) GetWorkspaceScaffold(ctx context.Context, request *pendrav1.GetWorkspaceScaffoldRequest) (*pendrav1.GetWorkspaceScaffoldResponse, error) {
	accounts, err := o.shared.ScopeOf(ctx, request.GetAccount())
	if err != nil {
		return nil, err
	}
	return tools.Scaffold(o.settings, accounts, request)
}
