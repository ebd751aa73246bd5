package confine

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/net/dns/dnsmessage"
)

// world is the files and loopback servers that a child tries to reach.
type world struct {
	Dir                                        string
	Parent                                     int
	OpenPort, ClosedPort, TLSPort, DNSPort, V6 uint16

	renewed net.Listener
}

var dnsAnswer = netip.MustParseAddr("127.0.0.2")

func (w *world) path(name string) string { return filepath.Join(w.Dir, name) }

func (w *world) abstractSocket() string { return "@" + w.Dir }

func loopback(port uint16) string { return fmt.Sprint("127.0.0.1:", port) }

func portOf(l net.Listener) uint16 { return l.Addr().(*net.TCPAddr).AddrPort().Port() }

func newWorld(t *testing.T) *world {
	dir, err := os.MkdirTemp("", "confine") // t.TempDir is too long for a socket
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	dir, err = filepath.EvalSymlinks(dir)
	must(t, err)
	w := &world{Dir: dir, Parent: os.Getpid()}

	for _, name := range []string{"own", "secret", "folder/inner", "folder/spare", "server/lock", "run/resolver/config", "run/other"} {
		w.write(t, name, "content")
	}
	must(t, os.Symlink("run/resolver/config", w.path("resolv.conf")))
	must(t, os.Symlink("../secret", w.path("folder/link")))

	for _, address := range []string{w.path("open.sock"), w.path("closed.sock"), w.abstractSocket()} {
		listen(t, "unix", address)
	}
	w.renewed = listen(t, "unix", w.path("server/renewed.sock"))
	w.OpenPort, w.ClosedPort = portOf(listen(t, "tcp", loopback(0))), portOf(listen(t, "tcp", loopback(0)))
	if l, err := net.Listen("tcp", "[::1]:0"); err == nil {
		t.Cleanup(func() { l.Close() })
		w.V6 = portOf(l)
	}
	w.DNSPort = serveDNS(t)

	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ErrorLog = log.New(io.Discard, "", 0) // a child without the certificate hangs up
	server.StartTLS()
	t.Cleanup(server.Close)
	w.TLSPort = portOf(server.Listener)
	w.write(t, "ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	return w
}

// change does what servers and daemons do after a service has started.
func (w *world) change(t *testing.T) {
	must(t, w.renewed.Close())
	listen(t, "unix", w.path("server/renewed.sock"))
	w.write(t, "run/resolver/new", "content")
	must(t, os.Rename(w.path("run/resolver/new"), w.path("run/resolver/config")))
}

func (w *world) write(t *testing.T, name, content string) {
	must(t, os.MkdirAll(filepath.Dir(w.path(name)), 0o700))
	must(t, os.WriteFile(w.path(name), []byte(content), 0o600))
}

func listen(t *testing.T, network, address string) net.Listener {
	var plain net.ListenConfig
	plain.SetMultipathTCP(false)
	l, err := plain.Listen(t.Context(), network, address)
	must(t, err)
	t.Cleanup(func() { l.Close() })
	return l
}

// serveDNS answers every question with dnsAnswer, over UDP and TCP.
func serveDNS(t *testing.T) uint16 {
	tcp := listen(t, "tcp", loopback(0))
	udp, err := net.ListenPacket("udp", tcp.Addr().String())
	must(t, err)
	t.Cleanup(func() { udp.Close() })
	go func() {
		for query := make([]byte, 1500); ; {
			n, from, err := udp.ReadFrom(query)
			if err != nil {
				return
			}
			_, _ = udp.WriteTo(answer(query[:n]), from)
		}
	}()
	go func() {
		for query := make([]byte, 1500); ; {
			conn, err := tcp.Accept()
			if err != nil {
				return
			}
			if n, err := io.ReadAtLeast(conn, query, 3); err == nil {
				reply := answer(query[2:n])
				_, _ = conn.Write(append([]byte{0, byte(len(reply))}, reply...))
			}
			conn.Close()
		}
	}()
	return portOf(tcp)
}

func answer(query []byte) []byte {
	var m dnsmessage.Message
	if m.Unpack(query) != nil {
		return nil
	}
	m.Response, m.Authoritative = true, true
	m.Answers = []dnsmessage.Resource{{
		Header: dnsmessage.ResourceHeader{Name: m.Questions[0].Name, Class: dnsmessage.ClassINET},
		Body:   &dnsmessage.AResource{A: dnsAnswer.As4()},
	}}
	reply, _ := m.Pack()
	return reply
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
