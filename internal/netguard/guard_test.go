package netguard

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
)

func TestPermits(t *testing.T) {
	for _, c := range []struct {
		allow, host, target string
		want                bool
	}{
		{"", "a.test", "93.184.216.34:8443", true},
		{"", "a.test", "[2606:2800::1]:443", true},
		{"", "a.test", "127.0.0.1:80", false},
		{"", "a.test", "0.0.0.0:80", false},
		{"", "a.test", "10.0.0.1:443", false},
		{"", "a.test", "100.64.0.1:443", false},
		{"", "a.test", "169.254.169.254:80", false},
		{"", "a.test", "[::1]:80", false},
		{"", "a.test", "[::ffff:10.0.0.1]:80", false},
		{"", "a.test", "[64:ff9b::a00:1]:80", false},
		{"", "a.test", "[fe80::1%eth0]:80", false},
		{" NAS.lan:8080 ", "nas.LAN.", "10.0.0.5:8080", true},
		{"nas.lan:8080", "nas.lan", "10.0.0.5:22", false},
		{"nas.lan:8080", "other.lan", "10.0.0.5:8080", false},
		{"nas.lan", "nas.lan", "10.0.0.5:22", true},
		{"10.0.0.5:80", "nas.lan", "10.0.0.5:80", true},
		{"10.0.0.5", "10.0.0.6", "10.0.0.6:80", false},
		{"a.lan, 10.0.0.7/24", "a.test", "10.0.0.200:9", true},
		{"10.0.0.0/24", "a.test", "10.0.1.1:9", false},
		{"FD00::5", "a.test", "[fd00::5]:80", true},
		{"[fd00::5]", "a.test", "[fd00::5]:80", true},
		{"[fd00::5]:443", "a.test", "[fd00::5]:80", false},
		{"localhost:8080", "127.0.0.1", "127.0.0.1:8080", true},
		{"localhost:8080", "localhost", "[::1]:8080", true},
		{"localhost:8080", "localhost", "127.0.0.1:5432", false},
	} {
		g, err := New(strings.Split(c.allow, ","))
		if err != nil {
			t.Fatal(err)
		}
		if got := g.permits(c.host, netip.MustParseAddrPort(c.target)); got != c.want {
			t.Errorf("allowing %q, %s at %s is permitted: %t; want %t", c.allow, c.host, c.target, got, c.want)
		}
	}
}

func TestNewNamesABadEntry(t *testing.T) {
	for _, entry := range []string{"http://nas.lan", "nas.lan/feed", "nas.lan:0", "nas.lan:http", "nas.lan:", ":80", "*.lan", "10.0.0.0/33", "10.0.0.256", "a b"} {
		_, err := New([]string{entry})
		if err == nil || !strings.Contains(err.Error(), "PENDRA_ALLOW_HOSTS") || !strings.Contains(err.Error(), entry) {
			t.Errorf("New(%q) fails with %v; want the setting and the entry named", entry, err)
		}
	}
}

func TestTransportChecksEveryConnection(t *testing.T) {
	var reached atomic.Bool
	unlisted := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
	defer unlisted.Close()
	listed := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/away" {
			http.Redirect(w, r, unlisted.URL, http.StatusFound)
		}
	}))
	defer listed.Close()

	g, err := New([]string{listed.Listener.Addr().String()})
	if err != nil {
		t.Fatal(err)
	}
	transport := g.Transport()
	if transport.Proxy != nil {
		t.Error("the transport may use a proxy")
	}
	client := http.Client{Transport: transport}
	for address, want := range map[string]error{listed.URL: nil, unlisted.URL: ErrPrivate, listed.URL + "/away": ErrPrivate} {
		response, err := client.Get(address)
		if err == nil {
			response.Body.Close()
		}
		if !errors.Is(err, want) {
			t.Errorf("GET %s fails with %v; want %v", address, err, want)
		}
	}
	if reached.Load() {
		t.Error("the unlisted server was reached")
	}
}
