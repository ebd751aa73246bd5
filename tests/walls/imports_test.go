// Package walls checks the trust boundary of a real instance under `pendra up`.
package walls

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/tests/instance"
)

func TestMain(m *testing.M) { instance.Main(m) }

const module = "github.com/pendra/pendra/"

func importsOf(t *testing.T, pkg string) []string {
	t.Helper()
	listed, err := exec.Command("go", "list", "-deps", module+pkg).Output()
	if err != nil {
		t.Fatalf("go list %s: %v", pkg, err)
	}
	return strings.Fields(string(listed))
}

func packageOf(s reach.Service) string {
	if s.Name == reach.Gateway {
		return "gateway"
	}
	return "services/" + string(s.Name)
}

// TestImports takes its rules from the reach table, so a new service is held to them at once.
func TestImports(t *testing.T) {
	t.Parallel()
	type ban struct {
		prefix, why string
		except      func(reach.Service) bool
	}
	hasDatabase := func(s reach.Service) bool { return s.Database }
	only := func(name reach.Name) func(reach.Service) bool {
		return func(s reach.Service) bool { return s.Name == name }
	}
	bans := []ban{
		{"github.com/jackc/pgx", "it has no database", hasDatabase},
		{module + "internal/database", "it has no database", hasDatabase},
		{module + "internal/database/schema", "only init holds the owner's role", only("")},
		{module + "internal/netguard", "it makes no requests", func(s reach.Service) bool { return s.Internet }},
		{module + "services/queue/delivery", "only queue-svc has platform clients", only(reach.Queue)},
		{module + "services/scout/fetch", "only scout-svc fetches", only(reach.Scout)},
		{"github.com/mmcdole/gofeed", "only scout-svc parses feeds", only(reach.Scout)},
		{"github.com/anthropics", "only studio-svc talks to models", only(reach.Studio)},
		{"github.com/sashabaranov", "only studio-svc talks to models", only(reach.Studio)},
		{"github.com/emersion", "only inbox-svc reads mail", only(reach.Inbox)},
		{"codeberg.org/readeck/go-readability", "only scout-svc parses pages", only(reach.Scout)},
	}
	for _, s := range reach.Table {
		bans = append(bans, ban{module + packageOf(s), "services share code only through internal/", only(s.Name)})
	}
	has := func(imports []string, prefix string) bool {
		return slices.ContainsFunc(imports, func(pkg string) bool { return strings.HasPrefix(pkg+"/", prefix+"/") })
	}
	everything := importsOf(t, "cmd/pendra")
	for _, b := range bans {
		if !has(everything, b.prefix) {
			t.Errorf("nothing imports %s any more, so its rule checks nothing", b.prefix)
		}
	}
	for _, s := range reach.Table {
		imports := importsOf(t, packageOf(s))
		for _, b := range bans {
			if !b.except(s) && has(imports, b.prefix) {
				t.Errorf("%s imports %s, but %s", s.Name, b.prefix, b.why)
			}
		}
	}
}
