package website

import (
	"net/http/httptest"
	"net/http/httputil"
	"strings"
	"testing"

	"github.com/pendra/pendra/tests/fakes"
)

// Relay is for PENDRA_PLATFORM_RELAY. It passes the site's calls to the site, and all others to the platforms' fakes.
func (s *Site) Relay(t testing.TB, world *fakes.World) (address string) {
	relay := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		to := world.URL
		if "http://"+r.In.Host == s.URL {
			to = s.URL
		}
		r.Out.URL.Scheme, r.Out.URL.Host = "http", strings.TrimPrefix(to, "http://")
	}})
	t.Cleanup(relay.Close)
	return relay.URL
}
