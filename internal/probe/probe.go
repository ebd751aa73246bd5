// Package probe answers `pendra doctor` from inside a running service, so that
// what it finds is what that process could really do.
package probe

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"google.golang.org/grpc"

	"github.com/pendra/pendra/internal/broker"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/service"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
)

// connectTimeout ends a trial whose packets are dropped. Everything tried is on the same machine or network.
const connectTimeout = 2 * time.Second

// Server is one service's probe.
type Server struct {
	pendrav1.UnimplementedProbeServiceServer
	Name        reach.Name
	Env         service.Env
	Confinement *pendrav1.Confinement
}

// Serve answers the holder of the service's probe token until ctx ends.
func (s *Server) Serve(ctx context.Context, socket net.Listener) error {
	return s.Env.ServeOn(ctx, socket, s.guard(), func(r grpc.ServiceRegistrar) { pendrav1.RegisterProbeServiceServer(r, s) })
}

// Describe gives IP addresses, so that a name which another service cannot resolve is not taken for a wall.
func (s *Server) Describe(ctx context.Context, _ *pendrav1.DescribeRequest) (*pendrav1.DescribeResponse, error) {
	described := &pendrav1.DescribeResponse{Confinement: s.Confinement}
	if s.Env.HTTP != nil {
		described.Web = s.webAddresses()
	}
	if s.Env.Secrets.DatabaseURL != "" {
		described.Database = Resolve(ctx, DatabaseAddresses(s.Env.Secrets.DatabaseURL)...)
	}
	if nodes, _, err := broker.Nodes(s.Env.BrokerURL); err == nil && s.Env.Secrets.BrokerPassword != "" {
		described.Broker = Resolve(ctx, nodes...)
	}
	return described, nil
}

func (s *Server) webAddresses() []string {
	listening := s.Env.HTTP.Addr().(*net.TCPAddr).AddrPort()
	if !listening.Addr().IsUnspecified() {
		return []string{listening.String()}
	}
	addresses := []string{netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), listening.Port()).String()}
	// A confined service may not list interfaces, and shares loopback with the others anyway.
	interfaces, _ := net.InterfaceAddrs()
	for _, own := range interfaces {
		if prefix, err := netip.ParsePrefix(own.String()); err == nil && prefix.Addr().IsGlobalUnicast() {
			addresses = append(addresses, netip.AddrPortFrom(prefix.Addr(), listening.Port()).String())
		}
	}
	return addresses
}

// DatabaseAddresses lists each host:port or socket path that a PostgreSQL URL leads to.
func DatabaseAddresses(databaseURL string) []string {
	config, err := pgconn.ParseConfig(databaseURL)
	if err != nil {
		return nil
	}
	var addresses []string
	for _, server := range append(config.Fallbacks, &pgconn.FallbackConfig{Host: config.Host, Port: config.Port}) {
		if _, address := pgconn.NetworkAddress(server.Host, server.Port); !slices.Contains(addresses, address) {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// Resolve puts IP addresses in place of names, and leaves the paths of sockets as they are.
func Resolve(ctx context.Context, addresses ...string) (resolved []string) {
	for _, address := range addresses {
		if filepath.IsAbs(address) {
			resolved = append(resolved, address)
			continue
		}
		host, port, _ := net.SplitHostPort(address)
		found, _ := net.DefaultResolver.LookupHost(ctx, host) // Doctor then reports the server as not reached.
		for _, ip := range found {
			resolved = append(resolved, net.JoinHostPort(ip, port))
		}
	}
	return resolved
}

// Try makes connections side by side, since each may have to time out, and the other trials in turn.
func (s *Server) Try(ctx context.Context, request *pendrav1.TryRequest) (*pendrav1.TryResponse, error) {
	database, subjects := &databaseTrials{url: s.Env.Secrets.DatabaseURL}, &brokerTrials{name: s.Name, env: s.Env}
	defer database.close(ctx)
	defer subjects.close()
	response := &pendrav1.TryResponse{}
	var connecting sync.WaitGroup
	var mu sync.Mutex
	for _, trial := range request.GetTrials() {
		result := &pendrav1.TrialResult{}
		response.Results = append(response.Results, result)
		note := func(reached bool, err error) {
			mu.Lock()
			defer mu.Unlock()
			if result.Reached = result.Reached || reached; err != nil {
				result.Error = err.Error()
			}
		}
		for _, target := range trial.GetTargets() {
			switch way := trial.GetWay(); way {
			case pendrav1.Way_WAY_CONNECT:
				connecting.Go(func() { note(connects(ctx, target, false), nil) })
				// Multipath TCP is not TCP to Landlock.
				connecting.Go(func() { note(connects(ctx, target, true), nil) })
			case pendrav1.Way_WAY_OPEN_FILE:
				note(opens(target), nil)
			case pendrav1.Way_WAY_PUBLISH, pendrav1.Way_WAY_SUBSCRIBE:
				note(subjects.try(way, target))
			case pendrav1.Way_WAY_DATABASE:
				note(database.try(ctx, target))
			default:
				note(false, errors.New("this service does not know that kind of trial"))
			}
		}
	}
	connecting.Wait()
	return response, nil
}

func connects(ctx context.Context, address string, multipath bool) bool {
	network, dialer := "tcp", net.Dialer{Timeout: connectTimeout}
	if dialer.SetMultipathTCP(multipath); filepath.IsAbs(address) {
		network = "unix"
	}
	conn, err := dialer.DialContext(ctx, network, address)
	if err == nil {
		_ = conn.Close()
	}
	return err == nil
}

func opens(path string) bool {
	file, err := os.Open(path)
	if err == nil {
		_ = file.Close()
	}
	return err == nil
}
