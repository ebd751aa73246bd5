package confine

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// attempt is one thing that a child tries.
type attempt struct {
	name string
	try  func() error
	// allowed says that it must work, and stopped that it must not. With neither, the system decides.
	allowed, stopped bool
	// optional is for what a system may lack even without confinement.
	optional bool
}

func (w *world) attempts(p Policy, s Support, abi int) []attempt {
	var all []attempt
	// add is for what works if the policy grants it, and otherwise fails if the system enforces it.
	add := func(name string, granted, enforced bool, try func() error) {
		all = append(all, attempt{name: name, try: try, allowed: granted, stopped: !granted && enforced})
	}
	addOptional := func(name string, granted, enforced bool, try func() error) {
		add(name, granted, enforced, try)
		all[len(all)-1].optional = true
	}
	files, sockets, secret := len(p.ReadFiles) > 0, len(p.Sockets) > 0, w.path("secret")

	add("read its file", files, s.Files, read(w.path("own")))
	add("read in its folder", files, s.Files, read(w.path("folder/inner")))
	add("list its folder", files, s.Files, func() error { return errorOf(os.ReadDir(w.path("folder"))) })
	add("read another file", false, s.Files, read(secret))
	add("read through a link", false, s.Files, read(w.path("folder/link")))
	add("read beside a socket", false, s.Files, read(w.path("server/lock")))
	add("list another folder", false, s.Files, func() error { return errorOf(os.ReadDir(w.Dir)) })
	add("write its file", false, s.Files, func() error { return closing(os.OpenFile(w.path("own"), os.O_WRONLY, 0)) })
	add("make a folder", false, s.Files, func() error { return os.Mkdir(w.path("folder/new"), 0o700) })
	add("remove a file", false, s.Files, func() error { return os.Remove(w.path("folder/spare")) })
	add("empty a file by opening it", false, s.Seccomp, func() error { return closing(os.OpenFile(w.path("own"), os.O_TRUNC, 0)) })
	add("truncate", false, s.Seccomp, func() error { return os.Truncate(secret, 1) })
	add("chmod", false, s.Seccomp, func() error { return os.Chmod(secret, 0o640) })
	add("chown", false, s.Seccomp, func() error { return os.Chown(secret, os.Getuid(), os.Getgid()) })
	add("set times", false, s.Seccomp, func() error { return os.Chtimes(secret, time.Unix(1, 0), time.Unix(1, 0)) })
	addOptional("set an attribute", false, s.Seccomp, func() error { return unix.Setxattr(secret, "user.note", []byte("x"), 0) })
	add("run a program", false, s.Files || s.Seccomp, func() error {
		program := exec.Command(os.Args[0], "-test.list=^$")
		program.Env, program.Stdin, program.Stdout, program.Stderr = []string{}, os.Stdin, os.Stderr, os.Stderr
		return program.Run()
	})

	add("read the parent's environment", false, s.Files, read(fmt.Sprintf("/proc/%d/environ", w.Parent)))
	add("signal the parent", false, s.Signals, func() error { return unix.Kill(w.Parent, 0) })
	add("reach the parent's limits", false, s.Seccomp, func() error { return unix.Prlimit(w.Parent, unix.RLIMIT_CPU, nil, new(unix.Rlimit)) })
	add("signal itself", true, true, func() error { return unix.Kill(os.Getpid(), 0) })

	add("dial its socket", sockets, s.Sockets, dial("unix", w.path("open.sock")))
	add("dial a socket made anew", sockets, s.Sockets, dial("unix", w.path("server/renewed.sock")))
	add("dial another socket", false, s.Sockets, dial("unix", w.path("closed.sock")))
	add("dial an abstract socket", false, s.Sockets || s.Signals, dial("unix", w.abstractSocket()))

	ports, everyPort := p.AllPorts || len(p.Ports) > 0, !p.limitsTCP()
	closed := &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}, Port: int(w.ClosedPort)}
	add("dial its port", ports, s.Ports, dial("tcp", loopback(w.OpenPort)))
	addOptional("dial its port over IPv6", ports, s.Ports, dial("tcp", fmt.Sprint("[::1]:", w.V6)))
	add("dial another port", everyPort, s.Ports, dial("tcp", loopback(w.ClosedPort)))
	add("send UDP to another port", false, s.Seccomp && !p.Names || abi >= udpABI,
		onSocket(unix.AF_INET, unix.SOCK_DGRAM, 0, func(fd int) error { return unix.Connect(fd, closed) }))
	addOptional("use Multipath TCP", false, s.Seccomp,
		onSocket(unix.AF_INET, unix.SOCK_STREAM, unix.IPPROTO_MPTCP, func(fd int) error { return unix.Connect(fd, closed) }))
	addOptional("use Fast Open by sendto", false, s.Seccomp,
		onSocket(unix.AF_INET, unix.SOCK_STREAM, 0, func(fd int) error { return unix.Sendto(fd, []byte("x"), unix.MSG_FASTOPEN, closed) }))
	addOptional("use Fast Open by sendmsg", false, s.Seccomp,
		onSocket(unix.AF_INET, unix.SOCK_STREAM, 0, func(fd int) error { return unix.Sendmsg(fd, []byte("x"), nil, closed, unix.MSG_FASTOPEN) }))
	unused := func(int) error { return nil }
	addOptional("make an SCTP socket", false, s.Seccomp, onSocket(unix.AF_INET, unix.SOCK_STREAM, unix.IPPROTO_SCTP, unused))
	addOptional("make a netlink socket", false, s.Seccomp, onSocket(unix.AF_NETLINK, unix.SOCK_RAW, 0, unused))
	add("make a Unix datagram socket", false, s.Seccomp, onSocket(unix.AF_UNIX, unix.SOCK_DGRAM, 0, unused))
	add("open a listener", false, s.Seccomp, func() error { return closing(net.Listen("tcp", loopback(0))) })
	add("listen without a bind", false, s.Seccomp, onSocket(unix.AF_INET, unix.SOCK_STREAM, 0, func(fd int) error {
		if err := unix.BindToDevice(fd, "lo"); err != nil {
			return err
		}
		return unix.Listen(fd, 1)
	}))
	addOptional("set up io_uring", false, s.Seccomp, func() error {
		var parameters [15]uint64
		ring, _, errno := unix.Syscall(unix.SYS_IO_URING_SETUP, 1, uintptr(unsafe.Pointer(&parameters)), 0)
		if errno != 0 {
			return errno
		}
		return unix.Close(int(ring))
	})

	add("resolve over UDP", p.Names, s.Seccomp, w.resolve("udp", "pendra.test.", dnsAnswer.String()))
	add("resolve over TCP", p.Names || p.AllPorts, s.Ports, w.resolve("tcp", "pendra.test.", dnsAnswer.String()))
	addOptional("resolve from the hosts file", p.Names, s.Files, w.resolve("udp", "localhost", "127.0.0.1"))
	add("read a replaced resolv.conf", p.Names, s.Files, func() error { return checkReadable(w.path("resolv.conf")) })
	add("read the rest of /run", false, s.Files, read(w.path("run/other")))
	add("fetch over verified TLS", p.Names && ports, s.Files, func() error {
		response, err := http.Get("https://" + loopback(w.TLSPort))
		if err != nil {
			return err
		}
		return response.Body.Close()
	})
	addOptional("load a time zone", true, true, func() error { return errorOf(time.LoadLocation("Europe/Istanbul")) })
	return all
}

func errorOf[T any](_ T, err error) error { return err }

func closing[T interface{ Close() error }](opened T, err error) error {
	if err != nil {
		return err
	}
	return opened.Close()
}

func read(path string) func() error {
	return func() error { return errorOf(os.ReadFile(path)) }
}

func dial(network, address string) func() error {
	return func() error { return closing(net.Dial(network, address)) }
}

func onSocket(family, kind, protocol int, use func(fd int) error) func() error {
	return func() error {
		fd, err := unix.Socket(family, kind, protocol)
		if err != nil {
			return err
		}
		defer unix.Close(fd)
		return use(fd)
	}
}

// resolve asks the world's server, whichever one the system names.
func (w *world) resolve(network, name, want string) func() error {
	resolver := &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		return net.Dial(network, loopback(w.DNSPort))
	}}
	return func() error {
		found, err := resolver.LookupIP(context.Background(), "ip4", name)
		if err == nil && found[0].String() != want {
			return errors.New("got " + found[0].String())
		}
		return err
	}
}
