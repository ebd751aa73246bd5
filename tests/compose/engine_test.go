//go:build compose

package compose

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/pendra/pendra/tests/instance"
)

// scratch is in memory, and seen by the isolated tests alone.
const scratch = "/run"

// isolateFiles keeps what the engine writes off the machine, and hides the machine's own engine.
func isolateFiles(t *testing.T) {
	t.Helper()
	must(t, syscall.Mount("proc", "/proc", "proc", 0, ""))
	must(t, syscall.Mount("tmpfs", scratch, "tmpfs", 0, "mode=0755"))
	for _, dir := range []string{"/etc", "/opt"} {
		upper, work := filepath.Join(scratch, "upper", dir), filepath.Join(scratch, "work", dir)
		must(t, os.MkdirAll(upper, 0o755))
		must(t, os.MkdirAll(work, 0o755))
		must(t, syscall.Mount("overlay", dir, "overlay", 0, fmt.Sprintf("lowerdir=%s,upperdir=%s,workdir=%s", dir, upper, work)))
	}
	must(t, os.RemoveAll("/etc/docker"))
	must(t, os.RemoveAll("/etc/resolv.conf"))
	// From a resolver on loopback, Docker fetches answers even for a container that has no route out.
	must(t, os.WriteFile("/etc/resolv.conf", []byte("nameserver "+resolverIP+"\n"), 0o644))
	t.Setenv("TMPDIR", scratch)
}

// startEngine starts dockerd, which ends with the namespaces.
func startEngine(t *testing.T) {
	t.Helper()
	socket := "unix://" + scratch + "/docker.sock"
	t.Setenv("DOCKER_HOST", socket)
	t.Setenv("DOCKER_CONFIG", scratch+"/client")
	t.Setenv("DOCKER_BUILDKIT", "0")
	log, err := os.Create(scratch + "/dockerd.log")
	must(t, err)
	defer log.Close()
	engine := exec.Command("dockerd", "--host", socket, "--data-root", scratch+"/engine", "--log-level", "warn",
		"--exec-opt", "native.cgroupdriver=cgroupfs", "--cgroup-parent", os.Getenv(cgroupVariable))
	engine.Stdout, engine.Stderr = log, log
	must(t, engine.Start())
	ended := make(chan error, 1)
	go func() { ended <- engine.Wait() }()
	instance.WaitFor(t, "the engine", func() bool {
		if len(ended) > 0 {
			t.Fatalf("dockerd ended (%v):\n%s", <-ended, contentOf(t, log.Name()))
		}
		_, err := try("docker", "version")
		return err == nil
	})
}

// try runs a program in the repository's root, and gives its standard output.
func try(program string, args ...string) (string, error) {
	printed, err := pipe(nil, program, args...)
	return strings.TrimSpace(string(printed)), err
}

// pipe is try with standard input, and with the output as it came.
func pipe(input io.Reader, program string, args ...string) ([]byte, error) {
	var complaints bytes.Buffer
	command := exec.Command(program, args...)
	command.Dir, command.Stdin, command.Stderr = repository, input, &complaints
	printed, err := command.Output()
	if err != nil {
		err = fmt.Errorf("%s %q: %w\n%s%s", program, args, err, printed, &complaints)
	}
	return printed, err
}

// run is try for a program that must succeed.
func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	printed, err := try(program, args...)
	must(t, err)
	return printed
}

// onlyOurFile leaves out a developer's own .env and override file.
var onlyOurFile = []string{"--file", "docker-compose.yml", "--env-file", os.DevNull}

func tryCompose(args ...string) (string, error) {
	return try("docker-compose", slices.Concat(onlyOurFile, args)...)
}

func compose(t *testing.T, args ...string) string {
	t.Helper()
	printed, err := tryCompose(args...)
	must(t, err)
	return printed
}

// pendra runs an admin command as an operator does.
func pendra(t *testing.T, args ...string) string {
	t.Helper()
	return compose(t, append([]string{"run", "--rm", "pendra"}, args...)...)
}

func containerOf(service string) string { return "pendra-" + service + "-1" }

// inspect fills in a Go template about a service's container.
func inspect(t *testing.T, service, template string) string {
	t.Helper()
	return run(t, "docker", "inspect", "--format", template, containerOf(service))
}
