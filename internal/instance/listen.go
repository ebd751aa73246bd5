package instance

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/pendra/pendra/internal/reach"
)

// listeners are a service's own: doctor's socket, and a gRPC socket, a web port or both.
type listeners struct{ probe, rpc, http net.Listener }

func hasRPC(name reach.Name) bool  { return name != reach.Gateway }
func hasHTTP(name reach.Name) bool { return name == reach.Gateway || name == reach.Queue }

// listen opens a service's listeners, and puts the address that a port of 0 got into options.
func listen(name reach.Name, socketDir string, options *Options) (l listeners, err error) {
	switch name {
	case reach.Gateway:
		l.http, err = listenTCP("--mcp", &options.MCP)
	case reach.Queue:
		l.http, err = listenTCP("--panel", &options.Panel)
	}
	if err == nil {
		l.probe, err = listenUnix(name.ProbeSocket(socketDir))
	}
	if err == nil && hasRPC(name) {
		l.rpc, err = listenUnix(name.Socket(socketDir))
	}
	return l, err
}

func listenTCP(flag string, address *string) (net.Listener, error) {
	*address = strings.TrimSpace(*address)
	if _, err := strconv.Atoi(*address); err == nil {
		*address = "127.0.0.1:" + *address
	}
	host, _, err := net.SplitHostPort(*address)
	if err != nil {
		return nil, fmt.Errorf("%s takes HOST:PORT, such as 127.0.0.1:8080, not %q", flag, *address)
	}
	// Go listens with Multipath TCP by default, and such a socket could be turned round to get past Landlock.
	var plain net.ListenConfig
	plain.SetMultipathTCP(false)
	// The services of an instance that was killed a moment ago may still hold the port.
	for patience := time.Now().Add(2 * time.Second); ; time.Sleep(50 * time.Millisecond) {
		listener, err := plain.Listen(context.Background(), "tcp", *address)
		switch {
		case err == nil:
			*address = net.JoinHostPort(host, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
			return listener, nil
		case !errors.Is(err, syscall.EADDRINUSE):
			return nil, fmt.Errorf("%s: %w", flag, err)
		case time.Now().After(patience):
			return nil, fmt.Errorf("the port of %s is already in use; stop what listens there, or choose another with %s", *address, flag)
		}
	}
}

func listenUnix(path string) (net.Listener, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	_ = os.Remove(path) // Left by a process that was killed.
	return net.Listen("unix", path)
}

func (l listeners) present() []net.Listener {
	var present []net.Listener
	for _, listener := range []net.Listener{l.probe, l.rpc, l.http} {
		if listener != nil {
			present = append(present, listener)
		}
	}
	return present
}

// files gives the listeners for a child to inherit. Since the parent keeps them
// open, calls wait while a service restarts, and its port cannot be taken.
func (l listeners) files() ([]*os.File, error) {
	var files []*os.File
	for _, listener := range l.present() {
		file, err := listener.(interface{ File() (*os.File, error) }).File()
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// close gives up the parent's hold on the listeners and on their files, so that a call is refused and does not wait.
func (l listeners) close(files []*os.File) {
	for i, listener := range l.present() {
		_, _ = listener.Close(), files[i].Close()
	}
}

// inherit is the child's side of files.
func inherit(name reach.Name) (l listeners, err error) {
	next := uintptr(3)
	take := func() (net.Listener, error) {
		file := os.NewFile(next, "listener")
		defer file.Close()
		next++
		return net.FileListener(file)
	}
	l.probe, err = take()
	if err == nil && hasRPC(name) {
		l.rpc, err = take()
	}
	if err == nil && hasHTTP(name) {
		l.http, err = take()
	}
	return l, err
}
