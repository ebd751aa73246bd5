package confine

import (
	seccomp "github.com/elastic/go-seccomp-bpf"
	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

const (
	allow  = seccomp.ActionAllow
	refuse = seccomp.ActionErrno | seccomp.Action(unix.EPERM)
	absent = seccomp.ActionErrno | seccomp.Action(unix.ENOSYS)

	// Offsets in the kernel's struct seccomp_data.
	callOffset, archOffset = 0, 4
)

// buildFilter uses the library's assembler and not its Policy. That gives calls of another ABI the default action,
// and after an argument fails to match it goes on to compare the argument with the numbers of the remaining calls.
func buildFilter(policy Policy, cpu *arch.Info) ([]bpf.Instruction, error) {
	f := filter{Program: seccomp.NewProgram(), cpu: cpu}
	for _, call := range absentCalls {
		f.on(call, func() { f.Ret(absent) })
	}
	for _, call := range refusedCalls {
		f.on(call, func() { f.Ret(refuse) })
	}
	for _, flag := range refusedFlags {
		f.on(flag.call, func() { f.refuseBits(flag.argument, flag.bits) })
	}
	for _, limited := range limitedCalls(policy) {
		f.on(limited.call, func() { f.allowOnly(limited.forms) })
	}
	f.Ret(allow)
	body, err := f.Assemble()

	return append([]bpf.Instruction{
		bpf.LoadAbsolute{Off: archOffset, Size: 4},
		bpf.JumpIf{Cond: bpf.JumpEqual, Val: uint32(cpu.ID), SkipTrue: 1},
		bpf.RetConstant{Val: uint32(absent)},
		bpf.LoadAbsolute{Off: callOffset, Size: 4},
		// This covers the x32 ABI too, whose numbers have a high bit set.
		bpf.JumpIf{Cond: bpf.JumpGreaterThan, Val: newestKnownCall, SkipFalse: 1},
		bpf.RetConstant{Val: uint32(absent)},
	}, body...), err
}

// filter looks at the lower half of an argument only, as the kernel does for all those that it checks.
type filter struct {
	seccomp.Program
	cpu *arch.Info
}

// on adds a verdict for one call, if the architecture has it. Every path through the verdict must return.
func (f *filter) on(call string, verdict func()) {
	number, exists := f.cpu.SyscallNames[call]
	if !exists {
		return
	}
	otherCall := f.NewLabel()
	f.JmpIfTrue(bpf.JumpNotEqual, uint32(number), otherCall)
	verdict()
	f.SetLabel(otherCall)
}

func (f *filter) refuseBits(argument, bits uint32) {
	set := f.NewLabel()
	f.LdLo(argument)
	f.JmpIfTrue(bpf.JumpBitsSet, bits, set)
	f.Ret(allow)
	f.SetLabel(set)
	f.Ret(refuse)
}

func (f *filter) allowOnly(forms []arguments) {
	for _, form := range forms {
		nextForm := f.NewLabel()
		for argument, values := range form {
			if values != nil {
				f.require(uint32(argument), values, nextForm)
			}
		}
		f.Ret(allow)
		f.SetLabel(nextForm)
	}
	f.Ret(refuse)
}

// require goes on if the argument has one of the values, and jumps otherwise.
func (f *filter) require(argument uint32, values []uint32, otherwise seccomp.Label) {
	found, last := f.NewLabel(), len(values)-1
	f.LdLo(argument)
	for _, value := range values[:last] {
		f.JmpIfTrue(bpf.JumpEqual, value, found)
	}
	f.JmpIf(bpf.JumpEqual, values[last], found, otherwise)
	f.SetLabel(found)
}
