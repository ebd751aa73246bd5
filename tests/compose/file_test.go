// Package compose checks docker-compose.yml: as text against the reach table and,
// with the tag "compose", on a Docker engine of its own.
package compose

import (
	"bytes"
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"go.yaml.in/yaml/v3"
)

const repository = "../.."

// file has every key that the compose file may use, so that one such as
// privileged, cap_add or pid cannot be added without a test noticing.
type file struct {
	Name      string
	Services  map[string]container
	Networks  map[string]network
	Volumes   map[string]struct{}
	Fragments map[string]any `yaml:",inline"`
}

type container struct {
	Image, User, Restart                          string
	Command, Profiles, Ports, Volumes, Tmpfs, DNS []string
	Environment, Sysctls                          map[string]string
	Build, Logging                                any
	Networks                                      names
	Healthcheck                                   map[string]any

	ReadOnly        bool                      `yaml:"read_only"`
	CapDrop         []string                  `yaml:"cap_drop"`
	SecurityOpt     []string                  `yaml:"security_opt"`
	NetworkMode     string                    `yaml:"network_mode"`
	PullPolicy      string                    `yaml:"pull_policy"`
	StopSignal      string                    `yaml:"stop_signal"`
	StopGracePeriod string                    `yaml:"stop_grace_period"`
	DependsOn       map[string]map[string]any `yaml:"depends_on"`
}

type network struct {
	Internal bool
	Options  map[string]string `yaml:"driver_opts"`
}

// names is a list, or the keys of a mapping.
type names []string

func (n *names) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.SequenceNode {
		return node.Decode((*[]string)(n))
	}
	var mapping map[string]any
	err := node.Decode(&mapping)
	*n = slices.Sorted(maps.Keys(mapping))
	return err
}

func readFile(t *testing.T) (f file) {
	t.Helper()
	decoder := yaml.NewDecoder(bytes.NewReader(contentOf(t, repository+"/docker-compose.yml")))
	decoder.KnownFields(true)
	must(t, decoder.Decode(&f))
	return f
}

func contentOf(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return content
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// same compares lists of strings in any order.
func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.SortSlices(func(a, b string) bool { return a < b })); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
