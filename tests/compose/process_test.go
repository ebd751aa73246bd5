//go:build compose

package compose

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/pendra/pendra/tests/instance"
)

func checkRestartPolicy(t *testing.T) {
	pid, err := strconv.Atoi(inspect(t, "writer", "{{.State.Pid}}"))
	if err != nil || pid <= 1 {
		t.Fatalf("writer's process is %d (%v)", pid, err)
	}
	must(t, syscall.Kill(pid, syscall.SIGKILL))
	instance.WaitFor(t, "writer to be back", func() bool {
		return inspect(t, "writer", "{{.RestartCount}} {{.State.Health.Status}}") == "1 healthy"
	})
}

// checkConfinement asks the kernel about the containers that last, and the engine about those that have ended.
func checkConfinement(t *testing.T) {
	compose(t, "run", "--no-deps", "--name", containerOf("pendra"), "pendra", "team", "list")
	compose(t, "run", "--no-deps", "--name", containerOf("maintenance"), "maintenance", "backup", "--help")
	for name := range readFile(t).Services {
		if slices.Contains(oneShots, name) {
			same(t, name, inspect(t, name, "{{.Config.User}} {{with .HostConfig}}{{.ReadonlyRootfs}} {{.CapDrop}} {{.SecurityOpt}}{{end}}"),
				"65532:65532 true [ALL] [no-new-privileges:true]")
			continue
		}
		process, status := "/proc/"+inspect(t, name, "{{.State.Pid}}"), map[string][]string{}
		for line := range strings.Lines(string(contentOf(t, process+"/status"))) {
			field, value, _ := strings.Cut(line, ":")
			status[field] = strings.Fields(value)
		}
		if ids := slices.Concat(status["Uid"], status["Gid"], status["Groups"]); len(ids) == 0 || slices.Contains(ids, "0") {
			t.Errorf("%s has the user and group ids %v", name, ids)
		}
		for _, set := range []string{"CapInh", "CapPrm", "CapEff", "CapBnd", "CapAmb"} {
			same(t, name+"'s "+set, status[set], []string{"0000000000000000"})
		}
		same(t, name+"'s NoNewPrivs", status["NoNewPrivs"], []string{"1"})

		readOnly := regexp.MustCompile(`(?m)^\S+ (/|\S*/secrets\S*) \S+ (r[ow])`).FindAllStringSubmatch(string(contentOf(t, process+"/mounts")), -1)
		if len(readOnly) == 0 {
			t.Errorf("%s has no root mount", name)
		}
		for _, mount := range readOnly {
			same(t, name+"'s "+mount[1], mount[2], "ro")
		}
	}
}
