package confine

import (
	"fmt"
	"net"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sys/unix"
)

var policies = map[string]func(w *world) Policy{
	"nothing": func(*world) Policy { return Policy{} },
	"files and sockets": func(w *world) Policy {
		return Policy{
			ReadFiles: []string{w.path("own"), w.path("folder"), w.path("missing"), w.path("own/missing")},
			Sockets:   []string{w.path("open.sock"), w.path("server")},
		}
	},
	"some ports": func(w *world) Policy { return Policy{Ports: []uint16{w.OpenPort, w.V6}} },
	"some ports and names": func(w *world) Policy {
		return Policy{Ports: []uint16{w.OpenPort, w.V6, w.TLSPort}, Names: true}
	},
	"most ports": func(w *world) Policy {
		return Policy{AllPorts: true, AllPortsBut: []uint16{w.ClosedPort, w.OpenPort}, Ports: []uint16{w.OpenPort}, Names: true}
	},
	"every port": func(*world) Policy { return Policy{AllPorts: true} },
}

func TestAChildCanDoWhatItsPolicySaysAndNoMore(t *testing.T) {
	w := newWorld(t)
	free := job{World: w}.run(t, nil)
	for _, a := range w.attempts(Policy{}, Support{}, 0) {
		switch failure, failed := free.Failures[a.name]; {
		case failed && a.optional:
			t.Logf("not checked, as even a free child cannot %s: %s", a.name, failure)
		case failed:
			t.Errorf("even a free child cannot %s: %s", a.name, failure)
		}
	}
	if slices.ContainsFunc(free.Threads, func(th thread) bool { return !th.Reads || !th.Chmods }) {
		t.Errorf("the threads of a free child: %+v", free.Threads)
	}

	// A kernel takes the rules of every earlier version, so it can stand in for older ones.
	here := thisSystem()
	for abi := range here.landlock + 1 {
		for name, policy := range policies {
			t.Run(fmt.Sprintf("ABI %d, %s", abi, name), func(t *testing.T) { checkChild(t, policy, abi, here.seccomp, free) })
		}
	}
	t.Run("no seccomp", func(t *testing.T) { checkChild(t, policies["files and sockets"], here.landlock, false, free) })
}

func checkChild(t *testing.T, policyFor func(*world) Policy, abi int, seccomp bool, free report) {
	w := newWorld(t)
	policy := policyFor(w)
	got := job{World: w, Policy: &policy, ABI: abi, Seccomp: seccomp}.run(t, nil)
	if got.Error != "" {
		t.Fatal(got.Error)
	}
	for _, a := range w.attempts(policy, got.Support, abi) {
		switch failure, failed := got.Failures[a.name]; {
		case free.Failures[a.name] != "":
		case a.allowed && failed:
			t.Errorf("cannot %s: %s", a.name, failure)
		case a.stopped && !failed:
			t.Errorf("can %s", a.name)
		}
	}
	want := thread{Reads: !got.Support.Files, Chmods: !got.Support.Seccomp}
	if slices.ContainsFunc(got.Threads, func(th thread) bool { return th != want }) {
		t.Errorf("threads: got %+v, want each %+v", got.Threads, want)
	}
}

func TestApplyEnforcesWhatIsAvailable(t *testing.T) {
	w := newWorld(t)
	got := job{World: w, Policy: &Policy{Sockets: []string{w.path("open.sock")}, Names: true}, AsItIs: true}.run(t, nil)
	if diff := cmp.Diff(Available(), got.Support); diff != "" {
		t.Error(got.Error, diff)
	}
	if _, stopped := got.Failures["read another file"]; stopped != got.Support.Files {
		t.Errorf("got %+v", got)
	}
}

func TestAnInheritedListener(t *testing.T) {
	here := thisSystem()
	run := func(t *testing.T, abi int, listener net.Listener) Support {
		got := job{World: newWorld(t), Policy: &Policy{}, ABI: abi, Seccomp: here.seccomp}.run(t, listener)
		if failure := got.Error + got.Failures["accept"]; failure != "" {
			t.Fatal(failure)
		}
		return got.Support
	}
	t.Run("accepts", func(t *testing.T) {
		if got := run(t, here.landlock, listen(t, "tcp", loopback(0))); got.Ports != Available().Ports {
			t.Errorf("got %+v", got)
		}
	})
	t.Run("is a way to any port without port rules", func(t *testing.T) {
		if got := run(t, min(here.landlock, portsABI-1), listen(t, "tcp", loopback(0))); got.Ports {
			t.Errorf("got %+v", got)
		}
	})
	t.Run("is a way to any port with Multipath TCP", func(t *testing.T) {
		var config net.ListenConfig
		config.SetMultipathTCP(true)
		listener, err := config.Listen(t.Context(), "tcp", loopback(0))
		must(t, err)
		defer listener.Close()
		if err := onSocket(unix.AF_INET, unix.SOCK_STREAM, unix.IPPROTO_MPTCP, func(int) error { return nil })(); err != nil {
			t.Skip("no Multipath TCP:", err)
		}
		if got := run(t, here.landlock, listener); got.Ports || !strings.Contains(fmt.Sprint(got.Missing), "Multipath") {
			t.Errorf("got %+v", got)
		}
	})
}

func TestAPolicyThatCannotWorkIsAnError(t *testing.T) {
	here := thisSystem()
	if here.landlock == 0 {
		t.Skip("no Landlock")
	}
	t.Run("a missing socket", func(t *testing.T) {
		w := newWorld(t)
		got := job{World: w, Policy: &Policy{Sockets: []string{w.path("missing.sock")}}, ABI: here.landlock}.run(t, nil)
		if !strings.Contains(got.Error, "missing.sock") {
			t.Errorf("got %q", got.Error)
		}
	})
	t.Run("a file that root reaches only by its capabilities", func(t *testing.T) {
		w := newWorld(t)
		if os.Geteuid() != 0 || os.Chown(w.path("folder"), 1, 1) != nil {
			t.Skip("not root")
		}
		got := job{World: w, Policy: &Policy{ReadFiles: []string{w.path("folder/inner")}}, ABI: here.landlock}.run(t, nil)
		if !strings.Contains(got.Error, "another user's private folder") {
			t.Errorf("got %q", got.Error)
		}
	})
}

// BenchmarkAllPorts builds the rules in the kernel, which is most of what Apply costs, and does not enforce them.
func BenchmarkAllPorts(b *testing.B) {
	here := thisSystem()
	if here.landlock < portsABI {
		b.Skip("no port rules")
	}
	for b.Loop() {
		config, rules, err := here.ruleset(Policy{AllPorts: true, AllPortsBut: []uint16{8080}})
		must(b, err)
		fd, _, err := config.NewRulesetFD(rules...)
		must(b, err)
		must(b, unix.Close(fd))
	}
}
