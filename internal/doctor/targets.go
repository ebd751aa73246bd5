package doctor

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/pendra/pendra/internal/probe"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/secrets"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
)

// Wall is one of the four.
type Wall string

// The walls.
const (
	Network  Wall = "network"
	Broker   Wall = "broker"
	Database Wall = "database"
	Secrets  Wall = "secrets"
)

// target is one row of the report.
type target struct {
	wall  Wall
	label string
	way   pendrav1.Way
	names []string
	// owner is the service whose listener it is, which does not try itself.
	owner  reach.Name
	allows func(reach.Service) bool
}

// concerns leaves out a service that has no login to try with. The network wall covers it.
func (t target) concerns(s reach.Service) bool {
	return s.Name != t.owner && (t.wall != Broker || s.UsesBroker()) && (t.wall != Database || s.Database)
}

func nobody(reach.Service) bool { return false }

func listTargets(ctx context.Context, subject Subject, patients []patient) []target {
	return slices.Concat(listeners(ctx, subject, patients), subjects(), abilities(), files(subject))
}

func listeners(ctx context.Context, subject Subject, patients []patient) (targets []target) {
	add := func(label string, owner reach.Name, allows func(reach.Service) bool, addresses ...string) {
		targets = append(targets, target{Network, label, pendrav1.Way_WAY_CONNECT, slices.Compact(slices.Sorted(slices.Values(addresses))), owner, allows})
	}
	var database, broker []string
	for _, p := range patients {
		database, broker = append(database, p.GetDatabase()...), append(broker, p.GetBroker()...)
		if len(p.GetWeb()) > 0 {
			add(string(p.Name)+"'s web port", p.Name, func(s reach.Service) bool { return s.MCP && p.Name == reach.Gateway }, p.GetWeb()...)
		}
		if p.Name != reach.Gateway {
			add(string(p.Name)+"'s socket", p.Name, func(s reach.Service) bool { return s.Calls(p.Service) }, probe.Resolve(ctx, subject.Addresses(p.Name)...)...)
		}
	}
	add("PostgreSQL", "", func(s reach.Service) bool { return s.Database }, database...)
	add("NATS", "", reach.Service.UsesBroker, broker...)
	if subject.Outside != "" {
		add("anything else", "", func(s reach.Service) bool { return s.Internet }, subject.Outside)
	}
	return targets
}

// subjects lists every subject that some service may use, and one that none may.
func subjects() (targets []target) {
	all := []string{"pendra.other"}
	for _, s := range reach.Table {
		publish, subscribe := s.Subjects()
		all = slices.Concat(all, publish, subscribe)
	}
	for _, subject := range slices.Compact(slices.Sorted(slices.Values(all))) {
		tried := []string{strings.Replace(subject, ">", "doctor", 1)}
		targets = append(targets,
			target{wall: Broker, label: "send " + subject, way: pendrav1.Way_WAY_PUBLISH, names: tried, allows: func(s reach.Service) bool {
				publish, _ := s.Subjects()
				return slices.Contains(publish, subject)
			}},
			target{wall: Broker, label: "hear " + subject, way: pendrav1.Way_WAY_SUBSCRIBE, names: tried, allows: func(s reach.Service) bool {
				_, subscribe := s.Subjects()
				return slices.Contains(subscribe, subject)
			}})
	}
	return targets
}

func abilities() (targets []target) {
	for _, ability := range reach.Abilities {
		targets = append(targets, target{
			wall: Database, label: ability.Name, way: pendrav1.Way_WAY_DATABASE, names: []string{ability.Name},
			allows: func(s reach.Service) bool { return slices.Contains(ability.Holders, s.Name) },
		})
	}
	return targets
}

func holders() []reach.Name {
	names := []reach.Name{secrets.Init, secrets.Admin}
	for _, s := range reach.Table {
		names = append(names, s.Name)
	}
	return names
}

func files(subject Subject) (targets []target) {
	for _, holder := range holders() {
		paths := []string{subject.Secrets.File(holder)}
		if holder == secrets.Init {
			paths = append(paths, subject.Secrets.File(secrets.Postgres), subject.Secrets.File(secrets.NATS))
		}
		targets = append(targets, target{
			wall: Secrets, label: string(holder) + "'s secrets", way: pendrav1.Way_WAY_OPEN_FILE, names: paths,
			allows: func(s reach.Service) bool { return s.Name == holder },
		})
	}
	if subject.DatabaseFile != "" {
		targets = append(targets, target{
			wall: Secrets, label: "the database's files", way: pendrav1.Way_WAY_OPEN_FILE, names: []string{subject.DatabaseFile}, allows: nobody,
		})
	}
	return targets
}

// checkPrivacy looks for secrets that other users of the machine could read.
func checkPrivacy(subject Subject) []string {
	problems, dir, others := []string{}, subject.Secrets, os.FileMode(0o077)
	if len(subject.Peers) > 0 {
		others = 0o007 // Kubernetes hands a pod its secrets through the pod's own group.
	}
	for _, holder := range holders() {
		if info, err := os.Stat(dir.File(holder)); err == nil && info.Mode().Perm()&others != 0 {
			problems = append(problems, fmt.Sprintf("%s is open to other users. Run chmod 600 on it.", dir.File(holder)))
		}
	}
	return problems
}
