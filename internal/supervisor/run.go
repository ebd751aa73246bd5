package supervisor

import (
	"os"
	"os/exec"
	"syscall"
	"time"
)

// outputDrain bounds the wait for output after an exit, since a grandchild may hold the pipes open.
const outputDrain = time.Second

// run is one operating-system process, the leader of its own process group.
type run struct {
	cmd        *exec.Cmd
	stopSignal os.Signal
	stdin      *os.File
	output     tail
	exited     chan struct{}
}

func startRun(cmd *exec.Cmd, stopSignal os.Signal) (*run, error) {
	childEnd, parentEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childEnd.Close()

	r := &run{cmd: cmd, stopSignal: stopSignal, stdin: parentEnd, exited: make(chan struct{})}
	cmd.Stdin = childEnd
	cmd.Stdout = r.output.tee(cmd.Stdout)
	cmd.Stderr = r.output.tee(cmd.Stderr)
	cmd.WaitDelay = outputDrain

	var attr syscall.SysProcAttr
	if cmd.SysProcAttr != nil {
		attr = *cmd.SysProcAttr
	}
	// A group of its own keeps Ctrl-C from the child, so that the parent decides the order. A new session is one too.
	attr.Setpgid = !attr.Setsid
	signalOnParentDeath(&attr, stopSignal)
	cmd.SysProcAttr = &attr

	if err := cmd.Start(); err != nil {
		parentEnd.Close()
		return nil, err
	}
	go func() {
		_ = cmd.Wait() // ProcessState has the outcome
		r.killGroup()  // what the child left behind must not meet its successor
		parentEnd.Close()
		close(r.exited)
	}()
	return r, nil
}

// stop ends the process if it is still running, waits for it, and reports whether that took SIGKILL.
func (r *run) stop(grace time.Duration) (killed bool) {
	_ = r.cmd.Process.Signal(r.stopSignal) // fails if it has exited already
	select {
	case <-r.exited:
		return false
	case <-time.After(grace):
		_ = r.cmd.Process.Kill() // the rest of its group follows
		<-r.exited
		return true
	}
}

func (r *run) killGroup() {
	_ = syscall.Kill(-r.cmd.Process.Pid, syscall.SIGKILL) // fails if the group is empty
}
