package instance

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"strings"

	"github.com/pendra/pendra/internal/metrics"
	"github.com/pendra/pendra/internal/probe"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/service"
)

// Monitoring is the flag of `pendra up` and `pendra serve` that turns metrics on.
type Monitoring struct {
	Metrics string `env:"PENDRA_METRICS" placeholder:"HOST:PORT" help:"Where Prometheus may read /metrics, with no password. Off by default."`
}

// listenForMetrics gives nil if metrics are off.
func (m *Monitoring) listenForMetrics() (net.Listener, error) {
	if strings.TrimSpace(m.Metrics) == "" {
		return nil, nil
	}
	return listenTCP("--metrics", &m.Metrics)
}

// Exporter is `pendra metrics`.
type Exporter struct {
	Listen string `default:"127.0.0.1:7414" placeholder:"HOST:PORT" help:"Where Prometheus may read /metrics, with no password (${default})."`
}

// Run serves every service's metrics until ctx ends.
func (e *Exporter) Run(ctx context.Context, folder Folder, log *slog.Logger) error {
	listener, err := listenTCP("--listen", &e.Listen)
	if err != nil {
		return err
	}
	return exportAll(ctx, listener, folder, log)
}

// exportAll asks each service over its probe socket, so none needs a port or a route.
func exportAll(ctx context.Context, listener net.Listener, folder Folder, log *slog.Logger) error {
	held, _ := folder.AdminSecrets() // A container has none, and is asked for none.
	sources := map[reach.Name]metrics.Source{}
	for _, s := range reach.Table {
		conn, err := service.Dial(s.Name.ProbeSocket(folder.SocketDir()), service.WithToken(held.ProbeTokens[s.Name]))
		if err != nil {
			return err
		}
		defer conn.Close()
		sources[s.Name] = probe.MetricsBehind(conn)
	}
	return export(ctx, listener, sources, log)
}

func export(ctx context.Context, listener net.Listener, sources map[reach.Name]metrics.Source, log *slog.Logger) error {
	log.Info("serving metrics", "address", listener.Addr().String())
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", metrics.Handler(sources, log))
	return service.ServeWeb(ctx, listener, mux, log)
}
