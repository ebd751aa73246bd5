package confine

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"runtime"
	"testing"

	"golang.org/x/sys/unix"
)

const jobVariable = "CONFINE_TEST_JOB"

// job is what a child is to do. Confinement is for good, so it never happens in the test's own process.
type job struct {
	World   *world
	Policy  *Policy // nil leaves the child free
	ABI     int
	Seccomp bool
	AsItIs  bool // calls Apply, so that the two above do not count
	Accept  bool // from an inherited listener
}

type report struct {
	Support  Support
	Error    string
	Failures map[string]string
	Threads  []thread
}

// thread is what one thread can still do.
type thread struct{ Reads, Chmods, Capable bool }

func TestMain(m *testing.M) {
	encoded := os.Getenv(jobVariable)
	if encoded == "" {
		m.Run()
		return
	}
	var j job
	if err := json.Unmarshal([]byte(encoded), &j); err != nil {
		panic(err)
	}
	if err := json.NewEncoder(os.Stdout).Encode(j.do()); err != nil {
		panic(err)
	}
	unix.Exit(0) // os.Exit would try to write coverage data
}

func (j job) do() (r report) {
	w := j.World
	var inherited net.Listener
	if j.Accept {
		var err error
		if inherited, err = net.FileListener(os.NewFile(3, "listener")); err != nil {
			panic(err)
		}
	}
	older := w.startThreads()

	if j.Policy != nil {
		s := system{linux: true, landlock: j.ABI, seccomp: j.Seccomp, dns: dnsSetup{w.path("resolv.conf"), w.path("run"), w.DNSPort}}
		apply := s.apply
		if j.AsItIs {
			apply = Apply
		}
		var err error
		if r.Support, err = apply(*j.Policy); err != nil {
			r.Error = err.Error()
		}
	}
	fmt.Print(" ")
	_, _ = io.Copy(io.Discard, os.Stdin) // until the world has changed

	r.Threads = append(older(), w.startThreads()()...)
	runtime.GC()
	r.Failures = map[string]string{}
	attempts := w.attempts(Policy{}, Support{}, 0)
	if j.Accept {
		attempts = append(attempts, attempt{name: "accept", try: func() error { return closing(inherited.Accept()) }})
	}
	for _, a := range attempts {
		if err := a.try(); err != nil {
			r.Failures[a.name] = err.Error()
		}
	}
	return r
}

// startThreads keeps some threads waiting until they are asked what they can do.
func (w *world) startThreads() (ask func() []thread) {
	threads := make([]thread, 8)
	started, asked, answers := make(chan bool), make(chan bool), make(chan thread)
	for range threads {
		go func() {
			runtime.LockOSThread()
			started <- true
			<-asked
			var sets capabilitySets
			err := unix.Capget(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &sets[0])
			answers <- thread{
				Reads:   read(w.path("secret"))() == nil,
				Chmods:  os.Chmod(w.path("secret"), 0o600) == nil,
				Capable: err != nil || sets != capabilitySets{},
			}
		}()
		<-started
	}
	return func() []thread {
		close(asked)
		for i := range threads {
			threads[i] = <-answers
		}
		return threads
	}
}

// run does the job in a child. A listener, if given, is inherited with one caller waiting.
func (j job) run(t *testing.T, listener net.Listener) report {
	t.Helper()
	child := exec.CommandContext(t.Context(), os.Args[0])
	if j.Accept = listener != nil; j.Accept {
		file, err := listener.(*net.TCPListener).File()
		must(t, err)
		defer file.Close()
		child.ExtraFiles = []*os.File{file}
		caller, err := net.Dial("tcp", listener.Addr().String())
		must(t, err)
		defer caller.Close()
	}
	encoded, err := json.Marshal(j)
	must(t, err)
	child.Env = []string{jobVariable + "=" + string(encoded), "SSL_CERT_FILE=" + j.World.path("ca.pem"), "SSL_CERT_DIR=" + j.World.path("none")}
	child.Stderr = t.Output()
	stdin, err := child.StdinPipe()
	must(t, err)
	stdout, err := child.StdoutPipe()
	must(t, err)
	must(t, child.Start())

	must(t, errorOf(stdout.Read(make([]byte, 1))))
	j.World.change(t)
	must(t, stdin.Close())
	var r report
	must(t, json.NewDecoder(stdout).Decode(&r))
	must(t, child.Wait())
	return r
}
