package throttle

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"
)

type caller struct{ peer, forwarded, path string }

// admitted sends requests to a handler in memory until one is refused, or 10,000 were not.
func (c caller) admitted(h http.Handler) (count int) {
	request := httptest.NewRequest(http.MethodGet, "/"+c.path, nil)
	request.RemoteAddr = c.peer
	if c.forwarded != "" {
		request.Header.Set("X-Forwarded-For", c.forwarded)
	}
	for ; count < 10_000; count++ {
		answer := httptest.NewRecorder()
		if h.ServeHTTP(answer, request); answer.Code == http.StatusTooManyRequests && answer.Header().Get("Retry-After") == "1" {
			break
		}
	}
	return count
}

func limited(perKey float64) http.Handler {
	refuse := func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTooManyRequests) }
	return ByAddress(http.NotFoundHandler(), perKey, refuse, "/feed/")
}

func TestTheAllowanceFollowsTheKeysAndComesBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for perKey, want := range map[float64][2]int{0.01: {600, 300}, 30: {600, 300}, 100: {2000, 1000}, 0: {10_000, 10_000}} {
			h, from := limited(perKey), caller{peer: "192.0.2.1:1"}
			burst := from.admitted(h)
			time.Sleep(time.Second)
			if got := [2]int{burst, from.admitted(h)}; got != want {
				t.Errorf("at %g a key, the burst and the next second took %v; want %v", perKey, got, want)
			}
		}
	})
}

func TestWhoSharesAnAllowance(t *testing.T) {
	const stranger, proxy = "192.0.2.1:1", "127.0.0.1:1"
	for name, c := range map[string]struct {
		flood, other caller
		shared       bool
	}{
		"another port":               {caller{peer: stranger}, caller{peer: "192.0.2.1:2"}, true},
		"another address":            {caller{peer: stranger}, caller{peer: "192.0.2.2:1"}, false},
		"one IPv6 line":              {caller{peer: "[2001:db8::1]:1"}, caller{peer: "[2001:db8::2]:1"}, true},
		"two IPv6 lines":             {caller{peer: "[2001:db8::1]:1"}, caller{peer: "[2001:db8:0:1::1]:1"}, false},
		"a stranger's own header":    {caller{peer: stranger}, caller{peer: stranger, forwarded: "192.0.2.9"}, true},
		"two behind a proxy":         {caller{peer: proxy, forwarded: "192.0.2.1"}, caller{peer: proxy, forwarded: "192.0.2.2"}, false},
		"the same, with ports":       {caller{peer: proxy, forwarded: "192.0.2.1:5"}, caller{peer: proxy, forwarded: "192.0.2.2:5"}, false},
		"a header through the proxy": {caller{peer: proxy, forwarded: "192.0.2.1"}, caller{peer: proxy, forwarded: "192.0.2.9, 192.0.2.1"}, true},
		"a neighbour's claim":        {caller{peer: "10.0.0.2:1", forwarded: "192.0.2.1"}, caller{peer: proxy, forwarded: "192.0.2.1"}, false},
		"the feed and the panel":     {caller{peer: proxy, path: "feed/a"}, caller{peer: proxy, path: "sign-in"}, false},
		"two feeds":                  {caller{peer: proxy, path: "feed/a"}, caller{peer: proxy, path: "feed/b"}, true},
	} {
		synctest.Test(t, func(t *testing.T) {
			h := limited(30)
			c.flood.admitted(h)
			if got := c.other.admitted(h); (got == 0) != c.shared {
				t.Errorf("%s: %d were let in after the flood", name, got)
			}
		})
	}
}
