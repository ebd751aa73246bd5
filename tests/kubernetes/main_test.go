//go:build kubernetes

// Package kubernetes checks deploy/kubernetes: against a real API server, against the reach
// table, and by running its pods as processes, each in a network namespace, while they are killed.
package kubernetes

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/pendra/pendra/tests/instance"
)

const (
	isolatedVariable = "KUBERNETES_TEST_ISOLATED"
	// scratch is in memory, and seen by the isolated tests alone.
	scratch = "/run"
)

// TestMain runs the tests again as the first process of new network, mount and process namespaces.
// However that copy ends, the kernel takes its servers, mounts and routes with it, and it can reach nothing real.
func TestMain(m *testing.M) {
	var err error
	switch {
	case os.Getenv(isolatedVariable) != "" && os.Getpid() == 1:
		if err = errors.Join(syscall.Mount("tmpfs", scratch, "tmpfs", 0, "mode=0755"), syscall.Mount("proc", "/proc", "proc", 0, "")); err == nil {
			_, err = try("", "ip", "link", "set", "lo", "up")
		}
		if err == nil {
			instance.Main(m)
		}
	case os.Geteuid() != 0:
		err = errors.New("namespaces need root")
	default:
		tests := exec.Command("/proc/self/exe", os.Args[1:]...)
		tests.Env = append(slices.DeleteFunc(os.Environ(), func(variable string) bool {
			return strings.HasPrefix(variable, "KUBE") || strings.HasPrefix(variable, "PG") || strings.Contains(strings.ToUpper(variable), "_PROXY=")
		}), isolatedVariable+"=1")
		tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
		tests.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWPID | syscall.CLONE_NEWNET, Unshareflags: syscall.CLONE_NEWNS}
		tests.SysProcAttr.Pdeathsig = syscall.SIGKILL
		err = tests.Run()
	}
	if err != nil {
		fmt.Println("the isolated tests:", err)
		os.Exit(1)
	}
}

// try runs a program on some input, and gives its standard output.
func try(input, program string, args ...string) (string, error) {
	command := exec.Command(program, args...)
	command.Stdin = strings.NewReader(input)
	return output(command)
}

func output(command *exec.Cmd) (string, error) {
	var complaints bytes.Buffer
	command.Stderr = &complaints
	printed, err := command.Output()
	if err != nil {
		return string(printed), fmt.Errorf("%q: %w\n%s%s", command.Args, err, printed, &complaints)
	}
	return string(printed), nil
}

// run is try for a program that must succeed.
func run(t testing.TB, input, program string, args ...string) string {
	t.Helper()
	printed, err := try(input, program, args...)
	must(t, err)
	return printed
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// same compares lists of strings in any order.
func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.SortSlices(strings.Compare)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
