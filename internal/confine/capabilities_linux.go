package confine

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
	"kernel.org/pub/linux/libs/security/libcap/psx"
)

type capabilitySets [2]unix.CapUserData

// dropCapabilities goes through psx because each thread has its own, and Go's AllThreadsSyscall refuses to work with cgo.
func dropCapabilities() error {
	header, sets := &unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, new(capabilitySets)
	if err := unix.Capget(header, &sets[0]); err != nil {
		return err
	}
	if *sets == (capabilitySets{}) {
		return nil
	}
	// Otherwise root would get them back by running a program.
	if _, _, errno := psx.Syscall6(unix.SYS_PRCTL, unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0, 0); errno != 0 {
		return errno
	}

	*sets = capabilitySets{}
	var pinner runtime.Pinner
	defer pinner.Unpin()
	pinner.Pin(header)
	pinner.Pin(sets)
	if _, _, errno := psx.Syscall3(unix.SYS_CAPSET, uintptr(unsafe.Pointer(header)), uintptr(unsafe.Pointer(sets)), 0); errno != 0 {
		return errno
	}
	return nil
}
