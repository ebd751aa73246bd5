package netguard

import (
	"net/netip"
	"strings"
	"testing"
)

// An entry that is not a range lets through only the host that it names.
func FuzzException(f *testing.F) {
	for _, seed := range []string{"NAS.lan.:8080", "[fd00::5]:443", "192.168.1.0/24", "::ffff:10.0.0.1", "localhost", "*", ":80"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, entry string) {
		e, err := parseException(entry)
		if err != nil || strings.Contains(entry, "/") {
			return
		}
		if e.name == "" && len(e.ranges) == 0 || !strings.Contains(strings.ToLower(entry), e.name) {
			t.Fatalf("read as %+v", e)
		}
		for _, r := range e.ranges {
			if !r.IsSingleIP() {
				t.Fatalf("read as the range %s", r)
			}
		}
		if e.covers("not a name", netip.Addr{}, e.port) {
			t.Fatalf("%+v covers any host", e)
		}
	})
}
