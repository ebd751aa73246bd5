// Package queue is queue-svc: the panel, the public feed pages, the command line's socket and the publisher.
//
// It trusts a signed-in member and the holder of the admin token. It does not trust
// the drafting services: a proposal is only text until a member decides on its exact revision.
// It holds the key that unseals publishing credentials, and the only database role that writes a decision.
// It can reach PostgreSQL, NATS and the platforms that a person connected.
package queue

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"

	"github.com/pendra/pendra/internal/broker"
	"github.com/pendra/pendra/internal/database"
	"github.com/pendra/pendra/internal/netguard"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/service"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/queue/accounts"
	"github.com/pendra/pendra/services/queue/admin"
	"github.com/pendra/pendra/services/queue/audit"
	"github.com/pendra/pendra/services/queue/feedpage"
	"github.com/pendra/pendra/services/queue/keys"
	"github.com/pendra/pendra/services/queue/members"
	"github.com/pendra/pendra/services/queue/panel"
	"github.com/pendra/pendra/services/queue/publisher"
	"github.com/pendra/pendra/services/queue/review"
	"github.com/pendra/pendra/services/queue/steering"
	"github.com/pendra/pendra/services/queue/store"
)

const upkeepPeriod = 10 * time.Minute

// Run serves until ctx ends.
func Run(ctx context.Context, env service.Env) error {
	guard, err := netguard.New(env.AllowHosts)
	if err != nil {
		return err
	}
	pool, err := database.Open(ctx, env.Secrets.DatabaseURL)
	if err != nil {
		return err
	}
	defer pool.Close()
	bus, err := broker.Connect(reach.Queue, env)
	if err != nil {
		return err
	}
	defer bus.Close()

	db := store.NewDB(pool)
	book := &accounts.Book{
		DB: db, HTTP: &http.Client{Transport: guard.Transport()}, PanelURL: env.PanelURL,
		SealKey: env.Secrets.SealKey, SealTo: env.Secrets.SealTo[reach.Queue],
	}
	sender := publisher.New(db, book.Client, env.Log, publisher.DefaultTiming)
	book.Changed = func(team uuid.UUID) {
		sender.Wake()
		bus.Emit(reach.QueueChanged, &pendrav1.QueueChanged{TeamId: team.String()})
	}
	proposals := review.NewQueue(db, book.Changed)
	if err := errors.Join(bus.Hear(reach.QueueChanged, sender.Wake), bus.Hear(reach.ProposalOpened, proposals.WakeChecker)); err != nil {
		return err
	}

	roster, ring := members.NewRoster(db, env.PanelURL), keys.NewRing(db)
	wheel := steering.NewWheel(db, env.Secrets.SealTo[reach.Scout])
	commands := &admin.Server{Settings: env.Settings, Members: roster, Keys: ring, Accounts: book, Steering: wheel}
	pages := http.NewServeMux()
	pages.Handle("/feed/", feedpage.New(db, env.PanelURL, env.Log))
	pages.Handle("/", panel.New(panel.Parts{
		Settings: env.Settings, Log: env.Log,
		Members: roster, Keys: ring, Accounts: book, Steering: wheel, Review: proposals, Audit: audit.NewLog(db),
	}))
	ready := func(ctx context.Context) error { return errors.Join(pool.Ping(ctx), bus.Ready(ctx)) }

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return env.ServeHTTP(ctx, pages, ready) })
	group.Go(func() error {
		register := func(r grpc.ServiceRegistrar) { pendrav1.RegisterAdminServiceServer(r, commands) }
		return env.ServeRPC(ctx, env.TokenGuard(env.Secrets.AdminToken, database.Explain), register, ready)
	})
	group.Go(func() error {
		sender.Run(ctx)
		return nil
	})
	group.Go(func() error {
		deleteExpired(ctx, env, db)
		return nil
	})
	group.Go(func() error {
		proposals.RunChecker(ctx, env.Log)
		return nil
	})
	return group.Wait()
}

// deleteExpired also holds the audit log to its retention. Whatever reads the other rows checks their time itself.
func deleteExpired(ctx context.Context, env service.Env, db *store.DB) {
	for {
		if err := errors.Join(db.DeleteExpired(ctx), db.PruneAuditLog(ctx)); err != nil && ctx.Err() == nil {
			env.Log.Warn("expired rows were not deleted", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(upkeepPeriod):
		}
	}
}
