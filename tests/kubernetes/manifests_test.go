//go:build kubernetes

package kubernetes

import (
	"encoding/base64"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/pendra/pendra/tests/instance"
)

type labels = map[string]string

type metadata struct {
	Name   string
	Labels labels
}

// object has the fields of a manifest that the tests use. The API server checks the rest.
type object struct {
	Kind     string
	Metadata metadata
	Data     map[string]string
	Spec     yaml.Node
}

type workload struct {
	Replicas    int
	ServiceName string `yaml:"serviceName"`
	Template    struct {
		Metadata metadata
		Spec     podSpec
	}
	Claims []struct{ Metadata metadata } `yaml:"volumeClaimTemplates"`
}

type podSpec struct {
	Token    *bool `yaml:"automountServiceAccountToken"`
	Links    bool  `yaml:"enableServiceLinks"`
	Security struct {
		User  int `yaml:"runAsUser"`
		Group int `yaml:"runAsGroup"`
		Files int `yaml:"fsGroup"`
	} `yaml:"securityContext"`
	Containers []container
	Volumes    []struct {
		Name   string
		Secret *struct {
			Name string      `yaml:"secretName"`
			Mode os.FileMode `yaml:"defaultMode"`
		}
	}
}

type reference struct{ Name, Key string }

type container struct {
	Image         string
	Command, Args []string
	WorkingDir    string `yaml:"workingDir"`
	EnvFrom       []struct {
		ConfigMap reference `yaml:"configMapRef"`
		Secret    reference `yaml:"secretRef"`
	} `yaml:"envFrom"`
	Env []struct {
		Name, Value string
		From        struct {
			Secret reference `yaml:"secretKeyRef"`
		} `yaml:"valueFrom"`
	}
	Mounts []struct {
		Name string
		Path string `yaml:"mountPath"`
	} `yaml:"volumeMounts"`
	Startup   *probe `yaml:"startupProbe"`
	Readiness *probe `yaml:"readinessProbe"`
	Liveness  *probe `yaml:"livenessProbe"`
	Resources struct{ Requests, Limits map[string]string }
	Security  struct {
		ReadOnly bool `yaml:"readOnlyRootFilesystem"`
	} `yaml:"securityContext"`
}

type probe struct {
	Exec *struct{ Command []string }
	TCP  *struct{ Port int } `yaml:"tcpSocket"`
}

type service struct {
	ClusterIP string `yaml:"clusterIP"`
	Selector  labels
	Ports     []struct{ Port int }
}

// manifests are those of a copy of deploy/kubernetes, with secrets of its own.
type manifests struct {
	dir     string
	objects []object
}

// render does as docs/kubernetes.md says, with some lines added to settings.env.
func render(t *testing.T, settings ...string) manifests {
	t.Helper()
	m := manifests{dir: t.TempDir()}
	must(t, os.CopyFS(m.dir, os.DirFS("../../deploy/kubernetes")))
	must(t, os.RemoveAll(filepath.Join(m.dir, "data"))) // A developer's own.
	file := filepath.Join(m.dir, "settings.env")
	must(t, os.WriteFile(file, []byte(contentOf(t, file)+strings.Join(settings, "\n")), 0o600))
	m.makeSecrets(t)
	for document := range strings.SplitSeq(run(t, "", "kubectl", "kustomize", m.dir), "\n---\n") {
		var o object
		must(t, yaml.Unmarshal([]byte(document), &o))
		m.objects = append(m.objects, o)
	}
	return m
}

func (m manifests) makeSecrets(t *testing.T) {
	t.Helper()
	script := instance.Command(t, nil)
	script.Env = append(script.Env, "PATH="+filepath.Dir(script.Path)+":"+os.Getenv("PATH"))
	script.Path = filepath.Join(m.dir, "make-secrets")
	_, err := output(script)
	must(t, err)
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

// specs gives the spec of each object of a kind, by name.
func specs[T any](t *testing.T, m manifests, kind string) map[string]T {
	t.Helper()
	found := map[string]T{}
	for _, o := range m.objects {
		if o.Kind == kind {
			var spec T
			must(t, o.Spec.Decode(&spec))
			found[o.Metadata.Name] = spec
		}
	}
	return found
}

// data gives the content of a Secret or a ConfigMap.
func (m manifests) data(t *testing.T, kind, name string) map[string]string {
	t.Helper()
	for _, o := range m.objects {
		if o.Kind != kind || o.Metadata.Name != name {
			continue
		}
		data := maps.Clone(o.Data)
		if kind == "Secret" {
			for key, encoded := range data {
				decoded, err := base64.StdEncoding.DecodeString(encoded)
				must(t, err)
				data[key] = string(decoded)
			}
		}
		return data
	}
	t.Fatalf("there is no %s %q", kind, name)
	return nil
}

// plan is one pod that the manifests ask for.
type plan struct {
	name   string
	labels labels
	owner  workload
	podSpec
	container
}

func (p plan) app() string { return p.labels["app"] }

func (m manifests) pods(t *testing.T) (pods []plan) {
	t.Helper()
	for _, o := range m.objects {
		if o.Kind != "Deployment" && o.Kind != "StatefulSet" && o.Kind != "Job" {
			continue
		}
		var w workload
		if must(t, o.Spec.Decode(&w)); len(w.Template.Spec.Containers) != 1 {
			t.Fatalf("%s does not have just one container", o.Metadata.Name)
		}
		for i := range max(1, w.Replicas) {
			p := plan{fmt.Sprint(o.Metadata.Name, "-", i), maps.Clone(w.Template.Metadata.Labels), w, w.Template.Spec, w.Template.Spec.Containers[0]}
			if o.Kind == "StatefulSet" {
				p.labels["statefulset.kubernetes.io/pod-name"] = p.name
			}
			pods = append(pods, p)
		}
	}
	return pods
}
