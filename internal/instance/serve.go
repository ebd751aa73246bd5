package instance

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/pendra/pendra/gateway"
	"github.com/pendra/pendra/internal/heap"
	"github.com/pendra/pendra/internal/metrics"
	"github.com/pendra/pendra/internal/probe"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/service"
	"github.com/pendra/pendra/internal/supervisor"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/analyst"
	"github.com/pendra/pendra/services/curator"
	"github.com/pendra/pendra/services/inbox"
	"github.com/pendra/pendra/services/queue"
	"github.com/pendra/pendra/services/responder"
	"github.com/pendra/pendra/services/scout"
	"github.com/pendra/pendra/services/studio"
	"github.com/pendra/pendra/services/writer"
)

var runners = map[reach.Name]func(context.Context, service.Env) error{
	reach.Gateway:   gateway.Run,
	reach.Scout:     scout.Run,
	reach.Curator:   curator.Run,
	reach.Writer:    writer.Run,
	reach.Queue:     queue.Run,
	reach.Inbox:     inbox.Run,
	reach.Responder: responder.Run,
	reach.Analyst:   analyst.Run,
	reach.Studio:    studio.Run,
}

// Serve is `pendra serve`.
type Serve struct {
	Name string `arg:"" enum:"${services}" help:"One of: ${services}."`
	Options
	Monitoring
	BrokerURL  string   `name:"nats-url" env:"PENDRA_NATS_URL" default:"nats://127.0.0.1:4222" help:"The NATS server, or a cluster's nodes separated by commas."`
	RPC        string   `name:"rpc" env:"PENDRA_RPC" placeholder:"HOST:PORT" help:"Where the service takes calls from other hosts, over TLS. It answers doctor on the next port."`
	GatewayURL string   `name:"gateway-url" env:"PENDRA_GATEWAY_URL" default:"http://${mcp}" help:"Where studio reaches the gateway inside the installation."`
	Supervised bool     `hidden:"" help:"Take the listeners from the parent, and stop when it does."`
	OwnPorts   []uint16 `hidden:"" help:"The ports of Pendra's own parts, which a supervised service gives up."`
}

// Run runs one service until ctx ends.
func (s *Serve) Run(ctx context.Context, folder Folder, peers service.Peers, log *slog.Logger, out io.Writer) (err error) {
	go heap.Manage(ctx)
	name := reach.Name(s.Name)
	env := service.Env{
		Log: log.With("service", name), SocketDir: folder.SocketDir(), Readiness: new(service.Readiness), Metrics: new(metrics.Set),
		AllReady: func() bool { return true },
	}
	if env.Secrets, err = folder.Secrets().Load(name); err != nil {
		return fmt.Errorf("read the secrets of %s, which `pendra init` writes: %w", name, err)
	}
	s.RPC = strings.TrimSpace(s.RPC)
	env.Peers, env.Replica = peers, s.RPC != ""
	var own listeners
	if s.Supervised {
		ctx, env.AllReady = supervisor.Attach(ctx, os.Stdin)
		own, err = inherit(name)
	} else {
		own, err = listen(name, env.SocketDir, &s.Options)
	}
	if err == nil && env.Replica {
		err = own.addTCP(name, s.RPC, env)
	}
	if err != nil {
		return err
	}
	if env.Settings, err = s.Settings(); err != nil {
		return err
	}
	env.BrokerURL, env.GatewayURL, env.RPC, env.HTTP = s.BrokerURL, s.GatewayURL, own.rpc, own.http

	scraped, err := s.listenForMetrics()
	if err != nil {
		return err
	}

	group, ctx := errgroup.WithContext(ctx)
	prober := &probe.Server{Name: name, Env: env}
	// A container has its own fence. Processes that share a machine have only the kernel's.
	if s.Supervised {
		if prober.Confinement, err = confineService(ctx, group, name, folder, env, s.OwnPorts); err != nil {
			return err
		}
	}
	group.Go(func() error { return prober.Serve(ctx, own.probe) })
	group.Go(func() error { return runners[name](ctx, env) })
	if scraped != nil {
		group.Go(func() error {
			return export(ctx, scraped, map[reach.Name]metrics.Source{name: prober.Metrics}, env.Log)
		})
	}
	if name == reach.Queue && !s.Supervised {
		group.Go(func() error { return printOwnerLink(ctx, folder, env, out) })
	}
	return group.Wait()
}

// printOwnerLink does for a container what `pendra up` does at its start.
func printOwnerLink(ctx context.Context, folder Folder, env service.Env, out io.Writer) error {
	admin, err := folder.dialAdmin(nil, env.Secrets)
	if err != nil {
		return err
	}
	defer admin.Close()
	for ctx.Err() == nil {
		// Each replica's link would undo the one before.
		first, err := admin.Bootstrap(ctx, &pendrav1.BootstrapRequest{WithoutLink: env.Replica})
		if err == nil {
			if link := first.GetLink(); link != nil {
				fmt.Fprintf(out, "\nSet your password at this link, which works once:\n\n  %s\n\n", link.GetUrl())
			}
			break
		}
		time.Sleep(time.Second) // The database is not up yet.
	}
	return nil
}

// Health is `pendra health`.
type Health struct {
	Name  string `arg:"" enum:"${services}" help:"One of: ${services}."`
	Alive bool   `help:"Ask only whether it answers, not whether it reaches what it needs."`
}

// Run returns nil if the service is ready.
func (h *Health) Run(ctx context.Context, folder Folder) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	socket := reach.Name(h.Name).ProbeSocket(folder.SocketDir())
	if !h.Alive {
		return checkSocket(ctx, socket)
	}
	conn, err := service.Dial(socket)
	if err != nil {
		return err
	}
	defer conn.Close()
	return service.AwaitGreeting(ctx, conn)
}
