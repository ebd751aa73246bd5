//go:build !linux

package instance

import "os/exec"

// dieWithTests needs Linux. Elsewhere only each test's clean-up stops its instance.
func dieWithTests(*exec.Cmd) {}
