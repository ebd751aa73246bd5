//go:build kubernetes

package kubernetes

import (
	"bytes"
	"cmp"
	"net/netip"
	"slices"
	"testing"

	"go.yaml.in/yaml/v3"
)

// policy is as much of a NetworkPolicy as allows understands. Anything more is refused.
type policy struct {
	Pods            selector `yaml:"podSelector"`
	Types           []string `yaml:"policyTypes"`
	Ingress, Egress []rule
}

type rule struct {
	From, To []peer
	Ports    []port
}

type port struct {
	Port     int
	Protocol string
}

type peer struct {
	Pods       *selector `yaml:"podSelector"`
	Namespaces *selector `yaml:"namespaceSelector"`
	Block      *struct {
		CIDR   netip.Prefix
		Except []netip.Prefix
	} `yaml:"ipBlock"`
}

type selector struct {
	Labels      labels `yaml:"matchLabels"`
	Expressions []struct {
		Key, Operator string
		Values        []string
	} `yaml:"matchExpressions"`
}

func (s selector) matches(given labels) bool {
	for key, value := range s.Labels {
		if given[key] != value {
			return false
		}
	}
	for _, e := range s.Expressions {
		if e.Operator != "In" {
			panic("the operator " + e.Operator + " is not understood")
		}
		if !slices.Contains(e.Values, given[e.Key]) {
			return false
		}
	}
	return true
}

// party is one end of a connection. Outside the cluster it has no namespace.
type party struct {
	ip                netip.Addr
	labels, namespace labels
}

const namespaceName = "kubernetes.io/metadata.name"

func inPendra(ip netip.Addr, own labels) party {
	return party{ip, own, labels{namespaceName: "pendra"}}
}

func (p party) isOurs() bool { return p.namespace[namespaceName] == "pendra" }

var clusterDNS = party{netip.MustParseAddr("10.245.0.53"), labels{"k8s-app": "kube-dns"}, labels{namespaceName: "kube-system"}}

type policies []policy

func (m manifests) policies(t *testing.T) (all policies) {
	for _, spec := range specs[yaml.Node](t, m, "NetworkPolicy") {
		written, err := yaml.Marshal(&spec)
		must(t, err)
		strict, p := yaml.NewDecoder(bytes.NewReader(written)), policy{}
		strict.KnownFields(true)
		must(t, strict.Decode(&p))
		all = append(all, p)
	}
	return all
}

func (all policies) allow(from, to party, on port) bool {
	return all.lets("Egress", from, to, on) && all.lets("Ingress", to, from, on)
}

// lets follows Kubernetes: a pod is open in a direction until a policy selects it, and then any one rule is enough.
func (all policies) lets(direction string, self, other party, on port) bool {
	isolated := false
	for _, p := range all {
		if !self.isOurs() || !p.Pods.matches(self.labels) || !slices.Contains(p.Types, direction) {
			continue
		}
		isolated = true
		for _, r := range map[string][]rule{"Ingress": p.Ingress, "Egress": p.Egress}[direction] {
			peers := slices.Concat(r.From, r.To)
			rightPeer := len(peers) == 0 || slices.ContainsFunc(peers, other.is)
			rightPort := len(r.Ports) == 0 || slices.ContainsFunc(r.Ports, func(listed port) bool {
				return (listed.Port == 0 || listed.Port == on.Port) && cmp.Or(listed.Protocol, "TCP") == on.Protocol
			})
			if rightPeer && rightPort {
				return true
			}
		}
	}
	return !isolated
}

// is holds a block against pods' addresses too, as some network plugins do.
func (p party) is(wanted peer) bool {
	if wanted.Block != nil {
		return wanted.Block.CIDR.Contains(p.ip) && !slices.ContainsFunc(wanted.Block.Except, func(except netip.Prefix) bool { return except.Contains(p.ip) })
	}
	rightNamespace := wanted.Namespaces == nil && p.isOurs() || wanted.Namespaces != nil && p.namespace != nil && wanted.Namespaces.matches(p.namespace)
	return rightNamespace && (wanted.Pods == nil || wanted.Pods.matches(p.labels))
}
