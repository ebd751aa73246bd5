package pgcluster

import (
	"os"
	"runtime"
	"testing"

	"golang.org/x/sys/unix"
)

func TestRootReachesTheSocketWithoutCapabilities(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root's server runs as another user")
	}
	c := prepare(t, optionsIn(privateDir(t)))
	start(t, c)

	// Capabilities belong to a thread, so this one can lay them aside for a moment.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	header := &unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var held [2]unix.CapUserData
	must(t, unix.Capget(header, &held[0]))
	aside := held
	aside[0].Effective, aside[1].Effective = 0, 0
	must(t, unix.Capset(header, &aside[0]))
	defer func() { must(t, unix.Capset(header, &held[0])) }()

	if !socketAnswers(c.options.SocketDir) {
		t.Error("the socket is out of reach")
	}
	if exists(pidFile(c)) {
		t.Error("the server's data is in reach")
	}
}
