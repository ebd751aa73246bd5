package weblink

import (
	"net"
	"net/url"
	"strings"
)

// Scheme is the one to use for an http or https address that a person typed. Before
// an ordinary name with no port, http:// is a slip that would send a secret in the clear.
func Scheme(typed *url.URL) string {
	name := strings.TrimSuffix(typed.Hostname(), ".")
	if typed.Port() == "" && net.ParseIP(name) == nil && strings.Contains(name, ".") {
		return "https"
	}
	return typed.Scheme
}
