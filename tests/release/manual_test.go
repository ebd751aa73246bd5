//go:build release

package release

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/pendra/pendra/tests/instance"
)

var (
	// notRun says why a command of the manual is not run here.
	notRun = map[string]string{
		"make test":                   ".ci/run runs it as a step of its own",
		"docker compose up -d --wait": "make test-compose runs it, on an engine of its own",
		"docker compose logs queue":   "make test-compose runs it, on an engine of its own",
	}
	// keepRunning are left in a terminal of their own, until the next of them.
	keepRunning = []string{"make run", "make demo", "pendra up"}

	commandLines = regexp.MustCompile(`(?m)^    ((?:.*\\\n)*.+)$`)
	comment      = regexp.MustCompile(`\s+# .*`)
	exportLine   = regexp.MustCompile(`(?m)^\s*export \w+=\S+$`)
	approvalURL  = regexp.MustCompile(`/proposals/([0-9a-f-]{36})`)
)

// The pages take turns at the default ports.
func TestEachCommandOfTheManual(t *testing.T) {
	t.Parallel()
	t.Run("README.md", func(t *testing.T) {
		c := newComputer(t)
		follow(t, c, c.clone(t), "README.md")
	})
	t.Run("getting-started.md", func(t *testing.T) {
		c := newComputer(t)
		checkout := c.clone(t)
		c.run(t, checkout, "sh", "-c", "make release "+thisPlatform+" && mv dist/* .") // As if downloaded.
		i, printed := follow(t, c, checkout, "docs/getting-started.md")
		proposed := approvalURL.FindStringSubmatch(printed["curl"])
		if proposed == nil {
			t.Fatalf("curl opened no proposal: %s", printed["curl"])
		}
		approveAndRead(t, i, proposed[1], i.FirstTeam().AccountID(t, "feed"), "Hello from Pendra")
	})
}

// follow types a page's commands in order, and pastes each export line that one prints.
// It gives the instance that is left running, and what each program last printed.
func follow(t *testing.T, c computer, checkout, page string) (running *instance.Instance, printed map[string]string) {
	t.Helper()
	text, err := os.ReadFile(checkout + "/" + page)
	must(t, err)
	shell := func(script string) *exec.Cmd {
		command := c.command(checkout, "bash", "-c", "set -euo pipefail; touch ~/.shell; source ~/.shell\n"+script)
		command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		return command
	}
	stop, printed := func() {}, map[string]string{}
	for _, match := range commandLines.FindAllStringSubmatch(string(text), -1) {
		switch line := comment.ReplaceAllString(match[1], ""); {
		case notRun[line] != "":
			t.Logf("not run: %s (%s)", line, notRun[line])
		case slices.Contains(keepRunning, line):
			stop()
			running, stop = keep(t, shell(match[1]), c.home+"/.local/share/pendra")
		default:
			program := strings.Fields(line)[0]
			printed[program] = output(t, shell(match[1]+"\n{ export -p; printf 'cd %q\\n' \"$PWD\"; } >~/.shell"))
			for _, export := range exportLine.FindAllString(printed[program], -1) {
				output(t, shell("echo '"+export+"' >>~/.shell"))
			}
		}
	}
	if running == nil {
		t.Fatalf("no command of %s starts Pendra", page)
	}
	return running, printed
}

// keep starts an instance, and gives the Ctrl-C that ends it.
func keep(t *testing.T, command *exec.Cmd, data string) (*instance.Instance, func()) {
	t.Helper()
	i := instance.Watch(t, command, data)
	interrupt := func() {
		_ = syscall.Kill(-i.Process.Pid, syscall.SIGINT) // It may have been pressed already.
		_ = i.Wait()                                     // make reports the signal as a failure.
	}
	t.Cleanup(interrupt)
	return i, interrupt
}
