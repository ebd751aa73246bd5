package bluesky

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"unicode"

	"github.com/bluesky-social/indigo/atproto/syntax"

	"github.com/pendra/pendra/services/queue/delivery"
)

// DefaultServer signs in the accounts that Bluesky itself hosts.
const DefaultServer = "https://bsky.social"

const useAppPassword = "Create an app password in Bluesky under Settings, Privacy and security, App passwords, and enter that."

// Connect signs in with what a person typed or pasted. The handle may also be a
// profile's address, a DID or an e-mail address; an empty server is DefaultServer.
func Connect(ctx context.Context, httpClient *http.Client, server, handle, appPassword string) (delivery.Connection, error) {
	server, ok := loginServer(server)
	if !ok {
		return delivery.Connection{}, failure(delivery.Refused, "That is not a server's address. For most accounts it is %s.", DefaultServer)
	}
	identifier, ok := loginIdentifier(handle, server)
	if !ok {
		return delivery.Connection{}, failure(delivery.Refused, "That is not a Bluesky handle. Enter one such as name.bsky.social.")
	}
	if appPassword = trimPasted(appPassword); appPassword == "" {
		return delivery.Connection{}, failure(delivery.Refused, "The app password is missing. %s", useAppPassword)
	}

	granted, failed := newXRPC(httpClient).logIn(ctx, server, identifier, appPassword)
	if failed != nil {
		return delivery.Connection{}, connectFailure(failed)
	}
	connected, err := session{Server: server, AppPassword: appPassword}.with(granted)
	if err != nil {
		return delivery.Connection{}, err
	}
	secret, err := json.Marshal(connected)
	return delivery.Connection{Identity: connected.DID, Handle: granted.Handle, Host: server, Secret: secret}, err
}

// connectFailure suspects the address when whatever answered does not speak the protocol.
func connectFailure(failed *callError) *delivery.Failure {
	isBusy := failed.status == http.StatusTooManyRequests || failed.status >= http.StatusInternalServerError
	if failed.status != noAnswer && failed.name == "" && !isBusy {
		return failure(delivery.Refused, "%s does not answer as a Bluesky server (HTTP %d). Check the address; for most accounts it is %s.",
			failed.server, failed.status, DefaultServer)
	}
	return failed.ofLogin()
}

func loginServer(typed string) (string, bool) {
	typed = trimPasted(typed)
	if typed == "" {
		return DefaultServer, true
	}
	if !strings.Contains(typed, "://") {
		typed = "https://" + typed
	}
	server, ok := origin(typed)
	// The web app is the address that people know, but it signs nobody in.
	if server == "https://bsky.app" {
		return DefaultServer, true
	}
	return server, ok
}

// origin reduces an address to its scheme and host, since XRPC is always at the root.
func origin(address string) (string, bool) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "https" && parsed.Scheme != "http" || parsed.Hostname() == "" || parsed.User != nil {
		return "", false
	}
	return parsed.Scheme + "://" + strings.ToLower(parsed.Host), true
}

func loginIdentifier(typed, server string) (string, bool) {
	name := trimPasted(typed)
	if _, profile, found := strings.Cut(name, "/profile/"); found {
		name = profile
		if end := strings.IndexAny(name, "/?#"); end >= 0 {
			name = name[:end]
		}
	}
	if _, err := syntax.ParseDID(name); err == nil {
		return name, true
	}
	name = strings.ToLower(strings.TrimPrefix(name, "@"))
	if mailbox, domain, found := strings.Cut(name, "@"); found {
		return name, mailbox != "" && domain != ""
	}
	if server == DefaultServer && !strings.Contains(name, ".") {
		name += ".bsky.social"
	}
	_, err := syntax.ParseHandle(name)
	return name, err == nil
}

// trimPasted also drops the invisible direction marks that come with a handle copied from a page.
func trimPasted(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
}
