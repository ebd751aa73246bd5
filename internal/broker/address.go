package broker

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"strings"

	"github.com/nats-io/nats.go"

	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/secrets"
	"github.com/pendra/pendra/internal/service"
)

// Nodes reads a list of NATS addresses, as the client will. It gives each host:port, and whether they take TLS.
func Nodes(list string) (addresses []string, secure bool, err error) {
	for entry := range strings.SplitSeq(list, ",") {
		if entry = strings.TrimSpace(entry); entry == "" {
			continue
		} else if !strings.Contains(entry, "://") {
			entry = "nats://" + entry
		}
		node, err := url.Parse(entry)
		if err != nil || node.Hostname() == "" || strings.Contains(node.Host, "$") {
			return nil, false, fmt.Errorf("PENDRA_NATS_URL is a list such as tls://10.0.0.1:4222,tls://10.0.0.2:4222, and its entry %d is no such address", len(addresses)+1)
		}
		addresses, secure = append(addresses, net.JoinHostPort(node.Hostname(), cmp.Or(node.Port(), "4222"))), secure || node.Scheme == "tls"
	}
	return addresses, secure, nil
}

// LogIn connects to any one of the nodes, under a service's own NATS user.
func LogIn(self reach.Name, env service.Env, options ...nats.Option) (*nats.Conn, error) {
	_, secure, err := Nodes(env.BrokerURL)
	if err != nil {
		return nil, err
	}
	if secure {
		config, err := env.Secrets.Papers.Calling(secrets.NATS)
		if err != nil {
			return nil, err
		}
		// TLS is for a node on another host, which may vanish without closing anything.
		options = append(options, nats.Secure(config), nats.PingInterval(pingPeriod))
	}
	return nats.Connect(env.BrokerURL, append(options, nats.UserInfo(string(self), env.Secrets.BrokerPassword))...)
}
