package instance

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/pendra/pendra/internal/netguard"
	"github.com/pendra/pendra/internal/service"
	"github.com/pendra/pendra/internal/weblink"
)

// DefaultMCP is where the gateway listens unless told otherwise.
const DefaultMCP = "127.0.0.1:7410"

// Options are the settings of `pendra up` and `pendra serve`.
type Options struct {
	MCP        string   `name:"mcp" env:"PENDRA_MCP" default:"${mcp}" placeholder:"HOST:PORT" help:"Where the MCP gateway listens (${default})."`
	Panel      string   `env:"PENDRA_PANEL" default:"127.0.0.1:7411" placeholder:"HOST:PORT" help:"Where the panel listens (${default})."`
	MCPURL     string   `name:"mcp-url" env:"PENDRA_MCP_URL" placeholder:"URL" help:"The gateway's public address, if not the one it listens on."`
	PanelURL   string   `name:"panel-url" env:"PENDRA_PANEL_URL" placeholder:"URL" help:"The panel's public address, used in every link."`
	MediaURL   string   `name:"media-url" env:"PENDRA_MEDIA_URL" placeholder:"URL" help:"An address on the internet that leads to the panel's port. Threads fetches approved images there."`
	AllowHosts []string `env:"PENDRA_ALLOW_HOSTS" placeholder:"HOST:PORT" help:"Private host:port pairs or CIDR ranges that may be reached."`
	RateLimit  float64  `env:"PENDRA_RATE_LIMIT" default:"30" help:"Calls a second for each credential; 0 lifts the limit."`
	MaxPending int32    `env:"PENDRA_MAX_PENDING" default:"50" help:"Pending proposals for each account; 0 lifts the limit."`

	LinkedInVersion string `name:"linkedin-version" env:"PENDRA_LINKEDIN_VERSION" default:"202611" placeholder:"YYYYMM" help:"The version of LinkedIn's API (${default}). Each lasts about a year."`
	PlatformRelay   string `env:"PENDRA_PLATFORM_RELAY" placeholder:"URL" help:"A server of your own that takes every call to a platform, and passes it on by its Host header."`
	DKIMResolver    string `name:"dkim-resolver" env:"PENDRA_DKIM_RESOLVER" placeholder:"IP:PORT" help:"The DNS server that is asked, over TCP, for the keys of LinkedIn's mail, if not the system's."`
}

var linkedInVersion = regexp.MustCompile(`^20\d\d(0[1-9]|1[0-2])$`)

// Settings checks the options, and works out the public addresses from those listened on.
func (o Options) Settings() (service.Settings, error) {
	settings := service.Settings{RateLimit: o.RateLimit, MaxPending: o.MaxPending, AllowHosts: strings.Fields(strings.Join(o.AllowHosts, " "))}
	if _, err := netguard.New(settings.AllowHosts); err != nil {
		return settings, err
	}
	if o.RateLimit < 0 || o.RateLimit > math.MaxInt32 || math.IsNaN(o.RateLimit) || o.MaxPending < 0 {
		return settings, errors.New("PENDRA_RATE_LIMIT and PENDRA_MAX_PENDING take a positive number, or 0 for no limit")
	}
	if settings.LinkedInVersion = strings.TrimSpace(o.LinkedInVersion); !linkedInVersion.MatchString(settings.LinkedInVersion) {
		return settings, fmt.Errorf("PENDRA_LINKEDIN_VERSION is a year and month such as 202611, not %q", o.LinkedInVersion)
	}
	var mediaErr, relayErr error
	if strings.TrimSpace(o.MediaURL) != "" {
		settings.MediaURL, mediaErr = publicOrigin("PENDRA_MEDIA_URL", o.MediaURL, "")
	}
	if strings.TrimSpace(o.PlatformRelay) != "" {
		settings.PlatformRelay, relayErr = publicOrigin("PENDRA_PLATFORM_RELAY", o.PlatformRelay, "")
	}
	resolver, resolverErr := dnsServer(o.DKIMResolver)
	settings.DKIMResolver = resolver
	panel, panelErr := publicOrigin("PENDRA_PANEL_URL", cmp.Or(o.PanelURL, localURL(o.Panel)), "")
	gateway, mcpErr := publicOrigin("PENDRA_MCP_URL", cmp.Or(o.MCPURL, localURL(o.MCP)), "/mcp")
	settings.PanelURL, settings.MCPURL = panel, gateway+"/mcp"
	return settings, errors.Join(panelErr, mcpErr, mediaErr, relayErr, resolverErr)
}

// dnsServer spells the address of one as ip:port.
func dnsServer(address string) (string, error) {
	if address = strings.TrimSpace(address); address == "" {
		return "", nil
	}
	if ip, err := netip.ParseAddr(address); err == nil {
		return netip.AddrPortFrom(ip, 53).String(), nil
	}
	server, err := netip.ParseAddrPort(address)
	if err != nil || server.Port() == 0 {
		return "", fmt.Errorf("PENDRA_DKIM_RESOLVER is the IP address of a DNS server, with its port unless that is 53, not %q", address)
	}
	return server.String(), nil
}

// publicOrigin reduces an address to its scheme and host. It may have only the given path.
func publicOrigin(setting, address, path string) (string, error) {
	normal, err := weblink.Normalize(address)
	if err != nil {
		return "", fmt.Errorf("%s: %w", setting, err)
	}
	parsed, err := url.Parse(normal)
	if err != nil {
		return "", fmt.Errorf("%s: %w", setting, err)
	}
	origin := parsed.Scheme + "://" + parsed.Host
	if rest := strings.TrimRight(parsed.RequestURI(), "/"); rest != "" && rest != path {
		return "", fmt.Errorf("%s: the address cannot have a path; use %s", setting, origin+path)
	}
	return origin, nil
}

// localURL is the address at which this machine reaches a listener.
func localURL(listen string) string {
	host, port, _ := net.SplitHostPort(listen)
	if ip, err := netip.ParseAddr(host); host == "" || err == nil && ip.IsUnspecified() {
		host = "127.0.0.1"
	}
	return "http://" + net.JoinHostPort(host, port)
}

// flags gives the settings to a child, whose environment is otherwise almost empty.
func flags(s service.Settings) []string {
	return []string{
		"--mcp-url=" + s.MCPURL, "--panel-url=" + s.PanelURL, "--nats-url=" + s.BrokerURL, "--gateway-url=" + s.GatewayURL,
		"--media-url=" + s.MediaURL, "--linkedin-version=" + s.LinkedInVersion, "--platform-relay=" + s.PlatformRelay,
		"--allow-hosts=" + strings.Join(s.AllowHosts, ","), "--dkim-resolver=" + s.DKIMResolver,
		"--rate-limit=" + strconv.FormatFloat(s.RateLimit, 'f', -1, 64), "--max-pending=" + strconv.Itoa(int(s.MaxPending)),
	}
}
