//go:build kubernetes

package kubernetes

import (
	"fmt"
	"maps"
	"net/netip"
	"os"
	"slices"
	"strings"
)

// outsideIP stands for the internet. It is an address of the tests' own namespace.
const outsideIP = "198.51.100.1"

// wire gives each pod a network namespace, routed through the test's own, and turns the policies into firewall rules.
func (c *cluster) wire() {
	must(c.t, os.WriteFile("/proc/sys/net/ipv4/ip_forward", []byte("1"), 0))
	must(c.t, os.WriteFile("/proc/sys/net/ipv4/icmp_ratelimit", []byte("0"), 0))
	node := "addr add " + outsideIP + " dev lo\nlink add services type veth peer name nowhere\nlink set services up\nlink set nowhere up\n" +
		"addr add 10.96.255.254/16 dev services\n"
	for _, p := range c.pods {
		node += fmt.Sprintf("netns add %[1]s\nlink add %[1]s type veth peer name eth0 netns %[1]s\naddr add %[2]s/24 dev %[1]s\nlink set %[1]s up\n", p.name, p.ip.Prev())
	}
	run(c.t, node, "ip", "-batch", "-")
	for _, p := range c.pods {
		own := fmt.Sprintf("link set lo up\naddr add %s/24 dev eth0\nlink set eth0 up\nroute add default via %s\n", p.ip, p.ip.Prev())
		run(c.t, own, "ip", "-netns", p.name, "-batch", "-")
	}

	rules := []string{"*nat", ":services -", "-A PREROUTING -j services", "-A OUTPUT -j services", "COMMIT", "*filter", ":faults -", ":policies -"}
	for _, chain := range []string{"INPUT", "FORWARD", "OUTPUT"} {
		// The second is for a Service that has no pod ready.
		rules = append(rules, "-A "+chain+" -j faults", "-A "+chain+" -p tcp -d 10.96.0.0/17 -j REJECT --reject-with tcp-reset")
	}
	rules = append(rules, "-A FORWARD -j policies", "-A INPUT -s 10.244.0.0/16 -j policies", "-A policies -m conntrack --ctstate ESTABLISHED,RELATED -j ACCEPT")
	ends := []party{{ip: netip.MustParseAddr(outsideIP)}}
	for _, p := range c.pods {
		ends = append(ends, p.party())
	}
	for _, from := range ends[1:] {
		for _, to := range ends {
			for _, on := range knownPorts {
				if c.policies.allow(from, to, on) {
					rules = append(rules, fmt.Sprintf("-A policies -s %s -d %s -p %s --dport %d -j ACCEPT", from.ip, to.ip, on.Protocol, on.Port))
				}
			}
		}
	}
	c.setRules(append(rules, "-A policies -p tcp -j REJECT --reject-with tcp-reset", "-A policies -j DROP", "COMMIT")...)
}

// setRules first empties each chain that it declares.
func (c *cluster) setRules(lines ...string) {
	run(c.t, strings.Join(lines, "\n")+"\n", "iptables-restore", "--noflush")
}

func (c *cluster) setFaults(rules ...string) {
	c.setRules(slices.Concat([]string{"*filter", ":faults -"}, rules, []string{"COMMIT"})...)
}

// serviceIP is a Service's lasting address.
func (c *cluster) serviceIP(name string) string {
	return fmt.Sprint("10.96.0.", 1+slices.Index(slices.Sorted(maps.Keys(c.services)), name))
}

// route does kube-proxy's work: each new connection to a Service goes to one of its pods that are ready.
func (c *cluster) route() {
	rules := []string{"*nat", ":services -"}
	for name, s := range c.services {
		ready := slices.DeleteFunc(slices.Clone(c.pods), func(p *pod) bool { return !p.ready || !(selector{Labels: s.Selector}).matches(p.labels) })
		for _, listed := range s.Ports {
			for i, p := range ready {
				rules = append(rules, fmt.Sprintf("-A services -p tcp -d %s --dport %d -m statistic --mode random --probability %f -j DNAT --to %s",
					c.serviceIP(name), listed.Port, 1/float64(len(ready)-i), p.ip))
			}
		}
	}
	c.setRules(append(rules, "COMMIT")...)
}

// hosts stands for the cluster's DNS, for a pod that may ask it.
func (c *cluster) hosts(asker *pod) (file string) {
	for _, p := range c.pods {
		if c.services[p.owner.ServiceName].ClusterIP == "None" && c.policies.allow(asker.party(), clusterDNS, port{53, "UDP"}) {
			file += fmt.Sprintf("%s %s.%s\n", p.ip, p.name, p.owner.ServiceName)
		}
	}
	return file
}
