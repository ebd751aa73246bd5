package service

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"google.golang.org/grpc"

	"github.com/pendra/pendra/internal/identity"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/secrets"
)

func TestPeersAsPeopleTypeThem(t *testing.T) {
	peers, err := ParsePeers(" Writer=one.test:7412,\r\nwriter=[::1]:7412  scout=10.0.0.1:80, ")
	if err != nil || len(peers) != 2 || !slices.Equal(peers[reach.Writer], []string{"one.test:7412", "[::1]:7412"}) {
		t.Errorf("got %v, %v", peers, err)
	}
	for _, bad := range []string{"writer", "editor=a:1", "writer=a", "writer=:7412", "writer=a:0", "writer=a:65535", "writer=$(WRITER_SERVICE_HOST):7412"} {
		if _, err := ParsePeers(bad); err == nil || !strings.Contains(err.Error(), bad) {
			t.Errorf("%s gave %v", bad, err)
		}
	}
}

type replica struct {
	address string
	calls   atomic.Int32
	stop    func()
}

func startReplica(t *testing.T, papers identity.Papers) *replica {
	env := Env{Secrets: secrets.Bundle{Papers: papers}, Log: slog.New(slog.DiscardHandler), Readiness: new(Readiness), Replica: true}
	plain, err := net.Listen("tcp", "127.0.0.1:0")
	if err == nil {
		env.RPC, err = env.Secured(plain, reach.Gateway)
	}
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	stopped := make(chan struct{})
	r := &replica{address: plain.Addr().String(), stop: func() { cancel(); <-stopped }}
	t.Cleanup(r.stop)
	go func() {
		defer close(stopped)
		_ = env.ServeRPC(ctx, nil, func(grpc.ServiceRegistrar) {}, func(context.Context) error { r.calls.Add(1); return nil })
	}()
	return r
}

func TestCallsAreSharedAndFailOver(t *testing.T) {
	var authority identity.Authority
	if err := errors.Join(authority.Issue(reach.Gateway), authority.Issue(reach.Writer), authority.Issue(reach.Scout)); err != nil {
		t.Fatal(err)
	}
	first, second := startReplica(t, authority.Papers(reach.Writer)), startReplica(t, authority.Papers(reach.Writer))
	dialAs := func(caller reach.Name) *grpc.ClientConn {
		conn, err := Routes{Peers: Peers{reach.Writer: {first.address, second.address}}, Papers: authority.Papers(caller)}.Dial(reach.Writer)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = conn.Close() })
		return conn
	}
	if CheckHealth(t.Context(), dialAs(reach.Scout)) == nil {
		t.Error("scout reached writer")
	}

	conn := dialAs(reach.Gateway)
	for calls := 0; first.calls.Load() < 10 || second.calls.Load() < 10; calls++ {
		if err := CheckHealth(t.Context(), conn); err != nil || calls > 100_000 {
			t.Fatalf("the replicas have had %d and %d calls: %v", first.calls.Load(), second.calls.Load(), err)
		}
	}
	first.stop()
	for range 10 {
		if err := CheckHealth(t.Context(), conn); err != nil {
			t.Fatalf("with one replica stopped: %v", err)
		}
	}
}
