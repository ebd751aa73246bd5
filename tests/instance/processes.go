package instance

import (
	"os/exec"
	"strconv"
	"strings"
	"testing"
)

// Child is a process below `pendra up`.
type Child struct {
	PID     int
	Command string
}

// Children lists the processes below `pendra up`, at any depth.
func (i *Instance) Children(t testing.TB) []Child {
	t.Helper()
	listing, err := exec.Command("ps", "-A", "-ww", "-o", "pid=,ppid=,args=").Output()
	if err != nil {
		t.Fatal(err)
	}
	byParent := map[int][]Child{}
	for line := range strings.Lines(string(listing)) {
		if fields := strings.Fields(line); len(fields) > 2 {
			pid, _ := strconv.Atoi(fields[0])
			parent, _ := strconv.Atoi(fields[1])
			byParent[parent] = append(byParent[parent], Child{pid, strings.Join(fields[2:], " ")})
		}
	}
	children := byParent[i.Process.Pid]
	for next := 0; next < len(children); next++ {
		children = append(children, byParent[children[next].PID]...)
	}
	return children
}

// Child finds the first child whose command line holds a text.
func (i *Instance) Child(t testing.TB, text string) Child {
	t.Helper()
	for _, child := range i.Children(t) {
		if strings.Contains(child.Command, text) {
			return child
		}
	}
	t.Fatalf("no process of the instance runs %q", text)
	return Child{}
}

// Alive says whether the process still runs. A zombie does not.
func (c Child) Alive() bool {
	state, err := exec.Command("ps", "-o", "stat=", "-p", strconv.Itoa(c.PID)).Output()
	return err == nil && !strings.Contains(string(state), "Z")
}
