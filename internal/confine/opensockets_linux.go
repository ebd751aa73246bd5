package confine

import (
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

func findOpenSockets() openSockets {
	var open openSockets
	for _, fd := range descriptors() {
		family, err := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_DOMAIN)
		if err != nil || family != unix.AF_INET && family != unix.AF_INET6 {
			continue
		}
		protocol, _ := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_PROTOCOL)
		open.tcp = open.tcp || protocol == unix.IPPROTO_TCP
		open.multipath = open.multipath || protocol == unix.IPPROTO_MPTCP
	}
	return open
}

// descriptors lists the numbers that may be open.
func descriptors() []int {
	var fds []int
	entries, err := os.ReadDir("/proc/self/fd")
	if err != nil {
		const plentyAtStart = 1024
		for fd := range plentyAtStart {
			fds = append(fds, fd)
		}
		return fds
	}
	for _, entry := range entries {
		if fd, err := strconv.Atoi(entry.Name()); err == nil {
			fds = append(fds, fd)
		}
	}
	return fds
}
