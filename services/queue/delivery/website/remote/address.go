package remote

import (
	"net"
	"net/url"
	"strings"
	"unicode"

	"github.com/pendra/pendra/internal/weblink"
	"github.com/pendra/pendra/services/queue/delivery"
)

// Typed reads a site's address as a person typed it. With no scheme it is https, but on this machine.
func Typed(typed string) (*url.URL, error) {
	normal, err := weblink.Typed(typed)
	var address *url.URL
	if err == nil {
		address, err = url.Parse(normal)
	}
	if err != nil {
		return nil, delivery.Fail(delivery.Refused, "The site’s address cannot be used: %v.", err)
	}
	name := address.Hostname()
	switch {
	case !strings.Contains(typed, "://") && (name == "localhost" || net.ParseIP(name).IsLoopback()):
		address.Scheme = "http"
	case !strings.Contains(typed, ":80"):
		address.Scheme = weblink.Scheme(address)
	}
	return address, nil
}

// IsAddress says whether what a site gave as a page's address can be shown, and put into a post, as it is.
func IsAddress(given string) bool {
	_, err := weblink.Normalize(given)
	return err == nil && !strings.ContainsFunc(given, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) || strings.ContainsRune(`"<>\`, r) })
}
