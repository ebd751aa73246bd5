// Package contract tests each service through its gRPC contract, and the rules
// that hold for every tool through the gateway, against a real instance.
package contract

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/tests/instance"
)

// only is the one service to test, from `make test-contract SERVICE=…`; empty for all.
var only = reach.Name(strings.TrimSuffix(strings.ToLower(os.Getenv("PENDRA_TEST_SERVICE")), "-svc"))

func TestMain(m *testing.M) {
	if _, known := reach.Lookup(only); only != "" && !known {
		fmt.Printf("There is no service %q.\n", only)
		os.Exit(2)
	}
	instance.Main(m)
}

// of says which service a test belongs to, and lets it run beside the others.
func of(t *testing.T, service reach.Name) {
	t.Helper()
	if only != "" && only != service {
		t.Skipf("only %s is being tested", only)
	}
	t.Parallel()
}

type args = instance.Args

func wantText(t *testing.T, got instance.Result, field string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got.Text(field), part) {
			t.Errorf("%s is %q; want it to contain %q", field, got.Text(field), part)
		}
	}
}

func want[T any](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if diff := cmp.Diff(wanted, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
