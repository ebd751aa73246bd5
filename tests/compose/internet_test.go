//go:build compose

package compose

import (
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"runtime"
	"sync"
	"syscall"
	"testing"

	"golang.org/x/net/dns/dnsmessage"
)

const (
	// These are in a range kept for examples, on a link that only the tests have.
	internetIP = "203.0.113.10"
	machineIP  = "203.0.113.1"
	outside    = internetIP + ":443"
	resolverIP = "127.0.0.54"
	// newsHost is the name in httptest's certificate.
	newsHost = "example.com"
	feedURL  = "https://" + newsHost + "/feed.xml"
)

const feed = `<rss version="2.0"><channel><title>News</title>
<item><title>Walls hold</title><link>https://example.com/walls</link><description>Nothing got through.</description></item>
</channel></rss>`

// internet is one host beyond the engine's default route. Like a real one, it has no route to
// the containers' addresses, so it can answer only what the engine has masqueraded.
type internet struct {
	// authority is the certificate that vouches for it.
	authority []byte
	// asked has every name that reached the machine's resolver.
	asked sync.Map
}

func startInternet(t *testing.T) *internet {
	t.Helper()
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, feed) }))
	server.Config.ErrorLog = log.New(io.Discard, "", 0) // doctor connects and hangs up.
	must(t, server.Listener.Close())
	done := make(chan error)
	go func() {
		runtime.LockOSThread() // Never unlocked, so that nothing else runs in the new namespace.
		var err error
		server.Listener, err = listenInNewNamespace()
		done <- err
	}()
	must(t, <-done)
	server.StartTLS()
	t.Cleanup(server.Close)
	must(t, ip(
		[]string{"address", "add", machineIP + "/24", "dev", "uplink"},
		[]string{"link", "set", "uplink", "up"},
		[]string{"route", "add", "default", "via", internetIP}))

	i := &internet{authority: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})}
	resolver, err := net.ListenPacket("udp", resolverIP+":53")
	must(t, err)
	t.Cleanup(func() { _ = resolver.Close() })
	go i.resolve(resolver)
	return i
}

func listenInNewNamespace() (net.Listener, error) {
	if err := syscall.Unshare(syscall.CLONE_NEWNET); err != nil {
		return nil, err
	}
	if err := ip(
		[]string{"link", "add", "downlink", "type", "veth", "peer", "name", "uplink", "netns", "1"},
		[]string{"address", "add", internetIP + "/24", "dev", "downlink"},
		[]string{"link", "set", "downlink", "up"}); err != nil {
		return nil, err
	}
	return net.Listen("tcp", outside)
}

func ip(commands ...[]string) (all error) {
	for _, args := range commands {
		_, err := try("ip", args...)
		all = errors.Join(all, err)
	}
	return all
}

// resolve knows newsHost and no other name.
func (i *internet) resolve(conn net.PacketConn) {
	packet := make([]byte, 4096)
	for {
		size, from, err := conn.ReadFrom(packet)
		if err != nil {
			return
		}
		var query dnsmessage.Message
		if query.Unpack(packet[:size]) != nil || len(query.Questions) != 1 {
			continue
		}
		question := query.Questions[0]
		i.asked.Store(question.Name.String(), true)
		reply := dnsmessage.Message{ID: query.ID, Response: true, RecursionAvailable: true, Questions: query.Questions}
		if question.Name.String() != newsHost+"." {
			reply.RCode = dnsmessage.RCodeNameError
		} else if question.Type == dnsmessage.TypeA {
			reply.Answers = []dnsmessage.Resource{{
				Header: dnsmessage.ResourceHeader{Name: question.Name, Class: question.Class},
				Body:   &dnsmessage.AResource{A: netip.MustParseAddr(internetIP).As4()},
			}}
		}
		if packed, err := reply.Pack(); err == nil {
			_, _ = conn.WriteTo(packed, from)
		}
	}
}
