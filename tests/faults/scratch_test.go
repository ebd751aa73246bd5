//go:build faults

package faults

import (
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"testing"
)

// shortTempDir is short enough for sockets.
func shortTempDir(t *testing.T) string {
	dir, err := os.MkdirTemp("/tmp", "faults")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// lastingAddresses are free, and below the ports that the kernel hands out, so they stay free while their servers are down.
func lastingAddresses(t *testing.T, count int) (addresses []string) {
	const lowest, highest = 20000, 32000
	var err error
	for port := lowest + rand.IntN(10000); port < highest && len(addresses) < count; port++ {
		var listener net.Listener
		if listener, err = net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil {
			addresses = append(addresses, listener.Addr().String())
			_ = listener.Close()
		}
	}
	if len(addresses) < count {
		t.Fatalf("no free ports: %v", err)
	}
	return addresses
}
