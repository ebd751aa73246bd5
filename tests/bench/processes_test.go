package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// family is a process and all below it. Its methods read Linux's /proc, and pass over a process that has just ended.
type family int

func (f family) members() []int {
	pids := []int{int(f)}
	for next := 0; next < len(pids); next++ {
		lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pids[next]))
		for _, list := range lists {
			children, _ := os.ReadFile(list)
			for child := range strings.FieldsSeq(string(children)) {
				pid, _ := strconv.Atoi(child)
				pids = append(pids, pid)
			}
		}
	}
	return pids
}

// usage is CPU time by the name of the process.
type usage map[string]time.Duration

func (u usage) total() (sum time.Duration) {
	for _, used := range u {
		sum += used
	}
	return sum
}

func (u usage) since(before usage) usage {
	for name, used := range before {
		u[name] -= used
	}
	return u
}

const postgres = "PostgreSQL"

// nameOf gives a service's name. The first process is `up`, which NATS is part of.
func (f family) nameOf(pid int) string {
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	switch words := strings.Split(string(line), "\x00"); {
	case pid == int(f):
		return "NATS"
	case len(words) > 2 && words[1] == "serve":
		return words[2]
	default:
		return postgres
	}
}

// cpu is the time on a core of every member, and of those that have ended, such as PostgreSQL's backends.
func (f family) cpu() usage {
	const tick = 10 * time.Millisecond
	used := usage{}
	for _, pid := range f.members() {
		name := f.nameOf(pid)
		// This is clock_getcpuclockid(3). Unlike /proc's figure for a live process, it is exact.
		var own unix.Timespec
		if unix.ClockGettime(int32(^pid<<3|2), &own) == nil {
			used[name] += time.Duration(own.Nano())
		}
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		if _, after, ok := strings.CutLast(string(stat), ") "); ok {
			for _, ended := range strings.Fields(after)[13:15] { // cutime and cstime
				ticks, _ := strconv.Atoi(ended)
				used[name] += time.Duration(ticks) * tick
			}
		}
	}
	return used
}

// pss is the members' memory in MiB, each shared page divided among those that share it.
func (f family) pss() (total float64) {
	for _, pid := range f.members() {
		var kib float64
		_, _ = fmt.Sscan(procField(fmt.Sprintf("/proc/%d/smaps_rollup", pid), "Pss"), &kib)
		total += kib / 1024
	}
	return total
}

// procField reads the first value of a name in a file of "name: value" lines.
func procField(file, name string) string {
	content, _ := os.ReadFile(file)
	for line := range strings.Lines(string(content)) {
		if field, value, _ := strings.Cut(line, ":"); strings.TrimSpace(field) == name {
			return strings.TrimSpace(value)
		}
	}
	return ""
}
