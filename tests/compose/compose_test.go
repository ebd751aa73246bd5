//go:build compose

package compose

import (
	"strings"
	"testing"
)

// TestCompose follows one installation, so each step builds on those before it.
func TestCompose(t *testing.T) {
	isolateFiles(t)
	run(t, "ip", "link", "set", "lo", "up")
	world := startInternet(t)
	startEngine(t)

	// As in the Dockerfile, so that what is compiled here serves there.
	t.Setenv("CGO_ENABLED", "0")
	t.Setenv("GOFLAGS", "-trimpath")
	t.Setenv("GOWORK", "off")
	t.Setenv("GOPROXY", "off")
	standInForGo(t, world.authority)
	standInForPostgres(t)
	standInForNATS(t)
	standInForCaddy(t)
	t.Setenv("PENDRA_ALLOW_HOSTS", newsHost+":443")
	t.Setenv("PENDRA_RATE_LIMIT", "0") // The test polls.
	t.Cleanup(func() {
		if t.Failed() {
			logs, _ := tryCompose("--profile", "tls", "logs", "--tail", "30")
			t.Logf("the containers:\n%s", logs)
		}
	})

	var user user
	for _, step := range []struct {
		name string
		run  func(*testing.T)
	}{
		{"it builds and starts", func(t *testing.T) { up(t) }},
		{"the main job", user.doTheMainJob},
		{"down and up lose nothing", user.restart},
		{"the demo", runTheDemo},
		{"doctor finds every cell as the table says", checkEveryCell},
		{"doctor notices walls taken away", takeWallsAway},
		{"only a service with a way out can ask for a name", world.checkLookups},
		{"the drafting services cannot reach the host", checkTheHostIsOutOfReach},
		{"a service that dies comes back", checkRestartPolicy},
		{"TLS in front", user.goThroughCaddy},
		{"Caddy is no bridge", checkCaddyIsNoBridge},
		{"metrics, with no new way in", checkMetrics},
		{"every container is confined", checkConfinement},
		{"no log holds a secret", checkLogs},
		{"a move from pendra up, in place of all that", moveFromUp},
	} {
		if !t.Run(step.name, step.run) {
			return
		}
	}
}

func up(t *testing.T, flags ...string) {
	t.Helper()
	compose(t, append(flags, "up", "--detach", "--wait", "--wait-timeout", "300")...)
}

func runTheDemo(t *testing.T) {
	if printed := pendra(t, "demo"); !strings.Contains(printed, panelURL) {
		t.Errorf("the demo does not lead to the panel:\n%s", printed)
	}
}
