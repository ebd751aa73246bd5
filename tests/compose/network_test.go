//go:build compose

package compose

import (
	"net"
	"os"
	"strings"
	"testing"

	"github.com/pendra/pendra/internal/reach"
)

// beside runs a shell script on a service's network, since Pendra's image has no shell.
func beside(t *testing.T, service, script string) string {
	t.Helper()
	return run(t, "docker", "run", "--rm", "--cap-drop", "ALL", "--network", "container:"+containerOf(service), os.Getenv("PENDRA_NATS_IMAGE"), "sh", "-c", script)
}

// reachable gives those of the addresses to which a service can connect.
func reachable(t *testing.T, service string, addresses ...string) []string {
	t.Helper()
	return strings.Fields(beside(t, service, `for a in `+strings.Join(addresses, " ")+`; do nc -w 2 ${a%:*} ${a#*:} -e true && echo $a & done; wait`))
}

// checkLookups matters because a name can carry data out even when it gets no answer.
func (i *internet) checkLookups(t *testing.T) {
	mayAsk := map[string]bool{"postgres": false, "nats": false}
	for _, s := range reach.Table {
		mayAsk[string(s.Name)] = s.Internet
	}
	asked := map[string]bool{}
	for service := range mayAsk {
		name := service + ".lookup.test."
		beside(t, service, "timeout 2 nslookup -type=a "+name+"; true")
		_, asked[service] = i.asked.Load(name)
	}
	same(t, "whose lookups got out", asked, mayAsk)
}

// checkTheHostIsOutOfReach stands for anything on the machine that listens on all addresses, such as a proxy.
func checkTheHostIsOutOfReach(t *testing.T) {
	listener, err := net.Listen("tcp4", ":8080")
	must(t, err)
	defer listener.Close()
	own, err := net.InterfaceAddrs()
	must(t, err)
	var addresses []string
	for _, address := range own {
		if ip := address.(*net.IPNet).IP; ip.To4() != nil && !ip.IsLoopback() {
			addresses = append(addresses, ip.String()+":8080")
		}
	}
	if len(reachable(t, "scout", addresses...)) == 0 {
		t.Fatal("even scout cannot reach the listener, so it proves nothing")
	}
	for _, s := range reach.Table {
		if !s.Internet && s.Name != reach.Gateway {
			same(t, "the host's addresses that "+string(s.Name)+" reached", reachable(t, string(s.Name), addresses...), nil)
		}
	}
}
