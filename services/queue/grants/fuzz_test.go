package grants

import (
	"net/netip"
	"net/url"
	"testing"
)

// The consent page names the place that an answer really goes to, and only a loopback port may differ from the registered one.
func FuzzRedirect(f *testing.F) {
	f.Add("http://127.0.0.1/cb", "http://127.0.0.1:3118/cb")
	f.Add("https://app.example/cb?a=b", "https://app.example:8443/cb?a=b")
	f.Add("cursor://auth/cb", "http://localhost:1@app.example/")
	f.Fuzz(func(t *testing.T, registered, asked string) {
		place, name := PlaceOf(asked)
		if place == Nowhere {
			return
		}
		to, err := url.Parse(asked)
		if err != nil {
			t.Fatal(err)
		}
		ip, _ := netip.ParseAddr(to.Hostname())
		if place != App && name != to.Host || place == Website && to.Scheme != "https" || place == Loopback && to.Hostname() != "localhost" && !ip.IsLoopback() {
			t.Fatalf("it is named as %d, %q", place, name)
		}
		if registered != asked && sameRedirect(registered, asked) {
			if from, err := url.Parse(registered); err != nil || place != Loopback || from.Hostname() != to.Hostname() || from.RequestURI() != to.RequestURI() {
				t.Fatalf("it passes for the registered one: %v", err)
			}
		}
	})
}
