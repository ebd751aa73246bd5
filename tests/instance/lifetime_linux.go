package instance

import (
	"os/exec"
	"syscall"
)

// dieWithTests stops an instance even when the test binary is killed or times out.
func dieWithTests(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
}
