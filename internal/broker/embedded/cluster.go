package embedded

import (
	"fmt"
	"net"

	"github.com/pendra/pendra/internal/secrets"
)

// ClusterConfig is Config for every node of a cluster on those hosts, with TLS. A node runs in the folder that has its certificates.
//
// A route carries every subject. Each service has a certificate of the same authority, so a route also needs a password.
func ClusterConfig(all *secrets.Instance, hosts []string) []byte {
	secure := fmt.Sprintf("tls {cert_file: %[1]q, key_file: %[1]q, ca_file: %[2]q, verify: true, timeout: 5}", secrets.CertificateFile, secrets.AuthorityFile)
	// Until a host that vanished is noticed, it is still dealt its share of the requests.
	config := fmt.Appendf(Config(all.BrokerPasswords), `%[1]s
ping_interval: "4s"
cluster {
  name: pendra
  listen: 0.0.0.0:6222
  no_advertise: true
  ping_interval: "4s"
  %[1]s
  authorization {user: route, password: %[2]q, timeout: 5}
  routes = [
`, secure, all.RoutePassword)
	for _, host := range hosts {
		config = fmt.Appendf(config, "    %q\n", "nats://route:"+all.RoutePassword+"@"+net.JoinHostPort(host, "6222"))
	}
	return append(config, "  ]\n}\n"...)
}
