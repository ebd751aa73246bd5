//go:build kubernetes

package kubernetes

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/pendra/pendra/tests/instance"
)

// diskSize is that of a claimed volume.
const diskSize = "256m"

// image stands in for one, as far as the manifests rely on it.
type image struct {
	entrypoint, env []string
	// borrowed has, for each of its paths, the file or folder of this machine that is shown there.
	borrowed map[string]string
}

func standIns(t *testing.T) map[string]image {
	installed, _ := filepath.Glob("/usr/lib/postgresql/*/bin/postgres")
	if len(installed) == 0 {
		t.Fatal("Debian's postgresql package is not installed")
	}
	busybox, err := exec.LookPath("busybox")
	must(t, err)
	nats := filepath.Join(scratch, "nats-server")
	run(t, "", "go", "build", "-ldflags=-s -w", "-o", nats, "github.com/nats-io/nats-server/v2")
	postgres := map[string]string{"/start": "../compose/testdata/start-postgres.sh"}
	for _, shared := range []string{"/usr", "/bin", "/lib", "/lib64"} {
		if _, err := os.Stat(shared); err == nil {
			postgres[shared] = shared
		}
	}
	return map[string]image{
		"pendra":   {[]string{"pendra"}, []string{"PATH=/usr/local/bin", "PENDRA_DATA=/data"}, map[string]string{"/usr/local/bin/pendra": instance.Command(t, nil).Path}},
		"nats":     {nil, []string{"PATH=/bin"}, map[string]string{"/bin/nats-server": nats, "/bin/wget": busybox}},
		"postgres": {[]string{"sh", "/start"}, []string{"PATH=/bin:" + filepath.Dir(installed[len(installed)-1])}, postgres},
	}
}

// path gives the place of one of a pod's files. Its root belongs to root, so the pod can write only in its volumes.
func (p *pod) path(name string) string { return filepath.Join(scratch, "pods", p.name, name) }

func (c *cluster) write(path, content string, mode os.FileMode) {
	must(c.t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(c.t, os.WriteFile(path, []byte(content), mode))
}

func (c *cluster) borrow(source, path string) {
	info, err := os.Stat(source)
	if must(c.t, err); info.IsDir() {
		must(c.t, os.MkdirAll(path, 0o755))
	} else {
		c.write(path, "", 0o600)
	}
	must(c.t, syscall.Mount(source, path, "", syscall.MS_BIND, ""))
	must(c.t, syscall.Mount("", path, "", syscall.MS_BIND|syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
}

// furnish makes a pod's root from its image and its volumes, with the owners and modes that a kubelet gives.
func (c *cluster) furnish(p *pod) {
	for name, source := range p.image.borrowed {
		c.borrow(source, p.path(name))
	}
	c.borrow(os.DevNull, p.path(os.DevNull))
	must(c.t, os.Mkdir(p.path("/dev/shm"), 0o700))
	must(c.t, os.Chown(p.path("/dev/shm"), p.podSpec.Security.User, 0))
	c.write(p.path("/etc/hosts"), c.hosts(p), 0o644)
	c.write(p.path("/etc/passwd"), "postgres:x:999:999::/var/lib/postgresql:/bin/sh\n", 0o644)

	places := map[string]string{}
	for _, mount := range p.Mounts {
		places[mount.Name] = p.path(mount.Path)
		must(c.t, os.MkdirAll(places[mount.Name], 0o755))
	}
	for _, claim := range p.owner.Claims {
		p.disk = places[claim.Metadata.Name]
		must(c.t, syscall.Mount("tmpfs", p.disk, "tmpfs", 0, "mode=0777,size="+diskSize))
	}
	for _, volume := range p.Volumes {
		if volume.Secret == nil {
			must(c.t, os.Chmod(places[volume.Name], 0o777))
			continue
		}
		for key, content := range c.data(c.t, "Secret", volume.Secret.Name) {
			file := filepath.Join(places[volume.Name], key)
			c.write(file, content, volume.Secret.Mode)
			must(c.t, os.Chown(file, 0, p.podSpec.Security.Files))
		}
	}
}

// setVariables works out a pod's environment as a kubelet does.
func (c *cluster) setVariables(p *pod) {
	p.variables = map[string]string{}
	for name, s := range c.services {
		if p.Links && s.ClusterIP != "None" {
			p.variables[strings.ToUpper(strings.ReplaceAll(name, "-", "_"))+"_SERVICE_HOST"] = c.serviceIP(name)
		}
	}
	for _, source := range p.EnvFrom {
		maps.Copy(p.variables, c.data(c.t, "ConfigMap", source.ConfigMap.Name))
	}
	for _, variable := range p.Env {
		if p.variables[variable.Name] = p.expand(variable.Value); variable.From.Secret.Name != "" {
			p.variables[variable.Name] = c.data(c.t, "Secret", variable.From.Secret.Name)[variable.From.Secret.Key]
		}
	}
}

func (p *pod) expand(text string) string {
	for name, value := range p.variables {
		text = strings.ReplaceAll(text, "$("+name+")", value)
	}
	return text
}
