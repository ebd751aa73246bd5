//go:build compose

package compose

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// cgroupVariable is set in the isolated copy, and names the control group of its containers.
const cgroupVariable = "COMPOSE_TEST_CGROUP"

// The main thread must stay in the first network namespace, which startInternet finds through it.
func init() { runtime.LockOSThread() }

// TestMain runs the tests again as the first process of new network, mount and process
// namespaces. However that copy ends, the kernel takes the engine, the containers, the
// mounts and the firewall rules with it, and it never has a route to anything real.
func TestMain(m *testing.M) {
	if os.Getenv(cgroupVariable) != "" && os.Getpid() == 1 {
		os.Exit(m.Run())
	}
	if err := runIsolated(); err != nil {
		fmt.Println("the isolated tests:", err)
		os.Exit(1)
	}
}

func runIsolated() error {
	if os.Geteuid() != 0 {
		return errors.New("a Docker engine needs root")
	}
	for _, tool := range []string{"dockerd", "docker", "docker-compose", "iptables", "ip", "nsenter", "busybox", "caddy", "go", "ldd", "tar"} {
		if _, err := exec.LookPath(tool); err != nil {
			return err
		}
	}
	cgroup := fmt.Sprint("pendra-compose-test-", os.Getpid())
	defer removeCgroups(cgroup)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	tests := exec.CommandContext(ctx, "/proc/self/exe", os.Args[1:]...)
	tests.Env = append(slices.DeleteFunc(os.Environ(), steersTheTest), cgroupVariable+"="+cgroup)
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	tests.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWPID | syscall.CLONE_NEWNET, Unshareflags: syscall.CLONE_NEWNS, Pdeathsig: syscall.SIGKILL,
	}
	return tests.Run()
}

// steersTheTest picks out a developer's own settings, another engine's address among them.
func steersTheTest(variable string) bool {
	name, _, _ := strings.Cut(strings.ToUpper(variable), "=")
	kind, _, _ := strings.Cut(name, "_")
	return slices.Contains([]string{"PENDRA", "DOCKER", "COMPOSE"}, kind) && name != "PENDRA_TEST_BINARY" || strings.HasSuffix(name, "_PROXY")
}

// removeCgroups removes the one thing that no namespace holds.
func removeCgroups(name string) {
	var ours []string
	_ = filepath.WalkDir("/sys/fs/cgroup", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && strings.Contains(path+"/", "/"+name+"/") {
			ours = append(ours, path)
		}
		return nil
	})
	for _, path := range slices.Backward(ours) {
		_ = os.Remove(path)
	}
}
