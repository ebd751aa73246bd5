package supervisor

import (
	"os"
	"syscall"
)

func signalOnParentDeath(attr *syscall.SysProcAttr, signal os.Signal) {
	if number, ok := signal.(syscall.Signal); ok && attr.Pdeathsig == 0 {
		attr.Pdeathsig = number
	}
}
