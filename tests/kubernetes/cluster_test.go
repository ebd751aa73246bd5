//go:build kubernetes

package kubernetes

import (
	"fmt"
	"net"
	"net/netip"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/pendra/pendra/internal/supervisor"
	"github.com/pendra/pendra/tests/instance"
	"github.com/pendra/pendra/tests/rig"
)

// cluster plays Kubernetes for the manifests. Each pod is a process with their arguments, variables, user and
// volumes, in a root and a network of its own. Resource limits and the container's confinement are left out.
type cluster struct {
	t *testing.T
	manifests
	policies policies
	services map[string]service
	pods     []*pod
	logs     string
}

type pod struct {
	plan
	image     image
	ip        netip.Addr
	variables map[string]string
	// disk is the folder of its claimed volume, if it has one.
	disk    string
	process *rig.Process
	ready   bool
}

func (p *pod) party() party { return inPendra(p.ip, p.labels) }

func startCluster(t *testing.T, m manifests) *cluster {
	c := &cluster{t: t, manifests: m, policies: m.policies(t), services: specs[service](t, m, "Service"), logs: rig.KeptOnFailure(t)}
	images := standIns(t)
	for i, planned := range m.pods(t) {
		name, _, _ := strings.Cut(planned.Image, ":")
		c.pods = append(c.pods, &pod{plan: planned, image: images[name], ip: netip.AddrFrom4([4]byte{10, 244, byte(i), 2})})
	}
	c.wire()
	for _, p := range c.pods {
		c.furnish(p)
		c.setVariables(p)
	}
	c.start(c.of("postgres", "nats"))
	_, err := output(c.of("init")[0].main())
	must(t, err)
	c.start(slices.DeleteFunc(slices.Clone(c.pods), func(p *pod) bool { return p.ready || p.app() == "init" }))
	return c
}

// of gives the pods of each app in turn.
func (c *cluster) of(apps ...string) (pods []*pod) {
	for _, app := range apps {
		pods = append(pods, slices.DeleteFunc(slices.Clone(c.pods), func(p *pod) bool { return p.app() != app })...)
	}
	return pods
}

func (c *cluster) start(pods []*pod) {
	for _, p := range pods {
		stop := syscall.SIGKILL
		if p.disk != "" {
			stop = syscall.SIGINT // PostgreSQL's sessions would outlast it.
		}
		p.process = rig.Start(c.t, c.logs, supervisor.Process{Name: p.name, StopSignal: stop, Command: func() (*exec.Cmd, error) { return p.main(), nil }})
	}
	c.awaitReady(pods...)
}

// awaitReady lets each pod into its Services once it passes its probes.
func (c *cluster) awaitReady(pods ...*pod) {
	c.t.Helper()
	for deadline := time.Now().Add(2 * rig.Patience); ; time.Sleep(100 * time.Millisecond) {
		var waiting []string
		for _, p := range pods {
			if p.ready = p.ready || p.passes(p.Startup) && p.passes(p.Readiness); !p.ready {
				waiting = append(waiting, p.name)
			}
		}
		if c.route(); len(waiting) == 0 {
			return
		} else if time.Now().After(deadline) {
			c.t.Fatalf("these did not become ready: %v", waiting)
		}
	}
}

func (p *pod) passes(test *probe) bool {
	switch {
	case test == nil:
		return true
	case test.Exec != nil:
		return p.exec(test.Exec.Command...).Run() == nil
	}
	conn, err := net.DialTimeout("tcp", p.address(test.TCP.Port), time.Second)
	return err == nil && conn.Close() == nil
}

func (p *pod) address(number int) string { return netip.AddrPortFrom(p.ip, uint16(number)).String() }

func (p *pod) main() *exec.Cmd {
	if p.Command != nil {
		return p.exec(slices.Concat(p.Command, p.Args)...)
	}
	return p.exec(slices.Concat(p.image.entrypoint, p.Args)...)
}

// exec is `kubectl exec`.
func (p *pod) exec(args ...string) *exec.Cmd {
	user := p.podSpec.Security
	command := exec.Command("nsenter", "--net=/run/netns/"+p.name, "--root="+p.path("/"), "--wd="+p.path(p.WorkingDir),
		fmt.Sprint("--setuid=", user.User), fmt.Sprint("--setgid=", user.Group), "--")
	for _, arg := range args {
		command.Args = append(command.Args, p.expand(arg))
	}
	command.Env = slices.Clone(p.image.env)
	for name, value := range p.variables {
		command.Env = append(command.Env, name+"="+value)
	}
	return command
}

// pendra runs an admin command as an operator does.
func (c *cluster) pendra(args ...string) string {
	c.t.Helper()
	printed, err := output(c.of("admin")[0].exec(append([]string{"pendra"}, args...)...))
	must(c.t, err)
	return printed
}

// front is Pendra as agents and people reach it, at a gateway's and a panel's host.
func front(gateway, panel string) *instance.Instance {
	i := new(instance.Instance)
	i.MCP, i.Panel = "http://"+net.JoinHostPort(gateway, "7410")+"/mcp", "http://"+net.JoinHostPort(panel, "7411")
	return i
}
