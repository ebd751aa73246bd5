package mastodon

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/idna"

	"github.com/pendra/pendra/internal/platform"
	"github.com/pendra/pendra/internal/weblink"
	"github.com/pendra/pendra/services/queue/delivery"
	"github.com/pendra/pendra/services/queue/delivery/wire"
)

// serverOf reads a server's name, any address on it, or @name@server.
func serverOf(typed string) (server string, ok bool) {
	if !strings.Contains(typed, "/") {
		typed = typed[strings.LastIndex(typed, "@")+1:]
	}
	hasScheme := strings.Contains(typed, "://")
	if !hasScheme {
		typed = "https://" + typed
	}
	address, err := url.Parse(typed)
	if err != nil || address.Scheme != "https" && address.Scheme != "http" || address.User != nil {
		return "", false
	}
	name, port := strings.TrimSuffix(address.Hostname(), "."), address.Port()
	isIP := net.ParseIP(name) != nil
	if !isIP {
		name, err = idna.Lookup.ToASCII(name)
	}
	// A lone word is more likely a user's name than a server's.
	if err != nil || name == "" || !hasScheme && port == "" && !isIP && !strings.Contains(name, ".") {
		return "", false
	}
	if address.Scheme = weblink.Scheme(address); address.Scheme == "https" && port == "443" {
		port = ""
	}
	return address.Scheme + "://" + strings.TrimSuffix(net.JoinHostPort(name, port), ":"), true
}

// instance is what a server says of itself, in either version of that call.
type instance struct {
	Version string `json:"version"`
	// Domain, or URI in the first version, ends its accounts' names, and may differ from its host.
	Domain        string `json:"domain"`
	URI           string `json:"uri"`
	Configuration struct {
		Statuses struct {
			MaxCharacters int `json:"max_characters"`
			LinkLength    int `json:"characters_reserved_per_url"`
			MaxMedia      int `json:"max_media_attachments"`
		} `json:"statuses"`
		Media struct {
			ImageBytes  int `json:"image_size_limit"`
			ImagePixels int `json:"image_matrix_limit"`
			Description int `json:"description_limit"`
		} `json:"media_attachments"`
	} `json:"configuration"`
	// MaxTootChars is where Pleroma and its forks give the length.
	MaxTootChars int `json:"max_toot_chars"`
}

// describe asks without the token first, so that a mistyped name does not hand it to some other site.
func (a api) describe(ctx context.Context) (about instance, _ error) {
	anonymous := api{a.http, login{Server: a.Server}}
	var answer wire.Answer
	for _, path := range []string{"/api/v2/instance", "/api/v1/instance"} {
		var ok bool
		// A closed server shows itself to members only.
		if answer, ok = anonymous.get(ctx, path, &about); answer.Status == http.StatusUnauthorized && wordsOf(answer) != "" {
			if answer, ok = a.get(ctx, path, &about); answer.Status == http.StatusUnauthorized {
				return about, a.badToken()
			}
		}
		if ok && about.Version != "" {
			return about, nil
		}
		if answer.Status == wire.NoAnswer || answer.Status == http.StatusTooManyRequests || answer.Status >= http.StatusInternalServerError {
			return about, delivery.BeforeSend(a.judge(answer, scopeReadAccounts))
		}
	}
	return about, delivery.Fail(delivery.Refused,
		"%s does not answer as a Mastodon server (HTTP %d). Enter the address that your browser shows when you are signed in.", a.host(), answer.Status)
}

func (i instance) limits() platform.Terms {
	statuses, media := i.Configuration.Statuses, i.Configuration.Media
	return platform.Terms{
		MaxLength: max(cmp.Or(statuses.MaxCharacters, i.MaxTootChars), 0), LinkLength: max(statuses.LinkLength, 0), MaxImages: max(statuses.MaxMedia, 0),
		MaxImageBytes: max(media.ImageBytes, 0), MaxImagePixels: max(media.ImagePixels, 0), MaxAltLength: max(media.Description, 0),
	}
}
