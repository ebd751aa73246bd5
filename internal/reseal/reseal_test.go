package reseal

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// A column that is named otherwise would pass checkCovered unseen, so each place that seals says here where it stores.
// internal/backup's tests hold the database's own columns to the list.
func TestWhateverIsSealedIsInAListedColumn(t *testing.T) {
	stores := map[string][]string{
		"services/queue/accounts/connect.go": {"account_secrets.sealed"},
		"services/queue/accounts/form.go":    {"account_secrets.sealed_form", "consents.sealed"},
		"services/queue/accounts/vault.go":   {"account_secrets.sealed"},
		"services/queue/bot/bot.go":          {"bots.sealed_token"},
		"services/queue/mailbox/mailbox.go":  {"mailboxes.sealed"},
		"services/queue/steering/search.go":  {"search_settings.sealed_key"},
		"services/queue/studio/providers.go": {"providers.sealed_key"},
		"services/queue/webhook/webhook.go":  {"webhooks.sealed_secret"},
	}
	var listed, stored []string
	for _, c := range columns {
		if listed = append(listed, c.table+"."+c.name); !IsSealed(c.name) {
			t.Errorf("%s.%s needs a name that says it is sealed", c.table, c.name)
		}
	}
	root, seals := os.DirFS("../.."), regexp.MustCompile(`\bseal\.Seal\(`)
	for _, top := range []string{"cmd", "gateway", "internal", "services"} {
		err := fs.WalkDir(root, top, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") || filepath.Dir(path) == "internal/reseal" {
				return err
			}
			source, err := fs.ReadFile(root, path)
			if seals.Match(source) {
				if stored = append(stored, stores[path]...); stores[path] == nil {
					t.Errorf("%s seals a secret; add its column to columns.go, and name it here", path)
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	slices.Sort(listed)
	slices.Sort(stored)
	if diff := cmp.Diff(slices.Compact(stored), listed); diff != "" {
		t.Errorf("columns (-stored +listed):\n%s", diff)
	}
}
