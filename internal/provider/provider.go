// Package provider names the kinds of model provider and reads their addresses. It is pure, so that
// the panel can use it without the clients in services/studio/model.
package provider

import (
	"net/netip"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/weblink"
)

// Kind is the API that a provider speaks.
type Kind string

// The kinds.
const (
	Anthropic Kind = "anthropic"
	// OpenAI is also any compatible server, such as OpenRouter, Ollama or llama.cpp.
	OpenAI Kind = "openai"
)

const ollamaPort = "11434"

var (
	makers = map[Kind]string{Anthropic: "https://api.anthropic.com", OpenAI: "https://api.openai.com/v1"}

	endpoint   = regexp.MustCompile(`(?i)/(chat/completions|completions|responses|messages|models)$`)
	ollamasOwn = regexp.MustCompile(`^/api(/chat|/generate|/tags)?$`)
	version    = regexp.MustCompile(`/v\d[^/]*(/|$)`)
	pastedKey  = regexp.MustCompile(`^\s*sk-[\w-]{20,}\s*$`)
	finalV1    = regexp.MustCompile(`(?i)/v1$`)
)

// BaseURL turns an address as a person typed it into the one that the kind's client builds on: without
// /v1 for Anthropic, and with it for OpenAI. An empty address is the maker's own. Its own result it leaves as it is.
func BaseURL(kind Kind, typed string) (string, error) {
	own, known := makers[kind]
	if !known {
		return "", refusal.New(refusal.InvalidParameter, "kind", "Choose Anthropic or an OpenAI-compatible provider.")
	}
	if strings.TrimSpace(typed) == "" {
		return own, nil
	}
	if pastedKey.MatchString(typed) {
		// Taken for a host name, it would be shown in the panel and sent to a resolver.
		return "", refusal.New(refusal.InvalidParameter, "url", "The provider’s address looks like a key. The key has its own field.")
	}
	normal, err := weblink.Typed(typed)
	var address *url.URL
	if err == nil {
		address, err = url.Parse(normal)
	}
	if err != nil {
		return "", refusal.New(refusal.InvalidParameter, "url", "The provider’s address cannot be used: %v.", err)
	}
	if address.RawQuery != "" {
		return "", refusal.New(refusal.InvalidParameter, "url", "The provider’s address cannot have a query. Leave out the question mark and what follows it; the key has its own field.")
	}
	switch {
	case !isNearby(address.Hostname()):
		address.Scheme = weblink.Scheme(address)
	case !strings.Contains(typed, "://") && !strings.Contains(typed, ":443"):
		address.Scheme = "http"
	}
	return address.Scheme + "://" + address.Host + basePath(kind, address), nil
}

// isNearby says that a host is on this machine or its network, where model servers speak plain HTTP.
func isNearby(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsLoopback() || ip.IsPrivate() || ip.IsUnspecified()
	}
	return slices.Contains([]string{"", ".localhost", ".local", ".lan", ".internal", ".svc"}, path.Ext(host))
}

func basePath(kind Kind, address *url.URL) string {
	base := endpoint.ReplaceAllString(strings.TrimRight(address.EscapedPath(), "/"), "")
	base = finalV1.ReplaceAllString(base, "/v1")
	switch {
	case address.Hostname() == "openrouter.ai":
		base = "/api"
	case address.Port() == ollamaPort && ollamasOwn.MatchString(base):
		base = ""
	}
	switch {
	case kind == Anthropic:
		return strings.TrimSuffix(base, "/v1")
	case version.MatchString(base):
		return base
	default:
		return base + "/v1"
	}
}
