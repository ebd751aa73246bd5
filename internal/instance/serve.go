package instance

import (
	"context"
	"fmt"
	"log/slog"
	"os"

	"github.com/pendra/pendra/gateway"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/service"
	"github.com/pendra/pendra/internal/supervisor"
	"github.com/pendra/pendra/services/curator"
	"github.com/pendra/pendra/services/queue"
	"github.com/pendra/pendra/services/scout"
	"github.com/pendra/pendra/services/writer"
)

var runners = map[reach.Name]func(context.Context, service.Env) error{
	reach.Gateway: gateway.Run,
	reach.Scout:   scout.Run,
	reach.Curator: curator.Run,
	reach.Writer:  writer.Run,
	reach.Queue:   queue.Run,
}

// Serve is `pendra serve`.
type Serve struct {
	Name string `arg:"" enum:"${services}" help:"One of: ${services}."`
	Options
	BrokerURL  string `name:"nats-url" env:"PENDRA_NATS_URL" default:"nats://127.0.0.1:4222" help:"The NATS server."`
	Supervised bool   `hidden:"" help:"Take the listeners from the parent, and stop when it does."`
}

// Run runs one service until ctx ends.
func (s *Serve) Run(ctx context.Context, folder Folder, log *slog.Logger) (err error) {
	name := reach.Name(s.Name)
	env := service.Env{Log: log.With("service", name), SocketDir: folder.SocketDir(), AllReady: func() bool { return true }}
	if env.Secrets, err = folder.Secrets().Load(name); err != nil {
		return fmt.Errorf("read the secrets of %s, which `pendra init` writes: %w", name, err)
	}
	var own listeners
	if s.Supervised {
		ctx, env.AllReady = supervisor.Attach(ctx, os.Stdin)
		own, err = inherit(name)
	} else {
		own, err = listen(name, env.SocketDir, &s.Options)
	}
	if err != nil {
		return err
	}
	if env.Settings, err = s.Settings(); err != nil {
		return err
	}
	env.BrokerURL, env.RPC, env.HTTP = s.BrokerURL, own.rpc, own.http
	return runners[name](ctx, env)
}
