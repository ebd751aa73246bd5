package instance

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/pendra/pendra/internal/confine"
	"github.com/pendra/pendra/internal/probe"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/service"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
)

// webPorts cannot be closed to a service that uses the internet: Landlock's rules name ports, not hosts.
var webPorts = []uint16{53, 80, 443}

// confineService has the kernel hold this process to its row of the reach table, and adds to group what must watch over that.
func confineService(ctx context.Context, group *errgroup.Group, name reach.Name, folder Folder, env service.Env, ownPorts []uint16) (*pendrav1.Confinement, error) {
	self, _ := reach.Lookup(name)
	policy := confine.Policy{ReadFiles: []string{folder.Secrets().Folder(name)}, Names: self.Internet, AllPorts: self.Internet}
	for _, other := range reach.Table {
		if self.Calls(other) {
			policy.Sockets = append(policy.Sockets, other.Name.Socket(env.SocketDir))
		}
	}
	if port, ok := portOf(strings.TrimPrefix(env.BrokerURL, "nats://")); ok && self.UsesBroker() {
		policy.Ports = append(policy.Ports, port)
	}
	if port, ok := portOf(strings.TrimPrefix(env.GatewayURL, "http://")); ok && self.MCP {
		policy.Ports = append(policy.Ports, port)
	}
	if self.Database {
		allowDatabase(&policy, env.Secrets.DatabaseURL)
	}
	report := &pendrav1.Confinement{}
	for _, port := range ownPorts {
		switch {
		case !self.Internet || slices.Contains(policy.Ports, port):
		case slices.Contains(webPorts, port):
			report.OpenPorts = append(report.OpenPorts, strconv.Itoa(int(port)))
			report.Missing = append(report.Missing, fmt.Sprintf("Pendra listens on port %d, which cannot be closed to a service that uses the internet; choose another.", port))
		default:
			policy.AllPortsBut = append(policy.AllPortsBut, port)
		}
	}
	support, err := confine.Apply(policy)
	if err != nil {
		return nil, fmt.Errorf("confine %s: %w", name, err)
	}
	// A file that was closed to this user from the start is no reason to restart.
	if confine.CheckNames() == nil && (policy.Names || slices.Contains(policy.ReadFiles, "/etc/hosts")) {
		group.Go(func() error { return watchNames(ctx) })
	}
	report.Files, report.Ports, report.Sockets = support.Files, support.Ports && support.Seccomp, support.Sockets
	report.Missing = append(report.Missing, support.Missing...)
	return report, nil
}

func allowDatabase(policy *confine.Policy, databaseURL string) {
	for _, address := range probe.DatabaseAddresses(databaseURL) {
		port, overTCP := portOf(address)
		if !overTCP {
			// The server makes its socket anew at each start.
			policy.Sockets = append(policy.Sockets, filepath.Dir(address))
			continue
		}
		policy.Ports = append(policy.Ports, port)
		host, _, _ := net.SplitHostPort(address)
		if _, err := netip.ParseAddr(host); host == "localhost" {
			policy.ReadFiles = append(policy.ReadFiles, "/etc/hosts", "/etc/nsswitch.conf", "/etc/resolv.conf")
		} else if err != nil {
			policy.Names = true
		}
	}
	if parsed, err := url.Parse(databaseURL); err == nil {
		query := parsed.Query()
		policy.Names = policy.Names || query.Get("sslrootcert") == "system" || query.Get("sslrootcert") == "" && strings.HasPrefix(query.Get("sslmode"), "verify")
		for _, setting := range []string{"sslrootcert", "sslcert", "sslkey"} {
			if file := query.Get(setting); filepath.IsAbs(file) {
				policy.ReadFiles = append(policy.ReadFiles, file)
			}
		}
	}
}

// portOf gives the port of host:port, and false for a socket's path.
func portOf(address string) (uint16, bool) {
	_, written, err := net.SplitHostPort(address)
	if err != nil || filepath.IsAbs(address) {
		return 0, false
	}
	port, err := strconv.ParseUint(written, 10, 16)
	return uint16(port), err == nil
}

// watchNames ends a service that can no longer read the resolver's settings, as after a
// laptop changes network. Landlock's rule was for the old file, and a new start makes a new rule.
func watchNames(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(5 * time.Second):
			if err := confine.CheckNames(); err != nil {
				return err
			}
		}
	}
}
