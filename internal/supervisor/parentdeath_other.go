//go:build !linux

package supervisor

import (
	"os"
	"syscall"
)

// Only Linux has such a signal. Elsewhere a child learns of its parent's death from the end of its stdin.
func signalOnParentDeath(*syscall.SysProcAttr, os.Signal) {}
