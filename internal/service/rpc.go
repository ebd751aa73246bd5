package service

import (
	"context"
	"fmt"
	"net"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health/grpc_health_v1"
)

// A fixed window spares the pings with which gRPC would measure a local socket.
const flowWindow = 4 << 20

// maxMessage is well above the largest message, which is a full list of sources.
const maxMessage = 32 << 20

// ServeRPC serves gRPC on the service's socket until ctx ends. Every call but the
// health check passes through guard.
func (e Env) ServeRPC(ctx context.Context, guard grpc.UnaryServerInterceptor, register func(grpc.ServiceRegistrar), ready func(context.Context) error) error {
	e.Readiness.check.Store(&ready)
	return e.ServeOn(ctx, e.RPC, guard, register)
}

// ServeOn is ServeRPC for a further socket.
func (e Env) ServeOn(ctx context.Context, socket net.Listener, guard grpc.UnaryServerInterceptor, register func(grpc.ServiceRegistrar)) error {
	server := grpc.NewServer(
		grpc.StaticStreamWindowSize(flowWindow), grpc.StaticConnWindowSize(flowWindow),
		grpc.NumStreamWorkers(8), grpc.MaxRecvMsgSize(maxMessage), allowPings, e.forPeers(),
		grpc.UnaryInterceptor(func(ctx context.Context, request any, info *grpc.UnaryServerInfo, next grpc.UnaryHandler) (any, error) {
			if info.FullMethod == grpc_health_v1.Health_Check_FullMethodName {
				return next(ctx, request)
			}
			return guard(ctx, request, info, next)
		}))
	register(server)
	e.RegisterHealth(server)

	stopped := make(chan error, 1)
	go func() { stopped <- server.Serve(socket) }()
	select {
	case err := <-stopped:
		return err
	case <-ctx.Done():
	}
	impatience := time.AfterFunc(CallGrace, server.Stop)
	defer impatience.Stop()
	server.GracefulStop()
	return nil
}

// RegisterHealth adds what CheckHealth calls.
func (e Env) RegisterHealth(r grpc.ServiceRegistrar) {
	grpc_health_v1.RegisterHealthServer(r, health{ready: e.Readiness.Check})
}

type health struct {
	grpc_health_v1.UnimplementedHealthServer
	ready func(context.Context) error
}

func (h health) Check(ctx context.Context, _ *grpc_health_v1.HealthCheckRequest) (*grpc_health_v1.HealthCheckResponse, error) {
	if err := h.ready(ctx); err != nil {
		return nil, err
	}
	return &grpc_health_v1.HealthCheckResponse{Status: grpc_health_v1.HealthCheckResponse_SERVING}, nil
}

// Dial connects to a service's socket, and reconnects briskly after it restarts.
func Dial(socket string, options ...grpc.DialOption) (*grpc.ClientConn, error) {
	// The path stays out of the target, which gRPC reads as a URL.
	dial := func(ctx context.Context, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", socket)
	}
	return connect("passthrough:///localhost", dial, insecure.NewCredentials(), options)
}

func connect(target string, dial func(context.Context, string) (net.Conn, error), security credentials.TransportCredentials, options []grpc.DialOption) (*grpc.ClientConn, error) {
	conn, err := grpc.NewClient(target, append(options,
		grpc.WithContextDialer(dial),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxMessage)),
		grpc.WithTransportCredentials(security),
		grpc.WithStaticStreamWindowSize(flowWindow), grpc.WithStaticConnWindowSize(flowWindow),
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: 50 * time.Millisecond, Multiplier: 1.6, Jitter: 0.2, MaxDelay: time.Second},
			MinConnectTimeout: 10 * time.Second,
		}))...)
	if err != nil {
		return nil, fmt.Errorf("connect to %s: %w", target, err)
	}
	return conn, nil
}

// CheckHealth returns nil if the service behind conn is ready.
func CheckHealth(ctx context.Context, conn grpc.ClientConnInterface) error {
	_, err := grpc_health_v1.NewHealthClient(conn).Check(ctx, &grpc_health_v1.HealthCheckRequest{})
	return err
}
