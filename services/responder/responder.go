// Package responder is responder-svc, which serves Responder.
//
// It trusts tickets that the gateway signed, and nothing in a comment, a draft or an answer from
// inbox-svc. It holds no secret but its own logins: a mailbox's password passes through it sealed.
// It can keep a comment that came by mail, flag one, and open a Pending reply to one. It can reach
// PostgreSQL, and inbox-svc and queue-svc over NATS, and nothing outside.
package responder

import (
	"context"
	"log/slog"
	"sync"

	"google.golang.org/grpc"

	"github.com/pendra/pendra/internal/broker"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/service"
	"github.com/pendra/pendra/internal/service/backing"
	"github.com/pendra/pendra/internal/tools"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/responder/store"
)

type responder struct {
	pendrav1.UnimplementedResponderServiceServer
	db        *store.Queries
	shared    *tools.Shared
	bus       *broker.Conn
	collector pendrav1.CollectorServiceClient
	inbox     pendrav1.MailScanServiceClient
	settings  service.Settings
	log       *slog.Logger
	mailWake  chan struct{}
}

// Run serves until ctx ends.
func Run(ctx context.Context, env service.Env) error {
	base, err := backing.Open(ctx, reach.Responder, env)
	if err != nil {
		return err
	}
	defer base.Close()

	own := &responder{
		db: store.New(base.Pool), shared: tools.New(base.Pool, env.Settings), bus: base.Bus, settings: env.Settings,
		collector: pendrav1.NewCollectorServiceClient(base.Bus.Asking(reach.Queue)), inbox: pendrav1.NewMailScanServiceClient(base.Bus.Asking(reach.Inbox)),
		log: env.Log, mailWake: make(chan struct{}, 1),
	}
	var timer sync.WaitGroup
	defer timer.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	timer.Go(func() { own.runMailTimer(ctx) })
	return base.ServeRole(ctx, func(r grpc.ServiceRegistrar) {
		pendrav1.RegisterResponderServiceServer(r, own)
		pendrav1.RegisterAccountServiceServer(r, own.shared)
		pendrav1.RegisterProposalServiceServer(r, own.shared)
		pendrav1.RegisterRejectionServiceServer(r, own.shared)
	})
}
