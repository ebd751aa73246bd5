package metrics

import (
	"context"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	dto "github.com/prometheus/client_model/go"

	"github.com/pendra/pendra/internal/reach"
)

const (
	// gatherTimeout is under the ten seconds for which Prometheus waits by default.
	gatherTimeout = 8 * time.Second
	serviceLabel  = "service"
	upName        = "pendra_service_up"
)

// Source gives one service's metrics, and says whether it is ready.
type Source func(context.Context) (families []*dto.MetricFamily, ready bool)

// Handler serves the sources' metrics together, each under its service's name.
func Handler(sources map[reach.Name]Source, log *slog.Logger) http.Handler {
	return promhttp.HandlerFor(prometheus.GathererFunc(func() ([]*dto.MetricFamily, error) { return gatherAll(sources) }), promhttp.HandlerOpts{
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn), ErrorHandling: promhttp.ContinueOnError,
		// A compressor would cost more memory than all the metrics.
		DisableCompression: true, MaxRequestsInFlight: 4,
	})
}

func gatherAll(sources map[reach.Name]Source) ([]*dto.MetricFamily, error) {
	ctx, cancel := context.WithTimeout(context.Background(), gatherTimeout)
	defer cancel()
	var (
		asking sync.WaitGroup
		mu     sync.Mutex
		all    prometheus.Gatherers
	)
	up := prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: upName, Help: "1 if the service answers and is ready."}, []string{serviceLabel})
	for name, source := range sources {
		asking.Go(func() {
			families, ready := source(ctx)
			if state := up.WithLabelValues(string(name)); ready {
				state.Set(1)
			}
			families = attribute(families, name)
			mu.Lock()
			defer mu.Unlock()
			all = append(all, prometheus.GathererFunc(func() ([]*dto.MetricFamily, error) { return families, nil }))
		})
	}
	asking.Wait()
	own := prometheus.NewRegistry()
	own.MustRegister(up)
	// The first to name a metric fixes its type, so no service can displace this one.
	return append(prometheus.Gatherers{own}, all...).Gather()
}

// attribute labels metrics with the service that gave them, whatever that service says.
func attribute(families []*dto.MetricFamily, service reach.Name) []*dto.MetricFamily {
	families = slices.DeleteFunc(families, func(f *dto.MetricFamily) bool { return f.GetName() == upName })
	for _, family := range families {
		for _, metric := range family.GetMetric() {
			metric.Label = slices.DeleteFunc(metric.GetLabel(), func(l *dto.LabelPair) bool { return l.GetName() == serviceLabel })
			metric.Label = append(metric.Label, &dto.LabelPair{Name: new(serviceLabel), Value: new(string(service))})
			slices.SortFunc(metric.Label, func(a, b *dto.LabelPair) int { return strings.Compare(a.GetName(), b.GetName()) })
		}
	}
	return families
}
