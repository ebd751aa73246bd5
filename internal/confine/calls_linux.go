package confine

import "golang.org/x/sys/unix"

// newestKnownCall is the last system call that these lists take into account. Later ones are said not to exist.
const newestKnownCall = 466 // removexattrat, on every architecture

// absentCalls keep their arguments where a filter cannot read them. Told that they do not exist, callers use older ones.
var absentCalls = []string{"clone3", "openat2", "io_uring_setup", "io_uring_enter", "io_uring_register"}

var refusedCalls = []string{
	// Listeners are inherited, and one of a pair of datagram sockets can send to any other.
	"bind", "listen", "socketpair",

	// Changes to files that Landlock does not see, or not in every version.
	"chmod", "fchmod", "fchmodat", "fchmodat2",
	"chown", "fchown", "lchown", "fchownat",
	"setxattr", "lsetxattr", "fsetxattr", "setxattrat",
	"removexattr", "lremovexattr", "fremovexattr", "removexattrat",
	"utime", "utimes", "futimesat", "utimensat",
	"truncate",

	// A program can be run from memory, where it has no path.
	"execve", "execveat",

	// Other processes, and what the processes of one user share.
	"ptrace", "process_vm_readv", "process_vm_writev", "pidfd_getfd",
	"add_key", "request_key", "keyctl",
	"shmget", "shmat", "shmctl", "semget", "semop", "semtimedop", "semctl",
	"msgget", "msgsnd", "msgrcv", "msgctl", "mq_open", "mq_unlink",

	// Ways to new privileges.
	"unshare", "setns", "bpf", "perf_event_open", "userfaultfd",
}

// refusedFlags are bits that a call's argument must not have.
var refusedFlags = []struct {
	call           string
	argument, bits uint32
}{
	// TCP Fast Open connects without the call that Landlock checks.
	{"sendto", 3, unix.MSG_FASTOPEN},
	{"sendmsg", 2, unix.MSG_FASTOPEN},
	{"sendmmsg", 3, unix.MSG_FASTOPEN},
	// Before its version 3, Landlock lets a file that is opened for reading be emptied.
	{"open", 1, unix.O_TRUNC},
	{"openat", 2, unix.O_TRUNC},
	{"clone", 0, unix.CLONE_NEWUSER},
}

// arguments lists the values that each of a call's first arguments may have; nil is any value.
type arguments [][]uint32

// limitedCall is allowed only in one of its forms.
type limitedCall struct {
	call  string
	forms []arguments
}

func limitedCalls(policy Policy) []limitedCall {
	return []limitedCall{
		{"socket", socketForms(policy)},
		// Other requests set a file's attributes, or type into the terminal that the log goes to.
		{"ioctl", []arguments{{nil, {unix.TCGETS, unix.TIOCGWINSZ, unix.TIOCINQ, unix.TIOCOUTQ}}}},
		// Only its own limits: lowering those of another process can end it.
		{"prlimit64", []arguments{{{0}}}},
	}
}

func socketForms(policy Policy) []arguments {
	internet := []uint32{unix.AF_INET, unix.AF_INET6}
	var forms []arguments
	if len(policy.Sockets) > 0 {
		forms = append(forms, arguments{{unix.AF_UNIX}, withSocketFlags(unix.SOCK_STREAM)})
	}
	if policy.usesTCP() {
		forms = append(forms, arguments{internet, withSocketFlags(unix.SOCK_STREAM), {0, unix.IPPROTO_TCP}})
	}
	if policy.Names {
		forms = append(forms, arguments{internet, withSocketFlags(unix.SOCK_DGRAM), {0, unix.IPPROTO_UDP}})
	}
	return forms
}

func withSocketFlags(kind uint32) []uint32 {
	return []uint32{kind, kind | unix.SOCK_NONBLOCK, kind | unix.SOCK_CLOEXEC, kind | unix.SOCK_NONBLOCK | unix.SOCK_CLOEXEC}
}
