package bluesky

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"github.com/bluesky-social/indigo/atproto/syntax"

	"github.com/pendra/pendra/internal/platform"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/weblink"
	"github.com/pendra/pendra/services/queue/delivery"
	"github.com/pendra/pendra/services/queue/delivery/wire"
)

// defaultServer signs in the accounts that Bluesky itself hosts.
const defaultServer = "https://bsky.social"

var useAppPassword = say.F("Create an app password in Bluesky under Settings, Privacy and security, App passwords, and enter that.")

var passwordWay = delivery.Way{
	Name:  "password",
	Title: say.Later("An app password"),
	Steps: []string{
		say.Later("In Bluesky, open Settings, then Privacy and security, then App passwords."),
		say.Later("Add an app password named Pendra. It needs no access to direct messages."),
		say.Later("Copy it here with your handle. Bluesky shows it only once."),
	},
	Fields: []delivery.Field{
		{Name: "handle", Label: say.Later("Handle"), Example: "name.bsky.social", Hint: say.Later("Your profile's address works too.")},
		{Name: "appPassword", Label: say.Later("App password"), Example: "xxxx-xxxx-xxxx-xxxx", Hint: say.Later("Not the account's main password."), Secret: true},
		{
			Name: "server", Label: say.Later("Server"), Example: "pds.example.com", Optional: true,
			Hint: say.Later("Only if Bluesky does not host the account. Left blank, it is the server last connected to, or else bsky.social."),
		},
	},
	Connect: connect,
}

// connect takes a profile's address, a DID or an e-mail address for the handle too.
func connect(ctx context.Context, env delivery.Env, application delivery.Application) (delivery.Connection, error) {
	typedServer, handle, appPassword := application.Answers["server"], application.Answers["handle"], application.Answers["appPassword"]
	// A password for the person's own server must not go to Bluesky's because the field was left blank.
	if typedServer == "" && application.Earlier != nil {
		earlier, err := delivery.Decode[session](application.Earlier)
		if err != nil || earlier.Server == "" {
			return delivery.Connection{}, delivery.Fail(delivery.Refused, "Enter the account's server. For most accounts it is %s.", defaultServer)
		}
		typedServer = earlier.Server
	}
	server, ok := loginServer(typedServer)
	if !ok {
		return delivery.Connection{}, delivery.Fail(delivery.Refused, "That is not a server's address. For most accounts it is %s.", defaultServer)
	}
	identifier, ok := loginIdentifier(handle, server)
	if !ok {
		return delivery.Connection{}, delivery.Fail(delivery.Refused, "That is not a Bluesky handle. Enter one such as name.bsky.social.")
	}

	granted, failed := xrpc{env.HTTP}.logIn(ctx, server, identifier, appPassword)
	if failed != nil {
		return delivery.Connection{}, connectFailure(server, failed)
	}
	connected, err := session{Server: server, AppPassword: appPassword}.with(granted)
	if err != nil {
		return delivery.Connection{}, err
	}
	secret, err := json.Marshal(connected)
	return delivery.Connection{
		Identity: connected.DID, Handle: "@" + granted.Handle, Host: server, Secret: secret,
		Terms: platform.Terms{Capabilities: platform.Capabilities{Reply: true, Comments: true, Metrics: true}},
	}, err
}

// connectFailure suspects the address when whatever answered does not speak the protocol.
func connectFailure(server string, failed *callError) *delivery.Failure {
	isBusy := failed.Status == http.StatusTooManyRequests || failed.Status >= http.StatusInternalServerError
	if failed.Status != wire.NoAnswer && failed.name == "" && !isBusy {
		return delivery.Fail(delivery.Refused, "%s does not answer as a Bluesky server (HTTP %d). Check the address; for most accounts it is %s.",
			server, failed.Status, defaultServer)
	}
	return failed.ofLogin()
}

func loginServer(typed string) (string, bool) {
	if typed == "" {
		return defaultServer, true
	}
	if !strings.Contains(typed, "://") {
		typed = "https://" + typed
	}
	if address, err := url.Parse(typed); err == nil && address.Scheme == "http" {
		address.Scheme = weblink.Scheme(address)
		typed = address.String()
	}
	server, ok := origin(typed)
	// The web app is the address that people know, but it signs nobody in.
	if server == "https://bsky.app" {
		return defaultServer, true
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

func loginIdentifier(name, server string) (string, bool) {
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
	if server == defaultServer && !strings.Contains(name, ".") {
		name += ".bsky.social"
	}
	_, err := syntax.ParseHandle(name)
	return name, err == nil
}
