// Package fetchtest helps to test code that reads through a Fetcher.
package fetchtest

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/pendra/pendra/internal/netguard"
	"github.com/pendra/pendra/services/scout/fetch"
)

// Serve starts a server on loopback for the length of the test. It returns the
// server's address, and a fetcher whose guard permits no other private address.
func Serve(t testing.TB, limits fetch.Limits, handler http.HandlerFunc) (*fetch.Fetcher, string) {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return Fetcher(t, limits, server), server.URL
}

// Fetcher returns a fetcher whose guard permits the given servers.
func Fetcher(t testing.TB, limits fetch.Limits, servers ...*httptest.Server) *fetch.Fetcher {
	t.Helper()
	var hosts []string
	for _, server := range servers {
		hosts = append(hosts, server.Listener.Addr().String())
	}
	guard, err := netguard.New(hosts)
	if err != nil {
		t.Fatal(err)
	}
	return fetch.New(guard, limits)
}

// WantError fails the test unless err is a *fetch.Error of the given kind whose cause contains part.
func WantError(t testing.TB, err error, kind fetch.Kind, part string) {
	t.Helper()
	if failure, ok := errors.AsType[*fetch.Error](err); !ok || failure.Kind != kind || !strings.Contains(failure.Cause, part) {
		t.Errorf("got the error %#v; want kind %d and a cause with %q", err, kind, part)
	}
}
