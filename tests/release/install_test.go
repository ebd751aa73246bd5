//go:build release

package release

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/pendra/pendra/internal/version"
	"github.com/pendra/pendra/tests/instance"
)

const nobody = 65534

func TestAnArchive(t *testing.T) {
	t.Parallel()
	c := newComputer(t)
	checkout := c.clone(t)
	c.run(t, checkout, "make", "release", thisPlatform)
	name := "pendra-" + versionOf(t, c, checkout) + "-" + runtime.GOOS + "-" + runtime.GOARCH
	c.run(t, checkout+"/dist", "sha256sum", "--check", "SHA256SUMS")
	c.run(t, c.home, "tar", "-xzf", checkout+"/dist/"+name+".tar.gz")
	unpacked, sums := filepath.Join(c.home, name), c.run(t, checkout, "cat", "dist/SHA256SUMS")
	wantVersion(t, c, unpacked+"/pendra", versionOf(t, c, checkout))
	must(t, os.RemoveAll(checkout))

	t.Run("has its papers", func(t *testing.T) {
		c.run(t, unpacked, "cmp", "LICENSE", "/usr/share/common-licenses/Apache-2.0")
		c.run(t, unpacked, "ls", "README.md", "CHANGELOG.md", "docs/getting-started.md")
		notices := c.run(t, unpacked, "cat", "NOTICES.txt")
		linked := regexp.MustCompile(`(?m)^\tdep\t(\S+)\t(\S+)`).FindAllStringSubmatch(c.run(t, unpacked, "go", "version", "-m", "pendra"), -1)
		if len(linked) == 0 || !strings.Contains(notices, "\ngo/LICENSE\n") {
			t.Error("the binary names no module, or Go's own licence is missing")
		}
		for _, module := range linked {
			if !strings.Contains(notices, "\n"+module[1]+"@"+module[2]+"/") {
				t.Errorf("NOTICES.txt leaves out %s", module[1])
			}
		}
	})
	t.Run("has a sound unit", func(t *testing.T) {
		unit, err := os.ReadFile(unpacked + "/deploy/pendra.service")
		must(t, err)
		installed := filepath.Join(t.TempDir(), "pendra.service")
		must(t, os.WriteFile(installed, []byte(strings.ReplaceAll(string(unit), "/usr/local/bin", unpacked)), 0o644))
		// A setting that systemd cannot read is only a warning.
		if complaints := c.run(t, c.home, "systemd-analyze", "verify", "--recursive-errors=no", installed); strings.Contains(complaints, "pendra.service") {
			t.Error(complaints)
		}
	})
	t.Run("is the same from another clone", func(t *testing.T) {
		t.Parallel()
		other := newComputer(t)
		other.env = append(other.env, "TZ=Asia/Tokyo", "GOFLAGS=-trimpath -buildvcs=false")
		checkout := other.clone(t)
		other.run(t, checkout, "sh", "-c", "chmod -R go= . && make release "+thisPlatform)
		if again := other.run(t, checkout, "cat", "dist/SHA256SUMS"); again != sums {
			t.Errorf("the checksums differ:\n%s\n%s", sums, again)
		}
	})
	doTheMainJob(t, unpacked+"/pendra")
}

func TestAnInstallFromGit(t *testing.T) {
	t.Parallel()
	c := newComputer(t)
	checkout := c.clone(t)
	c.run(t, checkout, "make", "install")
	wantVersion(t, c, c.home+"/go/bin/pendra", versionOf(t, c, checkout))
	must(t, os.RemoveAll(checkout))
	doTheMainJob(t, c.home+"/go/bin/pendra")
}

func TestASourceArchiveKnowsItsCommit(t *testing.T) {
	t.Parallel()
	c := newComputer(t)
	checkout := c.clone(t)
	c.run(t, checkout, "sh", "-c", "git archive --prefix=source/ HEAD | tar -x -C ..")
	c.run(t, c.home+"/source", "make", "build")
	wantVersion(t, c, c.home+"/source/bin/pendra", versionOf(t, c, checkout))
}

func versionOf(t *testing.T, c computer, checkout string) string {
	t.Helper()
	if c.run(t, checkout, "git", "tag", "--points-at", "HEAD", "v"+version.Number) != "" {
		return version.Number
	}
	return version.Number + "+" + c.run(t, checkout, "git", "rev-parse", "HEAD")[:12]
}

func wantVersion(t *testing.T, c computer, binary, want string) {
	t.Helper()
	c.env = []string{} // It needs no home folder.
	for _, asked := range []string{"version", "--version"} {
		if said := c.run(t, "/", binary, asked); !strings.HasPrefix(said, "pendra "+want+" ") {
			t.Errorf("pendra %s says %q; want %s", asked, said, want)
		}
	}
}

// doTheMainJob leaves all but the ports at their defaults, in an empty home folder.
func doTheMainJob(t *testing.T, binary string) {
	for who, id := range map[string]uint32{"root": 0, "an ordinary user": nobody} {
		t.Run("does the main job as "+who, func(t *testing.T) {
			t.Parallel()
			c := newComputer(t)
			must(t, os.Chown(c.home, int(id), int(id)))
			c.env = []string{"HOME=" + c.home, "PATH=/usr/bin:/bin"}
			pendra := func(args ...string) *exec.Cmd {
				command := c.command(c.home, binary, args...)
				command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: id, Gid: id}}
				return command
			}
			i := instance.StartCommand(t, pendra("up", "--mcp", "127.0.0.1:0", "--panel", "127.0.0.1:0"), c.home+"/.local/share/pendra")
			var created struct{ Key string }
			must(t, json.Unmarshal([]byte(output(t, pendra("key", "create", "--name", "laptop", "--json"))), &created))
			writer := i.Connect(t, map[string]string{"Authorization": "Bearer " + created.Key, "X-Pendra-Agent": "Writer"})
			proposed := writer.Call(t, "propose_post", instance.Args{"text": "Hello from " + who})
			approveAndRead(t, i, proposed.Text("proposalId"), i.FirstTeam().AccountID(t, "feed"), "Hello from "+who)
		})
	}
}
