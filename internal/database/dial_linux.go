package database

import (
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// limitResending covers what keep-alives do not: Linux would resend a query for a quarter of an hour.
func limitResending(network, _ string, socket syscall.RawConn) error {
	if !strings.HasPrefix(network, "tcp") {
		return nil
	}
	return socket.Control(func(fd uintptr) {
		_ = unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_USER_TIMEOUT, int(silence.Milliseconds())) // Some sandboxes lack it.
	})
}
