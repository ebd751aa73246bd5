package service

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"
	"unicode"

	"google.golang.org/grpc"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/resolver/manual"

	"github.com/pendra/pendra/internal/identity"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/refusal"
)

const (
	// peerConnections is how many a caller keeps to one service. An address may be
	// a load balancer's, which spreads connections and not calls.
	peerConnections = 4
	// connectionAge is how long a new replica behind a load balancer may wait for its share.
	connectionAge = 5 * time.Minute
	// A host that vanishes closes nothing. pingAfter is the least that gRPC allows.
	pingAfter, pingPatience = 10 * time.Second, 3 * time.Second
)

// Peers has the host:port addresses of the services that run on other hosts.
type Peers map[reach.Name][]string

// ParsePeers reads a list such as "writer=10.0.0.1:7412, writer=10.0.0.2:7412".
func ParsePeers(list string) (Peers, error) {
	peers := Peers{}
	for entry := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		name, address, _ := strings.Cut(strings.ToLower(entry), "=")
		s, known := reach.Lookup(reach.Name(name))
		if host, _, _ := net.SplitHostPort(address); !known || host == "" || strings.Contains(host, "$") || ProbeAddress(address) == "" {
			return nil, fmt.Errorf("PENDRA_PEERS is a list of SERVICE=HOST:PORT, such as writer=10.0.0.5:7412, and cannot hold %q", entry)
		}
		peers[s.Name] = append(peers[s.Name], address)
	}
	return peers, nil
}

// ProbeAddress is where the service at a host:port answers doctor: on the next port. It is empty if there is no such port.
func ProbeAddress(address string) string {
	host, written, _ := net.SplitHostPort(address)
	port, err := strconv.ParseUint(written, 10, 16)
	if err != nil || port == 0 || port == 65535 {
		return ""
	}
	return net.JoinHostPort(host, strconv.FormatUint(port+1, 10))
}

// Routes leads to a service over TLS if it is among the Peers, and otherwise to its socket.
type Routes struct {
	SocketDir string
	Peers     Peers
	Papers    identity.Papers
}

// Routes are this service's ways to the others.
func (e Env) Routes() Routes { return Routes{e.SocketDir, e.Peers, e.Secrets.Papers} }

// Addresses are the host:port pairs, or the socket's path, at which a service takes calls.
func (r Routes) Addresses(name reach.Name) []string {
	if addresses := r.Peers[name]; addresses != nil {
		return addresses
	}
	return []string{name.Socket(r.SocketDir)}
}

// Dial connects to a service. Calls take turns among the replicas that answer.
func (r Routes) Dial(name reach.Name, options ...grpc.DialOption) (*grpc.ClientConn, error) {
	addresses := r.Peers[name]
	if addresses == nil {
		return Dial(name.Socket(r.SocketDir), options...)
	}
	return r.dialTCP(name, addresses, max(1, peerConnections/len(addresses)), options)
}

// DialProbe connects to where one replica of a service answers doctor.
func (r Routes) DialProbe(name reach.Name, options ...grpc.DialOption) (*grpc.ClientConn, error) {
	addresses := r.Peers[name]
	if addresses == nil {
		return Dial(name.ProbeSocket(r.SocketDir), options...)
	}
	return r.dialTCP(name, []string{ProbeAddress(addresses[0])}, 1, options)
}

func (r Routes) dialTCP(name reach.Name, addresses []string, connectionsEach int, options []grpc.DialOption) (*grpc.ClientConn, error) {
	secure, err := r.Papers.Calling(name)
	if err != nil {
		return nil, err
	}
	// gRPC keeps one connection for each distinct address, so the copies are numbered.
	var endpoints []resolver.Endpoint
	for i := range connectionsEach {
		for _, address := range addresses {
			endpoints = append(endpoints, resolver.Endpoint{Addresses: []resolver.Address{{Addr: fmt.Sprint(i, "@", address)}}})
		}
	}
	dial := func(ctx context.Context, numbered string) (net.Conn, error) {
		_, address, _ := strings.Cut(numbered, "@")
		return new(net.Dialer).DialContext(ctx, "tcp", address)
	}
	listed := manual.NewBuilderWithScheme("peers")
	listed.InitialState(resolver.State{Endpoints: endpoints})
	return connect("peers:///"+secure.ServerName, dial, credentials.NewTLS(secure), append(options,
		grpc.WithResolvers(listed),
		grpc.WithDefaultServiceConfig(`{"loadBalancingConfig": [{"round_robin": {}}]}`),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: pingAfter, Timeout: pingPatience, PermitWithoutStream: true})))
}

// Secured makes a TCP listener take only TLS, and only from those callers.
func (e Env) Secured(listener net.Listener, callers ...reach.Name) (net.Listener, error) {
	secure, err := e.Secrets.Papers.Admitting(callers...)
	if err != nil {
		return nil, err
	}
	secure.NextProtos = []string{"h2"}
	return tls.NewListener(listener, secure), nil
}

// forPeers are a server's side of dialTCP.
func (e Env) forPeers() grpc.ServerOption {
	if !e.Replica {
		return grpc.EmptyServerOption{}
	}
	return grpc.KeepaliveParams(keepalive.ServerParameters{MaxConnectionAge: connectionAge})
}

var allowPings = grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: pingAfter / 2, PermitWithoutStream: true})

// AwaitGreeting returns nil once the process behind conn has answered, whether or not it is ready.
func AwaitGreeting(ctx context.Context, conn *grpc.ClientConn) error {
	conn.Connect()
	for state := conn.GetState(); state != connectivity.Ready; state = conn.GetState() {
		if state == connectivity.TransientFailure || !conn.WaitForStateChange(ctx, state) {
			return refusal.Busy()
		}
	}
	return nil
}
