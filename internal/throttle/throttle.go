// Package throttle limits how fast one address may send requests, before anything is known of its sender.
package throttle

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"
)

const (
	leastPerSecond = 300
	// keysPerAddress is how many busy keys one address has room for.
	keysPerAddress = 10
	remembered     = 16384
)

// PerSecond is an address's allowance, given that of one key. A burst of two seconds' worth is let through.
func PerSecond(perKey float64) int { return int(max(leastPerSecond, keysPerAddress*perKey)) }

// sender keeps the peer beside the address that it reports, so that no peer can use up another's allowance.
type sender struct {
	peer, forwarded netip.Addr
	area            int
}

// ByAddress hands what is over the limit to refuse, which answers with 429. A perKey of 0 lifts the limit.
// Paths under each of apart are counted by themselves, so that a flood on a public page shuts nobody out of the rest.
func ByAddress(next http.Handler, perKey float64, refuse http.HandlerFunc, apart ...string) http.Handler {
	if perKey == 0 {
		return next
	}
	perSecond := PerSecond(perKey)
	allowances, _ := lru.New[sender, *rate.Limiter](remembered) // It fails only for a size below one.
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		from := senderOf(r)
		from.area = slices.IndexFunc(apart, func(prefix string) bool { return strings.HasPrefix(r.URL.Path, prefix) })
		allowance, known := allowances.Get(from)
		if !known {
			allowance = rate.NewLimiter(rate.Limit(perSecond), 2*perSecond)
			allowances.Add(from, allowance)
		}
		if !allowance.Allow() {
			w.Header().Set("Retry-After", "1")
			refuse(w, r)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// senderOf believes X-Forwarded-For only from this machine or a private network, where a proxy would be,
// and then only its last entry, which is the proxy's own word.
func senderOf(r *http.Request) sender {
	remote, _ := netip.ParseAddrPort(r.RemoteAddr) // Those that cannot be read share one allowance.
	peer := remote.Addr().Unmap()
	from := sender{peer: subscriber(peer)}
	if lines := r.Header.Values("X-Forwarded-For"); len(lines) > 0 && (peer.IsLoopback() || peer.IsPrivate()) {
		line := lines[len(lines)-1]
		last := strings.TrimSpace(line[strings.LastIndexByte(line, ',')+1:])
		forwarded, err := netip.ParseAddr(last)
		if err != nil {
			withPort, _ := netip.ParseAddrPort(last)
			forwarded = withPort.Addr()
		}
		from.forwarded = subscriber(forwarded.Unmap())
	}
	return from
}

// subscriber reduces an IPv6 address to its /64, since one line has all of those.
func subscriber(address netip.Addr) netip.Addr {
	if address.Is6() {
		return netip.PrefixFrom(address, 64).Masked().Addr()
	}
	return address
}
