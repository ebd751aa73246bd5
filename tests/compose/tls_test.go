//go:build compose

package compose

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/pendra/pendra/tests/instance"
)

// Caddy signs for names under .localhost itself.
var public = &instance.Instance{MCP: "https://mcp.localhost/mcp", Panel: "https://panel.localhost"}

func (u *user) goThroughCaddy(t *testing.T) {
	t.Setenv("PENDRA_MCP_URL", public.MCP)
	t.Setenv("PENDRA_PANEL_URL", public.Panel)
	up(t, "--profile", "tls")

	roots, rootFile := x509.NewCertPool(), volume(t, "certificates")+"/caddy/pki/authorities/local/root.crt"
	transport := &http.Transport{
		TLSClientConfig: &tls.Config{RootCAs: roots},
		// Every name leads to the machine's outward address.
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			_, port, _ := net.SplitHostPort(address)
			return new(net.Dialer).DialContext(ctx, network, net.JoinHostPort(machineIP, port))
		},
	}
	person := public.Visitor()
	person.Client.Transport = transport
	instance.WaitFor(t, "Caddy's authority", func() bool {
		root, _ := os.ReadFile(rootFile)
		return roots.AppendCertsFromPEM(root)
	})
	for _, origin := range []string{public.Panel, strings.TrimSuffix(public.MCP, "/mcp")} {
		instance.WaitFor(t, origin, func() bool {
			response, err := person.Client.Get(origin + "/readyz")
			return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
		})
	}

	writer := public.ConnectThrough(t, transport, as(u.key, "writer"))
	proposal := writer.Call(t, "propose_post", args{"account": "feed", "text": "Through Caddy."})
	id := proposal.Text("proposalId")
	same(t, "the link for the person", proposal.Text("approvalUrl"), public.Panel+"/proposals/"+id)
	person.Submit(t, "/sign-in", url.Values{"username": {"main"}, "password": {instance.Password}})
	person.Decide(t, id, "reject", url.Values{"reason": {"other"}})
	same(t, "the proposal", writer.Proposal(t, id).Text("state"), "Rejected")
	u.checkThePost(t, person)

	plain := person.Request(t, http.MethodGet, "/", nil)
	plain.URL.Scheme = "http"
	same(t, "where plain HTTP leads", person.Do(t, plain).Header.Get("Location"), public.Panel+"/")
}

func checkCaddyIsNoBridge(t *testing.T) {
	var addresses []string
	for ip := range strings.FieldsSeq(inspect(t, "caddy", "{{range .NetworkSettings.Networks}}{{.IPAddress}} {{end}}")) {
		addresses = append(addresses, ip+":80", ip+":443", ip+":2019", ip+":2020")
	}
	same(t, "the addresses that Caddy listens on", len(reachable(t, "caddy", addresses...)), 2)
	for _, service := range serviceNames() {
		same(t, "Caddy's addresses that "+service+" reached", reachable(t, service, addresses...), nil)
	}
	same(t, "faults", faults(examine(t)), nil)
}
