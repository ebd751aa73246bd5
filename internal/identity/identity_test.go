package identity

import (
	"crypto/tls"
	"errors"
	"net"
	"strings"
	"testing"

	"github.com/pendra/pendra/internal/reach"
)

func issued(t *testing.T) *Authority {
	a := new(Authority)
	for _, s := range reach.Table {
		if err := a.Issue(s.Name); err != nil {
			t.Fatal(err)
		}
	}
	return a
}

// meet has a client call what it takes for writer, at a server that admits only the gateway.
func meet(t *testing.T, client, server Papers) error {
	calling, callErr := client.Calling(reach.Writer)
	admitting, admitErr := server.Admitting(reach.Gateway)
	listener, listenErr := net.Listen("tcp", "127.0.0.1:0")
	if err := errors.Join(callErr, admitErr, listenErr); err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	served := make(chan error)
	go func() {
		conn, err := listener.Accept()
		if err == nil {
			defer conn.Close()
			err = tls.Server(conn, admitting).Handshake()
		}
		served <- err
	}()
	conn, err := tls.Dial("tcp", listener.Addr().String(), calling)
	if err == nil {
		defer conn.Close()
	}
	return errors.Join(err, <-served)
}

func TestOnlyThePermittedPairMeets(t *testing.T) {
	ours, theirs := issued(t), issued(t)
	stranger := func(name reach.Name) Papers {
		return Papers{Own: theirs.Issued[name], Authority: ours.Papers(name).Authority}
	}
	gateway, writer, scout := ours.Papers(reach.Gateway), ours.Papers(reach.Writer), ours.Papers(reach.Scout)
	if err := meet(t, gateway, writer); err != nil {
		t.Fatal(err)
	}
	for what, pair := range map[string][2]Papers{
		"another service as the client":  {scout, writer},
		"another service as the server":  {gateway, scout},
		"another instance as the client": {stranger(reach.Gateway), writer},
		"another instance as the server": {gateway, stranger(reach.Writer)},
	} {
		if meet(t, pair[0], pair[1]) == nil {
			t.Errorf("%s was accepted", what)
		}
	}
	if strings.Contains(gateway.Authority, "PRIVATE") {
		t.Error("a service is handed the authority's key")
	}
}

func TestACertificateIsKeptUntilItLacksAHost(t *testing.T) {
	a := issued(t)
	for _, step := range []struct {
		hosts []string
		anew  bool
	}{{nil, false}, {[]string{"one.test", "192.0.2.1"}, true}, {[]string{"192.0.2.1", "ONE.test"}, false}, {[]string{"two.test"}, true}} {
		before := a.Issued[reach.Writer]
		if err := a.Issue(reach.Writer, step.hosts...); err != nil || (a.Issued[reach.Writer] != before) != step.anew {
			t.Errorf("for %v (%v), a new certificate was wanted: %v", step.hosts, err, step.anew)
		}
	}
}
