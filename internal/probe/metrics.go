package probe

import (
	"context"
	"sync"
	"time"

	dto "github.com/prometheus/client_model/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/pendra/pendra/internal/metrics"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/service"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
)

const (
	readTimeout = 4 * time.Second
	// maxMetrics is many times what any service has.
	maxMetrics = 1 << 20
)

// guard asks for the token, except for a container's metrics: there the socket's volume is the wall, and
// whatever exports them then needs no secret. A scrape is not counted as a request.
func (s *Server) guard() grpc.UnaryServerInterceptor {
	token := s.Env.Secrets.ProbeTokens[s.Name]
	guarded := s.Env.TokenGuard(token, refusal.From)
	return func(ctx context.Context, request any, info *grpc.UnaryServerInfo, next grpc.UnaryHandler) (any, error) {
		if info.FullMethod == pendrav1.ProbeService_Measure_FullMethodName && (s.Confinement == nil || service.HoldsToken(ctx, token)) {
			return next(ctx, request)
		}
		return guarded(ctx, request, info, next)
	}
}

// Metrics is the service's own metrics.Source.
func (s *Server) Metrics(ctx context.Context) (families []*dto.MetricFamily, ready bool) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	var checking sync.WaitGroup
	checking.Go(func() { ready = s.Env.Readiness.Check(ctx) == nil })
	families, err := s.Env.Metrics.Gather(ctx)
	if err != nil {
		s.Env.Log.Warn("some metrics were not read", "error", err)
	}
	checking.Wait()
	return families, ready
}

func (s *Server) Measure(ctx context.Context, _ *pendrav1.MeasureRequest) (*pendrav1.MeasureResponse, error) {
	families, ready := s.Metrics(ctx)
	response := &pendrav1.MeasureResponse{Ready: ready}
	for _, family := range families {
		encoded, err := proto.Marshal(family)
		if err != nil {
			return nil, err
		}
		response.Families = append(response.Families, encoded)
	}
	return response, nil
}

// MetricsBehind reads the metrics of the service at the other end of a probe socket.
func MetricsBehind(conn grpc.ClientConnInterface) metrics.Source {
	client := pendrav1.NewProbeServiceClient(conn)
	return func(ctx context.Context) (families []*dto.MetricFamily, ready bool) {
		response, _ := client.Measure(ctx, &pendrav1.MeasureRequest{}, grpc.MaxCallRecvMsgSize(maxMetrics)) // No answer is "not ready".
		for _, encoded := range response.GetFamilies() {
			if family := new(dto.MetricFamily); proto.Unmarshal(encoded, family) == nil {
				families = append(families, family)
			}
		}
		return families, response.GetReady()
	}
}
