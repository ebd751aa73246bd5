//go:build kubernetes

package kubernetes

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pendra/pendra/internal/reach"
)

func TestPods(t *testing.T) {
	m := render(t)
	count, budgets := map[string]int{}, specs[struct{ Selector selector }](t, m, "PodDisruptionBudget")
	for _, p := range m.pods(t) {
		count[p.app()]++
		m.checkSecrets(t, p)
		same(t, p.name+" is handed a token for the API", p.Token, new(false))
		same(t, p.name+" is read-only", p.container.Security.ReadOnly, true)
		for _, amounts := range []map[string]string{p.Resources.Requests, p.Resources.Limits} {
			if amounts["cpu"] == "" || amounts["memory"] == "" {
				t.Errorf("%s lacks a request or a limit: %v", p.name, p.Resources)
			}
		}
		if p.owner.Replicas > 1 {
			budget, found := budgets[p.app()]
			same(t, p.name+" has a disruption budget", found && budget.Selector.matches(p.labels), true)
			same(t, p.name+" has probes", p.Readiness != nil && p.Liveness != nil, true)
		}
	}
	want := map[string]int{"init": 1, "admin": 1, "postgres": 1, "nats": 3}
	for _, s := range reach.Table {
		want[string(s.Name)] = 2
	}
	same(t, "pods", count, want)

	// A secret that changed would get another name, and restart its pods.
	before := run(t, "", "kubectl", "kustomize", m.dir)
	m.makeSecrets(t)
	same(t, "make-secrets changes nothing the second time", run(t, "", "kubectl", "kustomize", m.dir) == before, true)
}

// checkSecrets goes by content, so that a generator which reads the wrong folder is found too.
func (m manifests) checkSecrets(t *testing.T, p plan) {
	var handed []string
	for _, volume := range p.Volumes {
		if volume.Secret != nil {
			handed = append(handed, volume.Secret.Name)
		}
	}
	for _, variable := range p.Env {
		handed = append(handed, variable.From.Secret.Name)
	}
	for _, source := range p.EnvFrom {
		handed = append(handed, source.Secret.Name)
	}
	got, want := map[string]string{}, map[string]string{}
	for _, name := range slices.DeleteFunc(handed, func(name string) bool { return name == "" }) {
		for key, content := range m.data(t, "Secret", name) {
			got[name[:strings.LastIndex(name, "-")]+"/"+key] = content
		}
	}
	own, err := filepath.Glob(filepath.Join(m.dir, "data/secrets", p.app(), "*"))
	if must(t, err); len(own) == 0 {
		t.Errorf("%s has no secrets", p.name)
	}
	for _, file := range own {
		want[p.app()+"/"+filepath.Base(file)] = contentOf(t, file)
	}
	same(t, p.name+"'s secrets", got, want)
}
