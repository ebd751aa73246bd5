package confine

import (
	"fmt"
	"runtime"
	"unsafe"

	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// architectures are those that the filter was written for. Others have more calls for the same things.
var architectures = map[string]*arch.Info{"amd64": arch.X86_64, "arm64": arch.AARCH64}

func hasSeccomp() bool {
	// Only a kernel that takes filters for all threads gets as far as missing the program.
	_, errno := setFilter(nil)
	return errno == unix.EFAULT && architectures[runtime.GOARCH] != nil
}

// applySeccomp does not use the library's LoadFilter, which reports success when a thread could not be given the filter.
func applySeccomp(policy Policy) error {
	instructions, err := buildFilter(policy, architectures[runtime.GOARCH])
	if err != nil {
		return err
	}
	raw, err := bpf.Assemble(instructions)
	if err != nil {
		return err
	}
	program := make([]unix.SockFilter, len(raw))
	for i, r := range raw {
		program[i] = unix.SockFilter{Code: r.Op, Jt: r.Jt, Jf: r.Jf, K: r.K}
	}

	// The thread that sets the filter needs no_new_privs, and hands both to the others.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	switch thread, errno := setFilter(&unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]}); {
	case errno != 0:
		return errno
	case thread != 0:
		return fmt.Errorf("thread %d has a filter of its own", thread)
	}
	return nil
}

func setFilter(program *unix.SockFprog) (failedThread uintptr, errno unix.Errno) {
	failedThread, _, errno = unix.Syscall(unix.SYS_SECCOMP,
		unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(program)))
	return failedThread, errno
}
