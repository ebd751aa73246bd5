package confine

// The Landlock ABI version that brought each kind of rule.
const (
	filesABI   = 1
	portsABI   = 4
	signalsABI = 6
	socketsABI = 9
	udpABI     = 10
)

// system is what a kernel offers.
type system struct {
	linux       bool
	landlock    int  // the ABI version, or 0
	landlockOff bool // built in, but not started at boot
	seccomp     bool
	dns         dnsSetup
}

// dnsSetup is where a system keeps its resolver.
type dnsSetup struct {
	config string // resolv.conf
	runDir string // where daemons keep the files that they replace
	port   uint16
}

// openSockets describes the sockets made before confinement. Seccomp cannot take those away, and a TCP socket can
// be disconnected and then connected to somewhere else.
type openSockets struct{ tcp, multipath bool }

func (s system) support(policy Policy, open openSockets) Support {
	if !s.linux {
		return Support{Missing: []string{
			"A service's files, connections and signals cannot be limited on this system: that needs Linux.",
		}}
	}
	portRules := s.landlock >= portsABI
	noTCP := s.seccomp && !policy.usesTCP() && !open.tcp && !open.multipath
	support := Support{
		Files:   s.landlock >= filesABI,
		Ports:   !policy.limitsTCP() || noTCP || portRules && s.seccomp && !open.multipath,
		Sockets: s.landlock >= socketsABI || s.seccomp && len(policy.Sockets) == 0,
		Signals: s.landlock >= signalsABI,
		Seccomp: s.seccomp,
	}

	lacks := func(missing bool, sentence string) {
		if missing {
			support.Missing = append(support.Missing, sentence)
		}
	}
	lacks(!support.Files && s.landlockOff,
		"Files cannot be kept from a service: Landlock is switched off, so add landlock to the kernel's lsm= boot setting.")
	lacks(!support.Files && !s.landlockOff,
		"Files cannot be kept from a service: that needs Linux 5.13 or later, built with Landlock, and no container rule that blocks it.")
	lacks(!support.Ports && !portRules,
		"The TCP ports that a service connects to cannot be limited: "+s.needs("Linux 6.7 or later"))
	lacks(!support.Ports && open.multipath,
		"A service holds a Multipath TCP socket, which can reach any port: its listeners need to be plain TCP.")
	lacks(!support.Sockets,
		"The Unix sockets that a service connects to cannot be limited: "+s.needs("Linux 7.1 or later"))
	lacks(!support.Signals,
		"A service cannot be kept from signalling other processes: "+s.needs("Linux 6.15 or later, or an up-to-date 6.12"))
	lacks(s.landlock < udpABI && (policy.Names || !s.seccomp),
		"A service's UDP cannot be limited to DNS: "+s.needs("Linux 7.2 or later"))
	lacks(!s.seccomp,
		"A service cannot be kept from getting round port rules or changing files' attributes: that needs a kernel with seccomp filters, on amd64 or arm64.")
	return support
}

func (s system) needs(version string) string {
	if s.landlock == 0 {
		return "that needs Landlock, on " + version + "."
	}
	return "that needs " + version + "."
}
