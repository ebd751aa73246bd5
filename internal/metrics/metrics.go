// Package metrics counts what a process does, for Prometheus. Every label's values come from a
// fixed list in the source, so no metric grows with use or names a team, an account or a person.
package metrics

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	dto "github.com/prometheus/client_model/go"

	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/version"
)

// OK is the outcome of a request that was not refused.
const OK = "ok"

var (
	requests = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "pendra_requests_total", Help: "Tool calls, panel requests and calls between services that were answered, by ok or the refusal's code.",
	}, []string{"outcome"})
	served = requests.WithLabelValues(OK)

	toolCalls = prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "pendra_tool_call_seconds", Help: "How long the gateway took over tool calls.",
		Buckets: []float64{0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60},
	}, []string{"tool"})

	sends = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "pendra_sends_total", Help: "Parts of posts that were handed to a platform, by what became of them.",
	}, []string{"platform", "outcome"})
)

func init() {
	// Prometheus sees no increase in a series that begins at one.
	requests.WithLabelValues(refusal.Name(refusal.Internal))
	requests.WithLabelValues(refusal.Name(refusal.Unavailable))
}

// Outcome is OK, or the code of a refusal.
func Outcome(refused *refusal.Error) string {
	if refused == nil {
		return OK
	}
	// The code may be another service's word.
	if name := refusal.Name(refused.Code); refusal.Named(name) != 0 {
		return name
	}
	return refusal.Name(refusal.Internal)
}

// CountRequest counts an answer. refused is nil for one that worked.
func CountRequest(refused *refusal.Error) {
	if refused == nil {
		served.Inc()
	} else {
		requests.WithLabelValues(Outcome(refused)).Inc()
	}
}

// TimeTool records a call to a tool of the catalogue.
func TimeTool(tool string, took time.Duration) {
	toolCalls.WithLabelValues(tool).Observe(took.Seconds())
}

// CountSend counts one part that was handed to a platform.
func CountSend(platform, outcome string) { sends.WithLabelValues(platform, outcome).Inc() }

// Gauge is one reading.
type Gauge struct {
	Name, Help string
	Labels     prometheus.Labels
	Value      float64
}

// Reader takes readings. It runs only during a scrape.
type Reader func(context.Context) ([]Gauge, error)

// Set is the metrics of one process.
type Set struct {
	mu      sync.Mutex
	readers []Reader
}

// Add has a reader asked at each scrape.
func (s *Set) Add(read Reader) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.readers = append(s.readers, read)
}

var goRuntime = sync.OnceValue(func() prometheus.Collector { return collectors.NewGoCollector() })

// Gather gives what it could read, also beside an error.
func (s *Set) Gather(ctx context.Context) ([]*dto.MetricFamily, error) {
	s.mu.Lock()
	readers := slices.Clone(s.readers)
	s.mu.Unlock()
	all := []Gauge{{Name: "pendra_build_info", Help: "Always 1.", Labels: prometheus.Labels{"version": version.String()}, Value: 1}}
	var failed error
	for _, read := range readers {
		gauges, err := read(ctx)
		all, failed = append(all, gauges...), errors.Join(failed, err)
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(requests, toolCalls, sends, goRuntime(), readings(all))
	families, err := registry.Gather()
	return families, errors.Join(failed, err)
}

type readings []Gauge

func (readings) Describe(chan<- *prometheus.Desc) {}

func (r readings) Collect(out chan<- prometheus.Metric) {
	for _, g := range r {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc(g.Name, g.Help, nil, g.Labels), prometheus.GaugeValue, g.Value)
	}
}
