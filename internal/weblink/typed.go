package weblink

import (
	"regexp"
	"strings"
	"unicode"
)

var (
	schemePrefix = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]*:`)
	// "example.com:8080" also fits schemePrefix.
	hostAndPort = regexp.MustCompile(`^[^:/]+:[0-9]+($|[/?#])`)
	feedPrefix  = regexp.MustCompile(`^(?i)feeds?:`)
	// "https//example.com" would otherwise name a host called "https".
	missingColon = regexp.MustCompile(`^(?i)https?//`)
)

// Typed is Normalize for what a person types or pastes. An address without a
// scheme is taken to be https, and so is feed://host; feed:http://host keeps
// its inner scheme. Quotes or angle brackets around the address are dropped.
// A bare host gets no slash, since feed readers count it as its own subscription.
func Typed(raw string) (string, error) {
	address := feedPrefix.ReplaceAllString(unwrap(raw), "")
	switch {
	case strings.HasPrefix(address, "//"):
		address = "https:" + address
	case address == "" || missingColon.MatchString(address):
		// Left as it is, for Normalize to refuse.
	case !schemePrefix.MatchString(address) || hostAndPort.MatchString(address):
		address = "https://" + address
	}
	normal, err := Normalize(address)
	if root := strings.TrimSuffix(normal, "/"); isRoot(normal) && !strings.HasSuffix(address, "/") {
		return root, err
	}
	return normal, err
}

// Spellings lists the forms in which Typed may have given an address. It is empty, but not nil, for what is no address.
func Spellings(raw string) []string {
	switch normal, err := Normalize(raw); {
	case err != nil:
		return []string{}
	case isRoot(normal):
		return []string{normal, strings.TrimSuffix(normal, "/")}
	default:
		return []string{normal}
	}
}

// Host gives the host and port of an address that came from Normalize or Typed.
func Host(address string) string {
	_, rest, _ := strings.Cut(address, "://")
	host, _, _ := strings.Cut(rest, "/")
	return host
}

func isRoot(normal string) bool {
	return strings.HasSuffix(normal, "://"+Host(normal)+"/") && strings.Count(normal, "/") == 3
}

// unwrap removes what copying from a document or a mail puts around an address.
func unwrap(raw string) string {
	raw = strings.TrimFunc(raw, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
	for _, pair := range [][2]string{{"<", ">"}, {`"`, `"`}, {"'", "'"}, {"“", "”"}} {
		rest, opened := strings.CutPrefix(raw, pair[0])
		if inner, closed := strings.CutSuffix(rest, pair[1]); opened && closed {
			return strings.TrimSpace(inner)
		}
	}
	return raw
}
