package bench

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pendra/pendra/internal/contract"
	"github.com/pendra/pendra/tests/instance"
	"github.com/pendra/pendra/tests/routes"
)

type kind string

const tool, page, command kind = "Tools", "Pages", "Commands"

// benchCase is a row of the tables.
type benchCase struct {
	// name is the tool, page or command, and after a comma what sets this case apart.
	name string
	// given is a tool's JSON arguments, a page's path or a command's further arguments. stage.expand fills in each $name.
	given string
	// shows is text that each answer must hold, so that an empty page is not taken for a fast one.
	shows string
	// budget is the target, if any, that holds its CPU to a multiple of the baseline's.
	budget *target
	// search gives it a search's allowance on the large instance. whole says that it gives all there is, so has none.
	search, whole bool
	// smallTeam makes the call in the team that is small on both instances.
	smallTeam bool
	limits
	// lengthy says that it copies the whole database, so the large instance has it only under -only.
	lengthy bool
	// reset makes room for a batch of calls.
	reset func(testing.TB, *stage)
	// run, for a command that does not end by itself, takes the place of running it to its end.
	run func(t testing.TB, s *stage, arguments []string) error

	kind kind
}

// subject is the tool or command.
func (c benchCase) subject() string {
	subject, _, _ := strings.Cut(c.name, ",")
	return subject
}

// allCases has the reads first, so that the new instance is still new for them.
func allCases() (all []benchCase) {
	for _, group := range []struct {
		kind  kind
		cases []benchCase
	}{{tool, readingTools}, {tool, unevenTools}, {page, pages}, {page, unevenPages}, {tool, writingTools}, {command, commands}} {
		for _, c := range group.cases {
			c.kind = group.kind
			all = append(all, c)
		}
	}
	return all
}

func (c benchCase) load(t testing.TB, s *stage, revision string) load {
	l := load{name: c.name, cpu: s.cpu, limits: c.limits}
	if strings.HasPrefix(c.name, "propose_") {
		l.lingers = 220 * time.Millisecond // queue-svc gathers proposals for 200 ms before it works out their warnings.
	}
	if c.smallTeam {
		s = s.small
	}
	if c.reset != nil {
		l.reset = func() { c.reset(t, s) }
	}
	l.call = func(n int) (err error) {
		var answer []byte
		switch c.kind {
		case tool:
			answer, err = s.callTool(c, revision, n)
		case page:
			answer, err = s.getPage(c, n)
		case command:
			answer, err = s.runCommand(t, c, n)
		}
		if err == nil && !bytes.Contains(answer, []byte(c.shows)) {
			err = fmt.Errorf("the answer lacks %q: %.2000s", c.shows, answer)
		}
		return err
	}
	return l
}

// helpLine is a command's line in `pendra --help`.
var helpLine = regexp.MustCompile(`(?m)^  ([a-z][a-z-]*(?: [a-z-]+)*)  `)

// wantEveryCase fails for a tool, a GET route or a command that nothing measures.
func wantEveryCase(t testing.TB) {
	var paths []string
	measured := map[kind][]string{}
	for _, c := range allCases() {
		if measured[c.kind] = append(measured[c.kind], c.subject()); c.kind == page {
			paths = append(paths, c.given)
		}
	}
	for _, listed := range contract.Tools() {
		if !slices.Contains(measured[tool], listed.Name) {
			t.Errorf("the tool %s has no case in tests/bench/tools_test.go", listed.Name)
		}
	}
	for _, route := range routes.Missed(t, paths) {
		t.Errorf("%s has no case in tests/bench/pages_test.go", route)
	}
	help, err := instance.Command(t, nil, "--help").Output()
	listed := helpLine.FindAllStringSubmatch(string(help), -1)
	if err != nil || len(listed) == 0 {
		t.Fatalf("pendra --help lists no command (%v):\n%s", err, help)
	}
	for _, line := range listed {
		if !slices.Contains(measured[command], line[1]) {
			t.Errorf("pendra %s has no case in tests/bench/commands_test.go", line[1])
		}
	}
}

// The benchmark is not run in CI, so this keeps its cases whole and working. It times nothing.
func TestEverythingHasACaseThatWorks(t *testing.T) {
	wantEveryCase(t)
	fresh, _ := sizes()
	s := newStage(t, fresh)
	for _, c := range allCases() {
		l := c.load(t, s, currentRevision)
		l.makeRoom()
		if err := l.call(0); err != nil {
			t.Errorf("%s: %v", c.name, err)
		}
	}
}
