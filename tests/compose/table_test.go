package compose

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	product "github.com/pendra/pendra/internal/instance"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/service"
)

// oneShots are the containers that end by themselves.
var oneShots = []string{"secrets", "init", "maintenance", "pendra"}

func serviceNames() (all []string) {
	for _, s := range reach.Table {
		all = append(all, string(s.Name))
	}
	return all
}

func TestEveryServiceHasAContainer(t *testing.T) {
	f := readFile(t)
	same(t, "containers", slices.Collect(maps.Keys(f.Services)), slices.Concat(serviceNames(), oneShots, []string{"postgres", "nats", "caddy", "metrics"}))
	for _, name := range serviceNames() {
		same(t, name+"'s command", strings.Join(f.Services[name].Command, " "), "serve "+name)
		same(t, name+"'s health check", f.Services[name].Healthcheck["test"], any([]any{"CMD", "pendra", "health", name}))
	}
}

func TestNetworksJoinOnlyPermittedPairs(t *testing.T) {
	wantMembers := map[string][]string{"gateway-in": {"gateway"}, "metrics-in": {"metrics"}, "caddy-out": {"caddy"}}
	inward := network{Options: map[string]string{"com.docker.network.bridge.enable_ip_masquerade": "false"}}
	wantNetworks := map[string]network{"gateway-in": inward, "metrics-in": inward, "caddy-out": {}}
	pair := func(a, b string) {
		wantMembers[a+"-"+b] = []string{a, b}
		wantNetworks[a+"-"+b] = network{Internal: true, Options: map[string]string{"com.docker.network.bridge.inhibit_ipv4": "true"}}
	}
	pair("init", "postgres")
	wantMembers["init-postgres"] = append(wantMembers["init-postgres"], "maintenance")
	pair("gateway", "caddy")
	pair("queue", "caddy")
	for _, s := range reach.Table {
		name := string(s.Name)
		if s.Database {
			pair(name, "postgres")
		}
		if s.UsesBroker() {
			pair(name, "nats")
		}
		if s.MCP {
			pair(name, "gateway")
		}
		if s.Internet {
			wantMembers[name+"-out"], wantNetworks[name+"-out"] = []string{name}, network{}
		}
	}

	f, members := readFile(t), map[string][]string{}
	for name, c := range f.Services {
		for _, joined := range c.Networks {
			members[joined] = append(members[joined], name)
		}
		same(t, name+"'s network mode", c.NetworkMode, map[string]string{"secrets": "none", "pendra": "service:gateway"}[name])
		if c.NetworkMode == "" && !slices.Contains(c.Networks, name+"-out") {
			same(t, name+"'s name servers", c.DNS, []string{"127.0.0.1"})
		}
	}
	same(t, "who is on each network", members, wantMembers)
	same(t, "networks", f.Networks, wantNetworks)
}

func TestEachContainerMountsOnlyItsOwn(t *testing.T) {
	secrets := func(holder string) string { return "secrets-" + holder + ":/data/secrets/" + holder }
	sockets := func(service reach.Name) string { return "run-" + string(service) + ":/data/run/" + string(service) }
	want := map[string][]string{
		"secrets":     {secrets("init"), secrets("postgres"), secrets("nats")},
		"init":        {secrets("init") + ":ro", secrets("admin")},
		"maintenance": {secrets("init"), secrets("admin"), sockets(reach.Queue) + ":ro"},
		"pendra":      {secrets("admin") + ":ro"},
		"postgres":    {"secrets-postgres:/secrets:ro", "database:/var/lib/postgresql"},
		"nats":        {"secrets-nats:/secrets:ro"},
		"caddy":       {"certificates:/data"},
	}
	for _, s := range reach.Table {
		name := string(s.Name)
		want[name] = []string{secrets(name) + ":ro", sockets(s.Name)}
		for _, other := range reach.Table {
			if s.Calls(other) {
				want[name] = append(want[name], sockets(other.Name)+":ro")
			}
		}
		want["init"] = append(want["init"], secrets(name))
		want["maintenance"] = append(want["maintenance"], secrets(name))
		want["metrics"] = append(want["metrics"], sockets(s.Name)+":ro")
		want["pendra"] = append(want["pendra"], sockets(s.Name)+":ro")
	}

	f, used := readFile(t), map[string]struct{}{}
	for name, c := range f.Services {
		same(t, name+"'s volumes", c.Volumes, want[name])
		for _, mount := range c.Volumes {
			volume, _, _ := strings.Cut(mount, ":")
			used[volume] = struct{}{}
		}
	}
	same(t, "named volumes", f.Volumes, used)
}

func TestTheImageHasEveryServicesMountPoints(t *testing.T) {
	loop := regexp.MustCompile(`for service in ([^;]*);`).FindSubmatch(contentOf(t, repository+"/deploy/Dockerfile"))
	if loop == nil {
		t.Fatal("the Dockerfile has no loop over the services")
	}
	same(t, "services in the Dockerfile", strings.Fields(string(loop[1])), serviceNames())
}

func TestEveryContainerIsConfined(t *testing.T) {
	ports := map[string][]string{"gateway": {"127.0.0.1:7410:7410"}, "queue": {"127.0.0.1:7411:7411"}, "caddy": {"80:80", "443:443"}, "metrics": {"127.0.0.1:7414:7414"}}
	profiles := map[string][]string{"caddy": {"tls"}, "pendra": {"tools"}, "maintenance": {"tools"}, "metrics": {"metrics"}}
	for name, c := range readFile(t).Services {
		if !regexp.MustCompile(`^([1-9]\d*:[1-9]\d*|postgres)$`).MatchString(c.User) {
			t.Errorf("%s runs as %q", name, c.User)
		}
		same(t, name+" is read-only", c.ReadOnly, true)
		same(t, name+"'s dropped capabilities", c.CapDrop, []string{"ALL"})
		same(t, name+"'s security options", c.SecurityOpt, []string{"no-new-privileges:true"})
		same(t, name+"'s published ports", c.Ports, ports[name])
		same(t, name+"'s profiles", c.Profiles, profiles[name])
		lasts := !slices.Contains(oneShots, name)
		same(t, name+" restarts", c.Restart == "unless-stopped", lasts)
		same(t, name+" has a health check", c.Healthcheck["test"] != nil, lasts && name != "metrics") // Prometheus is its check.
	}
}

func TestEverySettingIsPassedOn(t *testing.T) {
	want := map[string]string{"PENDRA_LOG_LEVEL": "${PENDRA_LOG_LEVEL:-}", "PENDRA_LOG_FORMAT": "${PENDRA_LOG_FORMAT:-}"}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[product.Serve]()) {
		if variable := field.Tag.Get("env"); variable != "" && variable != "PENDRA_RPC" { // Compose has one host.
			want[variable] = "${" + variable + ":-}"
		}
	}
	delete(want, "PENDRA_METRICS") // No service opens a port for them.
	maps.Copy(want, map[string]string{"PENDRA_MCP": "0.0.0.0:7410", "PENDRA_PANEL": "0.0.0.0:7411", "PENDRA_NATS_URL": "nats://nats:4222"})
	want["PENDRA_GATEWAY_URL"] = "http://gateway:7410"
	f := readFile(t)
	for _, name := range serviceNames() {
		same(t, name+"'s environment", f.Services[name].Environment, want)
	}
}

func TestAServiceHasTimeToStopAndOutlastsItsCallers(t *testing.T) {
	f := readFile(t)
	var stopsBefore func(first, later string) bool
	stopsBefore = func(first, later string) bool {
		needs := slices.Collect(maps.Keys(f.Services[first].DependsOn))
		return slices.ContainsFunc(needs, func(needed string) bool { return needed == later || stopsBefore(needed, later) })
	}
	for _, s := range reach.Table {
		name := string(s.Name)
		if grace, _ := time.ParseDuration(f.Services[name].StopGracePeriod); grace < service.StopLimit {
			t.Errorf("%s is killed after %s", name, grace)
		}
		for _, other := range reach.Table {
			if (s.Calls(other) || s.StopTurn() < other.StopTurn() && slices.Contains(s.Asks, other.Name)) && !stopsBefore(name, string(other.Name)) {
				t.Errorf("%s may stop before %s", other.Name, name)
			}
		}
		same(t, name+" stops before its servers", stopsBefore(name, "postgres") && stopsBefore(name, "nats"), true)
	}
}
