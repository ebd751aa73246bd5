package netguard

import (
	"errors"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	// The last label needs a letter, so that a mistyped IP address is not taken for a name.
	hostName  = regexp.MustCompile(`^([a-z0-9_-]+\.)*[a-z0-9_-]*[a-z][a-z0-9_-]*$`)
	localhost = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32"), netip.MustParsePrefix("::1/128")}

	errEntryForm = errors.New("write one host, host:port or range, such as nas.lan:8080, [fd00::5]:443 or 192.168.1.0/24, with no scheme, path or wildcard")
)

// exception is one entry of the allow list.
type exception struct {
	name   string // a request for this name may go wherever it resolves
	ranges []netip.Prefix
	port   uint16 // 0 for any
}

func (e exception) covers(host string, ip netip.Addr, port uint16) bool {
	if e.port != 0 && e.port != port {
		return false
	}
	return e.name != "" && e.name == foldName(host) ||
		slices.ContainsFunc(e.ranges, func(r netip.Prefix) bool { return r.Contains(ip) })
}

func parseException(entry string) (exception, error) {
	if strings.Contains(entry, "/") {
		prefix, err := netip.ParsePrefix(entry)
		if err != nil {
			return exception{}, errEntryForm
		}
		return exception{ranges: []netip.Prefix{prefix}}, nil
	}

	var e exception
	host, port, err := net.SplitHostPort(entry)
	if err != nil {
		host = strings.TrimSuffix(strings.TrimPrefix(entry, "["), "]")
	} else {
		number, err := strconv.ParseUint(strings.TrimSpace(port), 10, 16)
		if err != nil || number == 0 {
			return exception{}, errors.New("the port must be a number from 1 to 65535")
		}
		e.port = uint16(number)
	}

	host = foldName(strings.TrimSpace(host))
	if ip, err := netip.ParseAddr(host); err == nil {
		ip = ip.Unmap()
		e.ranges = []netip.Prefix{netip.PrefixFrom(ip, ip.BitLen())}
		return e, nil
	}
	if !hostName.MatchString(host) {
		return exception{}, errEntryForm
	}
	e.name = host
	if host == "localhost" {
		// People use this name and its addresses interchangeably.
		e.ranges = localhost
	}
	return e, nil
}

func foldName(host string) string {
	return strings.TrimSuffix(strings.ToLower(host), ".")
}
