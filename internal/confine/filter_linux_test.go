package confine

import (
	"encoding/binary"
	"slices"
	"testing"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// verdict runs the filter for one call outside the kernel, and so for any architecture.
func verdict(t *testing.T, filter []bpf.Instruction, abi *arch.Info, number int, args ...uint64) seccomp.Action {
	t.Helper()
	machine, err := bpf.NewVM(filter)
	must(t, err)
	words := []uint32{uint32(number | abi.SeccompMask), uint32(abi.ID), 0, 0}
	for _, arg := range append(args, make([]uint64, 6-len(args))...) {
		words = append(words, uint32(arg), uint32(arg>>32))
	}
	data, err := binary.Append(nil, binary.BigEndian, words) // as the machine loads them
	must(t, err)
	action, err := machine.Run(data)
	must(t, err)
	return seccomp.Action(action)
}

func TestTheFilterOnEachArchitecture(t *testing.T) {
	const high = 1 << 32 // ignored by the kernel
	for name, cpu := range architectures {
		filter, err := buildFilter(Policy{Sockets: []string{"any"}, Names: true}, cpu)
		must(t, err)
		for _, c := range []struct {
			call string
			args []uint64
			want seccomp.Action
		}{
			{"read", nil, allow},
			{"accept4", nil, allow},
			{"socket", []uint64{unix.AF_INET6, unix.SOCK_STREAM | unix.SOCK_CLOEXEC, unix.IPPROTO_TCP}, allow},
			{"socket", []uint64{unix.AF_INET, unix.SOCK_DGRAM}, allow},
			{"socket", []uint64{unix.AF_UNIX, unix.SOCK_STREAM}, allow},
			{"socket", []uint64{unix.AF_UNIX, unix.SOCK_DGRAM}, refuse},
			{"socket", []uint64{unix.AF_INET, unix.SOCK_STREAM, unix.IPPROTO_SCTP}, refuse},
			{"socket", []uint64{unix.AF_INET, unix.SOCK_SEQPACKET}, refuse},
			{"socket", []uint64{unix.AF_INET, unix.SOCK_STREAM, high | unix.IPPROTO_MPTCP}, refuse},
			{"socket", []uint64{unix.AF_INET, unix.SOCK_DGRAM, unix.IPPROTO_ICMP}, refuse},
			{"socket", []uint64{unix.AF_INET, unix.SOCK_RAW, unix.IPPROTO_TCP}, refuse},
			{"socket", []uint64{unix.AF_VSOCK, unix.SOCK_STREAM}, refuse},
			{"sendmmsg", []uint64{3, 0, 1, unix.MSG_NOSIGNAL}, allow},
			{"sendmmsg", []uint64{3, 0, 1, unix.MSG_NOSIGNAL | unix.MSG_FASTOPEN}, refuse},
			{"ioctl", []uint64{2, unix.TCGETS}, allow},
			{"ioctl", []uint64{2, high | unix.TIOCSTI}, refuse},
			{"clone", []uint64{unix.CLONE_THREAD}, allow},
			{"clone", []uint64{unix.CLONE_NEWUSER}, refuse},
			{"fchmodat2", nil, refuse},
			{"io_uring_setup", nil, absent},
		} {
			if got := verdict(t, filter, cpu, cpu.SyscallNames[c.call], c.args...); got != c.want {
				t.Errorf("%s: %s%v gives %#x, want %#x", name, c.call, c.args, uint32(got), uint32(c.want))
			}
		}
		for _, abi := range []*arch.Info{arch.I386, arch.X32, arch.ARM} {
			if verdict(t, filter, abi, abi.SyscallNames["read"]) != absent {
				t.Errorf("%s: the %s ABI is open", name, abi.Name)
			}
		}
		if verdict(t, filter, cpu, unix.SYS_FILE_SETATTR) != absent {
			t.Errorf("%s: a call newer than the lists is open", name)
		}
	}
}

// The filter passes over a name that an architecture lacks, and would do so with a misspelt one.
func TestEveryListedCallExists(t *testing.T) {
	calls := slices.Concat(absentCalls, refusedCalls)
	for _, flag := range refusedFlags {
		calls = append(calls, flag.call)
	}
	for _, limited := range limitedCalls(Policy{}) {
		calls = append(calls, limited.call)
	}
	for _, call := range calls {
		if _, exists := arch.X86_64.SyscallNames[call]; !exists {
			t.Errorf("there is no call %q", call)
		}
	}
}
