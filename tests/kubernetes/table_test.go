//go:build kubernetes

package kubernetes

import (
	"fmt"
	"net/netip"
	"testing"

	"github.com/pendra/pendra/internal/reach"
)

// knownPorts are those on which something listens, and a few on which nothing of Pendra's does.
var knownPorts = []port{
	{53, "UDP"}, {53, "TCP"}, {443, "TCP"}, {443, "UDP"}, {993, "TCP"}, {4222, "TCP"}, {5432, "TCP"}, {6222, "TCP"}, {8222, "TCP"},
	{7410, "TCP"}, {7411, "TCP"}, {7412, "TCP"}, {7413, "TCP"}, {7414, "TCP"},
}

func link(from, to string, on port) string {
	return fmt.Sprintf("%s → %s:%d/%s", from, to, on.Port, on.Protocol)
}

// wantedLinks is the reach table, with the parts that are not services.
func wantedLinks() (links []string) {
	tcp := func(from, to string, number int) { links = append(links, link(from, to, port{number, "TCP"})) }
	looksUp := func(from string) {
		links = append(links, link(from, "dns", port{53, "UDP"}), link(from, "dns", port{53, "TCP"}))
	}
	for _, s := range reach.Table {
		name := string(s.Name)
		if s.Database {
			tcp(name, "postgres", 5432)
		}
		if s.UsesBroker() {
			tcp(name, "nats", 4222)
		}
		for _, other := range reach.Table {
			if s.Calls(other) {
				tcp(name, string(other.Name), 7412)
			}
		}
		if s.MCP {
			tcp(name, "gateway", 7410)
		}
		if s.Internet {
			looksUp(name)
			for _, on := range knownPorts {
				links = append(links, link(name, "the internet", on), link(name, "the IPv6 internet", on))
			}
		}
		tcp("admin", name, 7413)
		tcp("the monitoring", name, 7414)
	}
	tcp("init", "postgres", 5432)
	tcp("nats", "nats", 6222)
	looksUp("nats")
	tcp("admin", "queue", 7412)
	tcp("admin", "gateway", 7410)
	tcp("the front", "gateway", 7410)
	tcp("the front", "queue", 7411)
	return links
}

func TestThePoliciesAreTheTable(t *testing.T) {
	m, podIP := render(t), netip.MustParseAddr("10.244.1.2")
	outside := func(ip string) party { return party{ip: netip.MustParseAddr(ip)} }
	parties := map[string]party{
		"dns":                           clusterDNS,
		"the front":                     {podIP, nil, labels{namespaceName: "ingress", "pendra-front": "true"}},
		"the monitoring":                {podIP, nil, labels{namespaceName: "monitoring", "pendra-metrics": "true"}},
		"an unknown pod":                inPendra(podIP, nil),
		"another pod of kube-system":    {podIP, nil, clusterDNS.namespace},
		"another namespace's lookalike": {podIP, labels{"app": "gateway", "tier": "service", "k8s-app": "kube-dns"}, labels{namespaceName: "other"}},
		"the internet":                  outside(outsideIP),
		"the IPv6 internet":             outside("2001:db8::1"),
	}
	for _, private := range []string{"10.0.0.1", "100.64.0.1", "169.254.0.1", "172.16.0.1", "192.168.0.1", "fd00::1", "fe80::1"} {
		parties[private] = outside(private)
	}
	for _, p := range m.pods(t) {
		parties[p.app()] = inPendra(podIP, p.labels)
	}

	var allowed []string
	all := m.policies(t)
	for fromName, from := range parties {
		for toName, to := range parties {
			for _, on := range knownPorts {
				if (from.isOurs() || to.isOurs()) && all.allow(from, to, on) {
					allowed = append(allowed, link(fromName, toName, on))
				}
			}
		}
	}
	same(t, "what the policies allow", allowed, wantedLinks())
}
