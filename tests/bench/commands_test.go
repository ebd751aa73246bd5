package bench

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	product "github.com/pendra/pendra/internal/instance"
	"github.com/pendra/pendra/tests/instance"
)

const newSite = "-C $folder --state $folder --listen 127.0.0.1:0"

var once = limits{most: 1, alone: true}

var commands = []benchCase{
	{name: "account list", given: "--team main", shows: "busy"},
	{name: "key list", given: "--team main"},
	{name: "source list", given: "--team main", shows: "/feeds/"},
	{name: "team list", shows: "main", whole: true},
	{name: "health", given: "writer"},
	{name: "version"},
	{name: "idle, only its start", given: "--help"},
	{name: "profile, of the heap", given: "writer $folder/heap.pprof --heap"},
	{name: "doctor", alone: true},
	{name: "workspace init", given: "$folder --team main", shows: "Files created"},
	{name: "site init", given: newSite + " --address https://example.com --content posts --path /{key}/", shows: "Secret"},
	{name: "site serve", given: "-C $site --state $siteState --listen 127.0.0.1:0", alone: true, run: untilItPrints},
	{name: "metrics, until it listens", given: "--listen 127.0.0.1:0", alone: true, run: untilItPrints},
	{name: "key create", given: "--name k$unique --team main"},
	{name: "key revoke", given: "$spare --team main", most: many, reset: addKeys},
	{name: "source add", given: "https://example.com/$unique --team main", shows: "Approved"},
	{name: "source import, 20 feeds", given: "$opml --team main", shows: "added: 20"},
	{name: "account add", given: "--platform x --name a$unique --dry-run --team main"},
	{name: "team link", given: "--team main", alone: true},
	{name: "team create", given: "t$unique"},
	{name: "team delete, an empty one", given: "$spare --yes", shows: "Deleted", limits: once, reset: func(t testing.TB, s *stage) {
		s.spare = []string{s.Instance.NewTeam(t).Name}
	}},
	{name: "demo", given: "--team main", alone: true},
	{name: "init, again", given: "--database-url $database", alone: true},
	{name: "serve, until ready", given: "analyst", alone: true, run: untilHealthy},
	{name: "backup", given: "$folder/backup", shows: "is written", limits: once, lengthy: true},
	{name: "restore", given: "$spare --data $folder", shows: "is restored", limits: once, lengthy: true, reset: backingUp()},
	{name: "resume", shows: "publishes again", limits: once, lengthy: true, reset: backingUp("--move")},
	{name: "rotate-keys", shows: "are new", limits: once, reset: stop},
	{name: "up, a restart", limits: once, reset: stop, run: startAgain},
}

func (s *stage) runCommand(t testing.TB, c benchCase, n int) ([]byte, error) {
	arguments := strings.Fields(c.subject())
	for given := range strings.FieldsSeq(c.given) {
		arguments = append(arguments, s.expand(given, n))
	}
	if c.run != nil {
		return nil, c.run(t, s, arguments)
	}
	running := s.command(t, arguments)
	printed, err := running.CombinedOutput()
	if s.count(running); err != nil {
		err = fmt.Errorf("%w: %s", err, printed)
	}
	return printed, err
}

// command acts on the stage's instance, unless it has a --data of its own.
func (s *stage) command(t testing.TB, arguments []string) *exec.Cmd {
	return instance.Command(t, []string{"PENDRA_DATA=" + string(s.Instance.Folder)}, arguments...)
}

// count adds an ended command's own CPU time to the instance's.
func (s *stage) count(ended *exec.Cmd) {
	if state := ended.ProcessState; state != nil {
		s.commandCPU.Add(int64(state.UserTime() + state.SystemTime()))
	}
}

// runUntil ends a command as soon as it is ready.
func (s *stage) runUntil(running *exec.Cmd, ready func() error) error {
	if err := running.Start(); err != nil {
		return err
	}
	defer s.count(running)
	return errors.Join(ready(), running.Process.Signal(syscall.SIGTERM), running.Wait())
}

func untilItPrints(t testing.TB, s *stage, arguments []string) error {
	running := s.command(t, arguments)
	output, _ := running.StdoutPipe() // It fails only for a command that has started.
	running.Stderr = running.Stdout
	return s.runUntil(running, func() error {
		_, err := bufio.NewReader(output).ReadString('\n')
		return err
	})
}

// untilHealthy runs a second replica of a service, with sockets of its own.
func untilHealthy(t testing.TB, s *stage, arguments []string) error {
	folder := s.newFolder()
	if err := os.Symlink(string(s.Instance.Secrets()), filepath.Join(folder, "secrets")); err != nil {
		return err
	}
	return s.runUntil(instance.Command(t, nil, append(arguments, "--data", folder, "--nats-url", s.Instance.NATS)...), func() error {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		health := product.Health{Name: arguments[1]}
		for health.Run(ctx, product.Folder(folder)) != nil && ctx.Err() == nil {
			time.Sleep(2 * time.Millisecond)
		}
		return ctx.Err()
	})
}

func stop(t testing.TB, s *stage) {
	s.db.Close()
	if err := s.Instance.Stop(); err != nil {
		t.Fatal(err)
	}
}

func startAgain(t testing.TB, s *stage, _ []string) error {
	s.Instance = instance.StartIn(t, string(s.Instance.Folder), s.env...)
	s.db = s.Instance.DB(t)
	return nil
}

// backingUp makes a backup, as $spare.
func backingUp(flags ...string) func(testing.TB, *stage) {
	return func(t testing.TB, s *stage) {
		s.spare = []string{filepath.Join(s.newFolder(), "backup")}
		s.Instance.Run(t, append([]string{"backup", s.spare[0]}, flags...)...)
	}
}

// addKeys gives each call a key of its own, as $spare.
func addKeys(t testing.TB, s *stage) {
	s.spare = nil
	for range many {
		name := s.expand("k$unique", 0)
		if answer := s.owner.Post(t, "/keys/custom", url.Values{"name": {name}, "role": {"Curator"}}); answer.Status != http.StatusOK {
			t.Fatalf("making a key gave %d:\n%s", answer.Status, answer.Body)
		}
		s.spare = append(s.spare, name)
	}
}
