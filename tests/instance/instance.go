// Package instance runs the real pendra binary for tests, and uses it as people and agents do.
package instance

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	product "github.com/pendra/pendra/internal/instance"
	"github.com/pendra/pendra/internal/reach"
)

// Open is the environment of an instance that may reach the tests' own servers and has no limits.
var Open = []string{"PENDRA_ALLOW_HOSTS=127.0.0.0/8,localhost", "PENDRA_RATE_LIMIT=0", "PENDRA_MAX_PENDING=0"}

var (
	scratch string
	shared  *Instance
)

// Main is the TestMain of a package that uses this one.
func Main(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "pendra-test"); err != nil {
		panic(err)
	}
	code := m.Run()
	if shared != nil {
		// A service that crashed and came back could otherwise pass unseen.
		crashed := strings.Contains(shared.Output(), "restarting a process")
		if err := shared.Stop(); err != nil || crashed || code != 0 {
			fmt.Printf("the shared instance (%v):\n%s\n", err, shared.Output())
			code = 1
		}
	}
	_ = os.RemoveAll(scratch)
	os.Exit(code)
}

var build = sync.OnceValues(func() (string, error) {
	if built := os.Getenv("PENDRA_TEST_BINARY"); built != "" {
		return built, nil
	}
	if scratch == "" {
		return "", errors.New("TestMain must call instance.Main")
	}
	binary := filepath.Join(scratch, "pendra")
	if output, err := exec.Command("go", "build", "-o", binary, "github.com/pendra/pendra/cmd/pendra").CombinedOutput(); err != nil {
		return "", fmt.Errorf("build pendra: %w\n%s", err, output)
	}
	return binary, nil
})

// Command runs the binary with none of the developer's own settings.
func Command(t testing.TB, env []string, args ...string) *exec.Cmd {
	t.Helper()
	binary, err := build()
	if err != nil {
		t.Fatal(err)
	}
	command := exec.Command(binary, args...)
	command.Env = append(slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "PENDRA_") && !strings.HasPrefix(variable, "PENDRA_POSTGRES_BIN=")
	}), env...)
	dieWithTests(command)
	return command
}

// Instance is a running `pendra up`.
type Instance struct {
	product.Folder
	product.Addresses
	// OwnerLink is the first team's one-time link; empty if none was printed.
	OwnerLink string
	Process   *os.Process

	output output
	exited chan error
}

var sharing sync.Mutex

// Shared gives the package's one Open instance. Tests keep apart by each having a team.
func Shared(t testing.TB) *Instance {
	t.Helper()
	sharing.Lock()
	defer sharing.Unlock()
	if shared == nil {
		data := filepath.Join(scratch, "data")
		shared = Watch(t, upCommand(t, data, Open), data)
	}
	return shared
}

// Start gives a test an instance of its own, with default settings but for env.
func Start(t testing.TB, env ...string) *Instance {
	t.Helper()
	return StartIn(t, filepath.Join(t.TempDir(), "data"), env...)
}

// StartIn is Start in a folder that may have been used before.
func StartIn(t testing.TB, data string, env ...string) *Instance {
	t.Helper()
	return StartCommand(t, upCommand(t, data, env), data)
}

// StartCommand is StartIn for any command that becomes `pendra up` on that folder.
func StartCommand(t testing.TB, command *exec.Cmd, data string) *Instance {
	t.Helper()
	i := Watch(t, command, data)
	t.Cleanup(func() {
		if err := i.Stop(); err != nil || t.Failed() {
			t.Errorf("pendra up (%v):\n%s", err, i.Output())
		}
	})
	return i
}

var linkPattern = regexp.MustCompile(`https?://\S+/setup/\S+`)

func upCommand(t testing.TB, data string, env []string) *exec.Cmd {
	t.Helper()
	return Command(t, append([]string{"PENDRA_MCP=127.0.0.1:0", "PENDRA_PANEL=127.0.0.1:0"}, env...), "up", "--data", data)
}

// Watch starts a command and waits until its instance is ready. The caller stops it.
func Watch(t testing.TB, command *exec.Cmd, data string) *Instance {
	t.Helper()
	i := &Instance{Folder: product.Folder(data), exited: make(chan error, 1)}
	command.Stdout, command.Stderr = &i.output, &i.output
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	i.Process = command.Process
	go func() {
		i.exited <- command.Wait()
		close(i.exited)
	}()
	// A first start may have to download PostgreSQL.
	WaitUpTo(t, 5*time.Minute, "the instance to be ready", func() bool {
		select {
		case err := <-i.exited:
			t.Fatalf("pendra up ended (%v):\n%s", err, i.Output())
		default:
		}
		if !strings.Contains(i.Output(), "Pendra is running") {
			return false
		}
		var err error
		i.Addresses, err = i.Folder.Addresses()
		return err == nil && i.Ready()
	})
	i.OwnerLink = linkPattern.FindString(i.Output())
	return i
}

// Ready says whether /readyz is 200 on both addresses.
func (i *Instance) Ready() bool {
	for _, origin := range []string{strings.TrimSuffix(i.MCP, "/mcp"), i.Panel} {
		response, err := http.Get(origin + "/readyz")
		if err != nil {
			return false
		}
		if _ = response.Body.Close(); response.StatusCode != http.StatusOK {
			return false
		}
	}
	return true
}

// Stop asks the instance to stop, and reports how it ended. It may be called again.
func (i *Instance) Stop() error {
	_ = i.Process.Signal(syscall.SIGTERM)
	return i.Wait()
}

// Wait reports how the instance ended, once its children have let go of its output too.
func (i *Instance) Wait() error { return <-i.exited }

// Kill ends `pendra up` with SIGKILL, and returns once its children have let go of its output.
func (i *Instance) Kill() {
	_ = i.Process.Kill()
	<-i.exited
}

// Output is all that the instance has printed.
func (i *Instance) Output() string {
	i.output.Lock()
	defer i.output.Unlock()
	return i.output.text.String()
}

type output struct {
	sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.Lock()
	defer o.Unlock()
	return o.text.Write(p)
}

// TryRun runs an admin command, and gives all that it printed.
func (i *Instance) TryRun(t testing.TB, args ...string) (string, error) {
	t.Helper()
	printed, err := Command(t, nil, append(args, "--data", string(i.Folder))...).CombinedOutput()
	return string(printed), err
}

// Run runs an admin command that must work, and gives its standard output.
func (i *Instance) Run(t testing.TB, args ...string) string {
	t.Helper()
	var complaints bytes.Buffer
	command := Command(t, nil, append(args, "--data", string(i.Folder))...)
	command.Stderr = &complaints
	printed, err := command.Output()
	if err != nil {
		t.Fatalf("pendra %q: %v\n%s", args, err, &complaints)
	}
	return string(printed)
}

// DB connects as the private cluster's superuser, to see what no interface shows or to move time.
func (i *Instance) DB(t testing.TB) *pgxpool.Pool {
	t.Helper()
	all, err := i.Secrets().Ensure()
	if err != nil {
		t.Fatal(err)
	}
	gateway, err := i.Secrets().Load(reach.Gateway)
	if err != nil {
		t.Fatal(err)
	}
	address, err := url.Parse(gateway.DatabaseURL)
	if err != nil {
		t.Fatal(err)
	}
	address.User = url.UserPassword("pendra", all.ClusterPassword)
	pool, err := pgxpool.New(context.Background(), address.String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(pool.Close)
	return pool
}

// WaitFor polls until done says so. The limit only ends a test that has already failed.
func WaitFor(t testing.TB, what string, done func() bool) {
	t.Helper()
	WaitUpTo(t, time.Minute, what, done)
}

// WaitUpTo is WaitFor with another limit.
func WaitUpTo(t testing.TB, limit time.Duration, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(limit); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
