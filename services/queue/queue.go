// Package queue is queue-svc: the panel, the OAuth server, the Telegram bots, the public feed pages and images, the command line's socket, the publisher,
// and all reading of comments and figures from the platforms.
//
// It trusts a signed-in or paired member, and the holder of the admin token. It does not trust
// the drafting services: a proposal is only text until a member decides on its exact revision.
// It holds the key that unseals publishing credentials, and the only database role that writes a decision.
// It can reach PostgreSQL, NATS and the platforms, bots and webhooks that a person set up. It reads no page:
// scout-svc does that for a card or an OAuth client, and its answer is not trusted. The drafting services may ask it, with
// their caller's ticket, to read an account's comments or a post's figures, or to have a site check an
// article and open its Pending proposal, and for nothing else. studio-svc may ask it for the credential of a live run's current step.
package queue

import (
	"context"
	"errors"
	"net/http"
	"time"
	"uuid"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"

	"github.com/pendra/pendra/internal/changes"
	"github.com/pendra/pendra/internal/database"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/service"
	"github.com/pendra/pendra/internal/service/backing"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/queue/accounts"
	"github.com/pendra/pendra/services/queue/admin"
	"github.com/pendra/pendra/services/queue/alarms"
	"github.com/pendra/pendra/services/queue/articles"
	"github.com/pendra/pendra/services/queue/audit"
	"github.com/pendra/pendra/services/queue/bot"
	"github.com/pendra/pendra/services/queue/comments"
	"github.com/pendra/pendra/services/queue/feedpage"
	"github.com/pendra/pendra/services/queue/figures"
	"github.com/pendra/pendra/services/queue/grants"
	"github.com/pendra/pendra/services/queue/keys"
	"github.com/pendra/pendra/services/queue/mailbox"
	"github.com/pendra/pendra/services/queue/media"
	"github.com/pendra/pendra/services/queue/members"
	"github.com/pendra/pendra/services/queue/panel"
	"github.com/pendra/pendra/services/queue/publisher"
	"github.com/pendra/pendra/services/queue/review"
	"github.com/pendra/pendra/services/queue/status"
	"github.com/pendra/pendra/services/queue/steering"
	"github.com/pendra/pendra/services/queue/store"
	"github.com/pendra/pendra/services/queue/studio"
	"github.com/pendra/pendra/services/queue/upkeep"
	"github.com/pendra/pendra/services/queue/webhook"
)

// Run serves until ctx ends.
func Run(ctx context.Context, env service.Env) error {
	platforms, err := accounts.Reach(env.Settings)
	if err != nil {
		return err
	}
	receivers, err := webhook.Client(env.AllowHosts)
	if err != nil {
		return err
	}
	base, err := backing.Open(ctx, reach.Queue, env)
	if err != nil {
		return err
	}
	defer base.Close()

	db, bus := store.NewDB(base.Pool), base.Bus
	book := &accounts.Book{
		DB: db, Env: platforms, PanelURL: env.PanelURL,
		SealKey: env.Secrets.SealKey, SealTo: env.Secrets.SealTo[reach.Queue],
	}
	sender := publisher.New(db, book, env.MediaURL, env.Log, publisher.DefaultTiming)
	book.Changed = func(team uuid.UUID) {
		sender.Wake()
		bus.Emit(reach.QueueChanged, &pendrav1.QueueChanged{TeamId: team.String()})
	}
	rulebook := proposal.Rulebook{ServesImages: env.MediaURL != ""}
	pages := pendrav1.NewCardServiceClient(bus.Asking(reach.Scout))
	proposals := review.NewQueue(db, rulebook, pages, articles.Checker{DB: db, Accounts: book}, book.Changed)
	sender.Tried = func(id uuid.UUID) { bus.Emit(reach.PostTried, &pendrav1.PostTried{ProposalId: id.String()}) }
	bell := new(changes.Bell)
	err = errors.Join(
		bus.Hear(reach.QueueChanged, sender.Wake, bell.Ring),
		bus.Hear(reach.ProposalOpened, proposals.WakeChecker, bell.Ring),
		bus.Hear(reach.CommentFlagged, bell.Ring),
		bus.Hear(reach.PostTried, bell.Ring))
	if err != nil {
		return err
	}

	ledger := &figures.Ledger{DB: db, Accounts: book, Rulebook: rulebook, Log: env.Log}
	collector := &comments.Collector{DB: db, Accounts: book, Log: env.Log}
	columns := &articles.Desk{DB: db, Accounts: book, Settings: env.Settings, Opened: func(team uuid.UUID) {
		proposals.WakeChecker()
		book.Changed(team)
	}}
	releaser := &articles.Releaser{DB: db, Pages: pages, Log: env.Log, Changes: bell, Changed: book.Changed}
	err = errors.Join(
		base.AnswerRole(ctx, reach.Analyst, ledger.Register),
		base.AnswerRole(ctx, reach.Responder, collector.Register),
		base.AnswerRole(ctx, reach.Writer, columns.Register))
	if err != nil {
		return err
	}

	drafts := &studio.Desk{
		DB: db, Rulebook: rulebook, Models: pendrav1.NewModelServiceClient(bus.Asking(reach.Studio)), SealTo: env.Secrets.SealTo[reach.Studio],
		Log: env.Log, Changed: columns.Opened,
		Steered: func(run uuid.UUID) { bus.Emit(reach.RunSteered, &pendrav1.RunChanged{RunId: run.String()}) },
	}
	err = errors.Join(
		bus.Answer(ctx, reach.Studio, env.AskerGuard(database.Explain), drafts.Register),
		bus.Hear(reach.RunSteered, drafts.Progress.Ring),
		bus.Hear(reach.RunAdvanced, drafts.Progress.Ring),
		bus.Hear(reach.RunEnded, drafts.Progress.Ring, bell.Ring))
	if err != nil {
		return err
	}

	setup := new(changes.Bell)
	bots := &bot.Bots{
		DB: db, Review: proposals, HTTP: platforms.HTTP, SealKey: book.SealKey, SealTo: book.SealTo, PanelURL: env.PanelURL,
		Log: env.Log, Changes: bell, Setup: setup, Changed: book.Changed,
	}
	hooks := &webhook.Hooks{
		DB: db, HTTP: receivers, SealKey: book.SealKey, SealTo: book.SealTo, PanelURL: env.PanelURL,
		Log: env.Log, Changes: bell, Setup: setup,
	}
	watch := &alarms.Watch{
		DB: db, Accounts: book, Review: proposals, Studio: drafts, Log: env.Log, Changes: bell, Setup: setup,
		Listeners: []alarms.Listener{bots.Listen, hooks.Listen}, Told: book.Changed,
	}

	roster, ring := members.NewRoster(db, env.PanelURL), keys.NewRing(db)
	roster.Deleted = func(ctx context.Context, by store.Actor) {
		// Its audit log has gone with it.
		env.Log.InfoContext(ctx, "a team was deleted", "team", by.Team, "member", by.Member, "via", by.Via)
		book.Changed(by.Team)
	}
	sweeper := upkeep.Sweeper{DB: db}
	board := &status.Board{DB: db, PingDatabase: base.Pool.Ping, PingBroker: bus.Ready, Inbox: bus.Asking(reach.Inbox)}
	env.Metrics.Add(board.Gauges)
	wheel := steering.NewWheel(db, env.Secrets.SealTo[reach.Scout], bus.Asking(reach.Scout), book.Changed)
	commands := &admin.Server{Settings: env.Settings, Members: roster, Keys: ring, Accounts: book, Steering: wheel}
	apps := &grants.Server{Settings: env.Settings, DB: db, Documents: pendrav1.NewClientServiceClient(bus.Asking(reach.Scout)), Log: env.Log}
	web := http.NewServeMux()
	apps.Mount(web)
	web.Handle("/feed/", feedpage.New(db, env.PanelURL, env.Log))
	web.Handle("/", panel.New(panel.Parts{
		Settings: env.Settings, Log: env.Log,
		Members: roster, Keys: ring, Grants: apps, Accounts: book, Steering: wheel, Review: proposals, Audit: audit.NewLog(db), Changes: bell,
		Bots: bots, Webhooks: hooks, Figures: ledger, Collector: collector, Status: board, Upkeep: sweeper, Studio: drafts,
		Comments:  &comments.Desk{DB: db, Rulebook: rulebook, Changed: book.Changed},
		Mailboxes: &mailbox.Boxes{DB: db, Inbox: bus.Asking(reach.Inbox), SealTo: env.Secrets.SealTo[reach.Inbox]},
	}))
	ready := func(ctx context.Context) error { return errors.Join(base.Ready(ctx), sender.Ready(ctx)) }

	group, ctx := errgroup.WithContext(ctx)
	front := throttled(media.Before(web, db, env.Settings, env.Log), env.RateLimit)
	group.Go(func() error { return env.ServeHTTP(ctx, front, ready) })
	group.Go(func() error {
		register := func(r grpc.ServiceRegistrar) { pendrav1.RegisterAdminServiceServer(r, commands) }
		return env.ServeRPC(ctx, env.TokenGuard(env.Secrets.AdminToken, database.Explain), register, ready)
	})
	for _, run := range []func(context.Context){sender.Run, bots.Run, hooks.Run, watch.Run, ledger.Run, collector.Run, releaser.Run, drafts.Run} {
		group.Go(func() error {
			run(ctx)
			return nil
		})
	}
	repeat := func(period time.Duration, complaint string, work func(context.Context) error) {
		group.Go(func() error {
			upkeep.Repeat(ctx, period, env.Log, complaint, work)
			return nil
		})
	}
	repeat(upkeep.Period, "expired rows were not deleted", sweeper.DeleteExpired)
	repeat(upkeep.RetentionPeriod, "old records were not deleted", sweeper.DeleteOld)
	repeat(upkeep.Period, "credentials were not renewed", book.RenewDue)
	group.Go(func() error {
		proposals.RunChecker(ctx, env.Log)
		return nil
	})
	return group.Wait()
}
