package warnings

import (
	"net/netip"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"github.com/pendra/pendra/internal/weblink"
)

// host is a host name taken apart. For www.bbc.co.uk, the name is "bbc" and the suffix "co.uk".
type host struct {
	ascii, unicode string
	name, suffix   string // in Unicode; empty for an IP address or a single label
}

// site is what one owner has registered.
func (h host) site() string { return h.name + "." + h.suffix }

func parseHost(authority string) (host, bool) {
	const longestHost = 253
	normal, err := weblink.Normalize("https://" + authority[strings.LastIndexByte(authority, '@')+1:])
	if err != nil {
		return host{}, false
	}
	ascii := weblink.Host(normal)
	if port := strings.LastIndexByte(ascii, ':'); port > strings.LastIndexByte(ascii, ']') {
		ascii = ascii[:port]
	}
	ascii = strings.TrimSuffix(ascii, ".")
	h := host{ascii: ascii, unicode: toUnicode(ascii)}
	if _, err := netip.ParseAddr(strings.Trim(ascii, "[]")); err == nil || len(ascii) > longestHost {
		return h, true
	}
	if site, err := publicsuffix.EffectiveTLDPlusOne(ascii); err == nil {
		h.name, h.suffix, _ = strings.Cut(toUnicode(site), ".")
	}
	return h, true
}

func toUnicode(ascii string) string {
	if !strings.Contains(ascii, "xn--") {
		return ascii
	}
	decoded, err := idna.Punycode.ToUnicode(ascii)
	if err != nil {
		return ascii
	}
	return decoded
}
