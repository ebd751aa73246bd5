//go:build compose

package compose

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/pendra/pendra/internal/doctor"
	"github.com/pendra/pendra/internal/reach"
)

// examine runs doctor, and checks that its exit status agrees with its report.
func examine(t *testing.T) (report doctor.Report) {
	t.Helper()
	printed, failure := tryCompose("run", "--rm", "--no-deps", "pendra", "doctor", "--json", "--outside", outside)
	if err := json.Unmarshal([]byte(printed), &report); err != nil || report.Healthy != (failure == nil) {
		t.Fatalf("doctor ended with %v and printed:\n%s", failure, printed)
	}
	same(t, "faults in the set-up", report.Problems, nil)
	same(t, "walls that are unavailable", report.Unavailable, nil)
	return report
}

func faults(report doctor.Report) (found []string) {
	for _, cell := range report.Cells {
		if cell.Verdict != doctor.AsAllowed || cell.Reached != cell.Allowed {
			found = append(found, string(cell.Service)+" to "+cell.Target+": "+string(cell.Verdict)+cell.Error)
		}
	}
	return found
}

// checkEveryCell works the table out again, so that a cell which doctor left out is noticed too.
func checkEveryCell(t *testing.T) {
	report := examine(t)
	same(t, "faults", faults(report), nil)
	for _, s := range reach.Table {
		want := map[string]bool{
			"PostgreSQL": s.Database, "NATS": s.UsesBroker(), "anything else": s.Internet, "init's secrets": false, "admin's secrets": false,
		}
		for _, other := range reach.Table {
			name := string(other.Name)
			want[name+"'s secrets"] = other.Name == s.Name
			if other.Name != s.Name && other.Name != reach.Gateway {
				want[name+"'s socket"] = s.Calls(other)
			}
			if other.Name != s.Name && (other.Name == reach.Gateway || other.Name == reach.Queue) {
				want[name+"'s web port"] = s.MCP && other.Name == reach.Gateway
			}
		}
		publish, subscribe := s.Subjects()
		var wantSubjects, subjects []string
		for _, subject := range publish {
			wantSubjects = append(wantSubjects, "send "+subject)
		}
		for _, subject := range subscribe {
			wantSubjects = append(wantSubjects, "hear "+subject)
		}
		for _, ability := range reach.Abilities {
			if s.Database {
				want[ability.Name] = slices.Contains(ability.Holders, s.Name)
			}
		}

		reached := map[string]bool{}
		for _, cell := range report.Cells {
			switch {
			case cell.Service != s.Name:
			case cell.Wall != doctor.Broker:
				reached[cell.Target] = cell.Reached
			case cell.Reached:
				subjects = append(subjects, cell.Target)
			}
		}
		same(t, "what "+string(s.Name)+" reached", reached, want)
		same(t, string(s.Name)+"'s subjects", subjects, wantSubjects)
	}
	t.Logf("%d cells", len(report.Cells))
}

func takeWallsAway(t *testing.T) {
	masquerade := func(action string) {
		subnet := run(t, "docker", "network", "inspect", "--format", "{{(index .IPAM.Config 0).Subnet}}", "pendra_gateway-in")
		run(t, "iptables", "--table", "nat", action, "POSTROUTING", "--source", subnet, "--out-interface", "uplink", "--jump", "MASQUERADE")
	}
	rewire := func(action string) {
		run(t, "docker", "network", action, "pendra_writer-postgres", containerOf("scout"))
		run(t, "docker", "network", action, "pendra_queue-out", containerOf("writer"))
	}
	masquerade("--append")
	rewire("connect")
	same(t, "faults", faults(examine(t)), []string{
		"gateway to anything else: down", "scout to PostgreSQL: down", "writer to anything else: down", "writer to queue's web port: down",
	})
	masquerade("--delete")
	rewire("disconnect")

	// An operator's override that gives curator more than its own.
	override := scratch + "/override.yml"
	must(t, os.WriteFile(override, []byte(`services: {curator: {volumes: ["secrets-queue:/data/secrets/queue:ro", "run-writer:/data/run/writer:ro"]}}`), 0o600))
	compose(t, "--file", override, "up", "--detach", "--wait", "--no-deps", "curator")
	same(t, "faults", faults(examine(t)), []string{"curator to queue's secrets: down", "curator to writer's socket: down"})
	compose(t, "up", "--detach", "--wait", "--no-deps", "curator")
}
