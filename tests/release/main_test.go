//go:build release

// Package release tests Pendra as a newcomer gets it: from an archive or a clone of the last commit, by the manual.
//
// `make test-release` runs it as root in network and process namespaces of its own, so the default ports are free
// and nothing outside is in reach.
package release

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/pendra/pendra/tests/instance"
)

const thisPlatform = "PLATFORMS=" + runtime.GOOS + "/" + runtime.GOARCH

func TestMain(m *testing.M) {
	if interfaces, err := net.Interfaces(); err != nil || os.Getpid() != 1 || slices.ContainsFunc(interfaces, isUp) {
		fmt.Println("these tests need namespaces of their own: run make test-release as root")
		os.Exit(1)
	}
	if printed, err := exec.Command("ip", "link", "set", "lo", "up").CombinedOutput(); err != nil {
		fmt.Printf("%v: %s\n", err, printed)
		os.Exit(1)
	}
	os.Exit(m.Run())
}

func isUp(i net.Interface) bool { return i.Flags&net.FlagUp != 0 }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func output(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	printed, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, printed)
	}
	return strings.TrimSpace(string(printed))
}

// computer is a person's, with Go, its caches and nothing else of the developer's.
type computer struct {
	home string
	env  []string
}

func newComputer(t *testing.T) computer {
	t.Helper()
	// Unlike t.TempDir, it can be opened to another user.
	home, err := os.MkdirTemp("", "pendra-home")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(home)) })
	must(t, os.Chmod(home, 0o755))
	caches := strings.Split(output(t, exec.Command("go", "env", "GOCACHE", "GOMODCACHE")), "\n")
	return computer{home, []string{
		"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GOCACHE=" + caches[0], "GOMODCACHE=" + caches[1],
		// With -trimpath, what is compiled for the release serves every clone.
		"GOFLAGS=-trimpath", "GOPROXY=off", "GOTOOLCHAIN=local",
	}}
}

func (c computer) command(dir, program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir, command.Env = dir, c.env
	return command
}

func (c computer) run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	return output(t, c.command(dir, program, args...))
}

func (c computer) clone(t *testing.T) (checkout string) {
	t.Helper()
	repository, err := filepath.Abs("../..")
	must(t, err)
	c.run(t, c.home, "git", "-c", "safe.directory=*", "clone", "--quiet", "file://"+repository, "checkout")
	return filepath.Join(c.home, "checkout")
}

// approveAndRead signs in as the owner, approves a proposal for the starter account, and waits for it on the public feed.
func approveAndRead(t *testing.T, i *instance.Instance, proposalID, accountID, text string) {
	t.Helper()
	onFeed := func() bool {
		page := i.Visitor().Get(t, "/feed/"+accountID+"/atom.xml")
		if page.Status != http.StatusOK {
			t.Fatalf("the feed gave %d: %s", page.Status, page.Body)
		}
		return strings.Contains(page.Body, text)
	}
	if onFeed() {
		t.Fatal("the post is out before its approval")
	}
	i.FirstTeam().Owner(t).Decide(t, proposalID, "approve", nil)
	instance.WaitFor(t, "the post to be on the feed", onFeed)
}
