//go:build shared

// Package vectors runs published conformance data through the platform rules.
// The data is not in this repository: it is read from a folder beside it.
package vectors

import (
	"os"
	"path/filepath"
	"testing"

	"go.yaml.in/yaml/v3"
)

const dataDir = "../../../shared/testdata/text"

func readData(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dataDir, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

type textCase[Expected any] struct {
	Description, Text string
	Expected          Expected
}

// readGroup returns one group of cases from a twitter-text conformance file.
func readGroup[Expected any](t *testing.T, file, group string) []textCase[Expected] {
	t.Helper()
	var suite struct{ Tests map[string]yaml.Node }
	if err := yaml.Unmarshal(readData(t, file), &suite); err != nil {
		t.Fatal(err)
	}
	var cases []textCase[Expected]
	node := suite.Tests[group]
	if err := node.Decode(&cases); err != nil || len(cases) == 0 {
		t.Fatalf("%s has no cases in %s (error: %v)", file, group, err)
	}
	return cases
}
