//go:build faults

package faults

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/pendra/pendra/tests/rig"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/pendra/pendra/internal/broker/embedded"
	product "github.com/pendra/pendra/internal/instance"
	"github.com/pendra/pendra/internal/pgcluster"
	"github.com/pendra/pendra/internal/supervisor"
	"github.com/pendra/pendra/tests/instance"
)

// site is a deployment: each server in a process of its own, and a load balancer before the two replicas of queue-svc.
type site struct {
	*instance.Instance
	postgres, nats, gateway, writer *rig.Process
	replicas                        [2]*rig.Process
	// browser trusts the panel's certificate.
	browser http.RoundTripper
	db      *pgxpool.Pool
}

// startSite takes the address at which each replica reaches the platforms.
func startSite(t *testing.T, relayFor func(replica int) string) *site {
	s, logs := &site{}, rig.KeptOnFailure(t)
	folders := [2]product.Folder{product.Folder(shortTempDir(t)), product.Folder(shortTempDir(t))}
	s.startDatabase(t, logs, folders[0])
	secrets, err := folders[0].Secrets().Ensure()
	if err != nil {
		t.Fatal(err)
	}
	brokerConfig := filepath.Join(t.TempDir(), "nats.conf")
	if err := errors.Join(
		os.WriteFile(brokerConfig, embedded.Config(secrets.BrokerPasswords), 0o600),
		os.Symlink(string(folders[0].Secrets()), string(folders[1].Secrets())),
	); err != nil {
		t.Fatal(err)
	}

	addresses := lastingAddresses(t, 4)
	broker, gateway, panels := addresses[0], addresses[1], addresses[2:]
	// Some ways to connect need a panel at an https address.
	panel, media := httptest.NewTLSServer(balancer(panels)), httptest.NewServer(balancer(panels))
	t.Cleanup(panel.Close)
	t.Cleanup(media.Close)
	s.browser = panel.Client().Transport
	s.Instance = &instance.Instance{Folder: folders[0], MCP: "http://" + gateway + "/mcp", Panel: panel.URL}

	env := append(slices.Clone(instance.Open),
		"PENDRA_NATS_URL=nats://"+broker, "PENDRA_MCP="+gateway, "PENDRA_PANEL_URL="+panel.URL, "PENDRA_MEDIA_URL="+media.URL)
	serve := func(name, service string, folder product.Folder, flags ...string) *rig.Process {
		return rig.Start(t, logs, supervisor.Process{Name: name, Command: func() (*exec.Cmd, error) {
			return instance.Command(t, env, append([]string{"serve", service, "--data", string(folder)}, flags...)...), nil
		}})
	}
	s.nats = rig.Start(t, logs, brokerProcess(broker, brokerConfig))
	s.writer, s.gateway = serve("writer", "writer", folders[0]), serve("gateway", "gateway", folders[0])
	for i, folder := range folders {
		s.replicas[i] = serve(fmt.Sprint("queue-", i+1), "queue", folder, "--panel", panels[i], "--platform-relay", relayFor(i))
		instance.WaitFor(t, "a replica", func() bool { return instance.Command(t, nil, "health", "queue", "--data", string(folder)).Run() == nil })
	}
	return s
}

func (s *site) startDatabase(t *testing.T, logs string, folder product.Folder) {
	dir := shortTempDir(t)
	// A killed process loses nothing that it has written, so only a failing machine would need fsync.
	cluster, err := pgcluster.Prepare(t.Context(), pgcluster.Options{
		Dir: dir, SocketDir: filepath.Join(dir, "socket"), Password: rand.Text(), BinDir: os.Getenv("PENDRA_POSTGRES_BIN"), Disposable: true,
	})
	if err != nil {
		t.Fatal(err)
	}
	s.postgres = rig.Start(t, logs, cluster.Process())
	if printed, err := instance.Command(t, nil, "init", "--data", string(folder), "--database-url", cluster.URL()).CombinedOutput(); err != nil {
		t.Fatalf("init: %v\n%s", err, printed)
	}
	if s.db, err = pgxpool.New(context.Background(), cluster.URL()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.db.Close)
}

// balancer gives each request to a replica that is up, at random.
func balancer(replicas []string) http.Handler {
	return proxy(func(ctx context.Context, network, _ string) (conn net.Conn, err error) {
		for _, i := range mathrand.Perm(len(replicas)) {
			if conn, err = new(net.Dialer).DialContext(ctx, network, replicas[i]); err == nil {
				break
			}
		}
		return conn, err
	})
}

// proxy passes requests on unchanged and never repeats one. It hangs up if the other side does.
func proxy(dial func(ctx context.Context, network, address string) (net.Conn, error)) *httputil.ReverseProxy {
	return &httputil.ReverseProxy{
		Rewrite:      func(r *httputil.ProxyRequest) { r.Out.URL.Scheme, r.Out.URL.Host = "http", r.In.Host },
		Transport:    &http.Transport{DialContext: dial, DisableKeepAlives: true, DisableCompression: true},
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}
}
