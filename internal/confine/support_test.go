package confine

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestWhatEachSystemGives(t *testing.T) {
	linux := func(abi int) system { return system{linux: true, landlock: abi, seccomp: true} }
	needy := Policy{Sockets: []string{"any"}, Ports: []uint16{443}, Names: true}
	const (
		ports   = "The TCP ports that a service connects to cannot be limited: that needs Linux 6.7 or later."
		sockets = "The Unix sockets that a service connects to cannot be limited: that needs Linux 7.1 or later."
		signals = "A service cannot be kept from signalling other processes: that needs Linux 6.15 or later, or an up-to-date 6.12."
		udp     = "A service's UDP cannot be limited to DNS: that needs Linux 7.2 or later."
	)
	for name, c := range map[string]struct {
		system  system
		policy  Policy
		open    openSockets
		holds   string
		missing []string // a part of each sentence
	}{
		"macOS":        {policy: needy, missing: []string{"needs Linux."}},
		"no Landlock":  {system: linux(0), policy: needy, holds: "seccomp", missing: []string{"Linux 5.13", "Landlock, on Linux 6.7", "Landlock, on Linux 7.1", "Landlock, on Linux 6.15", "Landlock, on Linux 7.2"}},
		"Landlock off": {system: system{linux: true, landlockOff: true, seccomp: true}, holds: "ports sockets seccomp", missing: []string{"lsm= boot setting", "signalling"}},
		"ABI 1":        {system: linux(1), policy: needy, holds: "files seccomp", missing: []string{ports, sockets, signals, udp}},
		"ABI 3":        {system: linux(3), policy: needy, holds: "files seccomp", missing: []string{ports, sockets, signals, udp}},
		"ABI 4":        {system: linux(4), policy: needy, holds: "files ports seccomp", missing: []string{sockets, signals, udp}},
		"ABI 6":        {system: linux(6), policy: needy, holds: "files ports signals seccomp", missing: []string{sockets, udp}},
		"ABI 8":        {system: linux(8), policy: needy, holds: "files ports signals seccomp", missing: []string{sockets, udp}},
		"ABI 9":        {system: linux(9), policy: needy, holds: "files ports sockets signals seccomp", missing: []string{udp}},
		"ABI 10":       {system: linux(10), policy: needy, holds: "files ports sockets signals seccomp"},
		"no seccomp":   {system: system{linux: true, landlock: 10}, policy: needy, holds: "files sockets signals", missing: []string{"seccomp filters"}},

		"no connections":   {system: linux(1), holds: "files ports sockets seccomp", missing: []string{signals}},
		"every port":       {system: linux(1), policy: Policy{AllPorts: true}, holds: "files ports sockets seccomp", missing: []string{signals}},
		"a TCP listener":   {system: linux(1), open: openSockets{tcp: true}, holds: "files sockets seccomp", missing: []string{ports, signals}},
		"a multipath one":  {system: linux(10), open: openSockets{multipath: true}, holds: "files sockets signals seccomp", missing: []string{"Multipath TCP"}},
		"all but one port": {system: linux(3), policy: Policy{AllPorts: true, AllPortsBut: []uint16{1}}, holds: "files sockets seccomp", missing: []string{ports, signals}},
	} {
		t.Run(name, func(t *testing.T) {
			got := c.system.support(c.policy, c.open)
			holds := func(word string) bool { return strings.Contains(c.holds, word) }
			want := Support{holds("files"), holds("ports"), holds("sockets"), holds("signals"), holds("seccomp"), c.missing}
			for i := range min(len(got.Missing), len(c.missing)) {
				if strings.Contains(got.Missing[i], c.missing[i]) {
					got.Missing[i] = c.missing[i]
				}
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}
