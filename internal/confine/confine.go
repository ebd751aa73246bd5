// Package confine makes a process give up the files, connections and privileges that it does not need.
//
// On Linux, Landlock decides which paths and ports may be reached, and a seccomp filter closes the ways round it.
// Descriptors that are already open stay usable. Elsewhere nothing is enforced, and Support says so.
package confine

// Policy is what a process keeps. No policy lets it write a file, run a program or open a listener.
type Policy struct {
	// ReadFiles are files or folders that may be read. Missing ones are passed over. A rule holds for the file and
	// not for its name, so give the folder of a file that gets replaced.
	ReadFiles []string
	// Sockets are Unix sockets, or folders of them, that may be connected to. They must exist. Give the folder
	// where a server makes its socket anew: a socket's own rule ends with that socket, and never covers its neighbours.
	Sockets []string
	// Ports are TCP ports that may be connected to, on any host, even if AllPortsBut lists them.
	Ports []uint16
	// AllPorts allows every TCP port except those in AllPortsBut.
	AllPorts    bool
	AllPortsBut []uint16
	// Names allows resolving names and checking certificates.
	Names bool
}

func (p Policy) usesTCP() bool { return p.AllPorts || p.Names || len(p.Ports) > 0 }

func (p Policy) limitsTCP() bool { return !p.AllPorts || len(p.AllPortsBut) > 0 }

// Support says which limits hold.
type Support struct {
	Files   bool // only the policy's files can be read, none written, and no other process inspected
	Ports   bool // only the policy's TCP ports can be reached
	Sockets bool // only the policy's Unix sockets can be reached
	Signals bool // no other process can be signalled
	Seccomp bool // other kinds of socket, listening, running programs and changing files' attributes are refused
	// Missing has one sentence for each thing that is not enforced, naming what would enforce it.
	Missing []string
}

// Available says what this system can enforce for any policy. It changes nothing.
func Available() Support {
	return thisSystem().support(Policy{Sockets: []string{"any"}, Names: true}, openSockets{})
}

// Apply confines every thread of this process for good, as far as the system can, and returns what holds for this
// policy. Lacking support is not an error. After an error the process is partly confined, and should exit.
//
// Call it once, before other goroutines use the network. Open TCP listeners with Multipath TCP off, which is not Go's
// default: such a socket can be made to connect to any port, so holding one costs Support.Ports.
func Apply(policy Policy) (Support, error) { return thisSystem().apply(policy) }
