// Package seeded makes property tests the same on every run.
package seeded

import (
	"flag"
	"os"
	"testing"
)

// Main is the TestMain of a package that uses rapid. -rapid.seed tries another seed.
func Main(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}
