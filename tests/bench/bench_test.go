// Package bench is `make bench`. It times the real processes beside a baseline, on a new instance
// and on a large one, and writes the tables of docs/performance.md.
package bench

import (
	"flag"
	"net/http"
	"os"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/pendra/pendra/tests/instance"
)

var (
	only       = flag.String("only", "", "measure only the scenarios, and the cases as new/NAME or large/NAME, that this `regexp` matches")
	small      = flag.Bool("small", false, "try the run out at a hundredth of its sizes")
	window     = flag.Duration("window", 200*time.Millisecond, "how long each case is called for, at each number of connections")
	reportFile = flag.String("report", "", "write the tables to this `file`, instead of standard output")
)

type args = instance.Args

func TestMain(m *testing.M) {
	http.DefaultTransport.(*http.Transport).MaxIdleConnsPerHost = many
	instance.Main(m)
}

// size is how much an instance is filled with.
type size struct {
	name  string
	scale float64
}

func sizes() (fresh, large size) {
	return size{"new", 0}, size{"large", float64(scaled(100)) / 100}
}

// scaled gives a full run's number of something, or a trial's.
func scaled(full int) int {
	if *small {
		return max(1, full/100)
	}
	return full
}

// scenarios each start what they need, and judge rows of the table of targets.
var scenarios = []struct {
	name string
	run  func(*testing.B, *report)
}{
	{"memory", measureMemory},
	{"scanning", measureScanning},
	{"approval", measureApproval},
	{"burst", measureBurst},
}

func chosen(name string) bool { return regexp.MustCompile(*only).MatchString(name) }

// Benchmark is the whole run, so it takes -benchtime 1x.
func Benchmark(b *testing.B) {
	if _, err := regexp.Compile(*only); err != nil {
		b.Fatalf("-only: %v", err)
	}
	if wantEveryCase(b); b.Failed() {
		return
	}
	r := newReport()
	fresh, large := sizes()
	for _, at := range []size{fresh, large} {
		wanted := slices.DeleteFunc(allCases(), func(c benchCase) bool {
			return !chosen(at.name+"/"+c.name) || c.lengthy && at == large && *only == ""
		})
		if len(wanted) > 0 {
			b.Run(at.name, func(b *testing.B) { measureCases(b, r, at, wanted) })
		}
	}
	for _, scenario := range scenarios {
		if chosen(scenario.name) {
			b.Run(scenario.name, func(b *testing.B) { scenario.run(b, r) })
		}
	}
	r.judgeCases()
	if len(r.verdicts) == 0 && len(r.results) == 0 {
		b.Fatalf("no case or scenario matches %q", *only)
	}
	for _, t := range targets {
		if _, judged := r.verdicts[t]; !judged && *only == "" {
			b.Errorf("nothing measured the target %q", t.work)
		}
	}
	if *reportFile == "" {
		_, _ = os.Stdout.WriteString(r.markdown())
	} else if err := os.WriteFile(*reportFile, []byte(r.markdown()), 0o644); err != nil {
		b.Fatal(err)
	}
}

func measureCases(b *testing.B, r *report, at size, cases []benchCase) {
	s, echo := newStage(b, at), startBaseline(b)
	r.describeMachine(b, s)
	r.judgeToolLists(b, s)
	r.judgeQueuePage(b, s, at)
	for _, c := range cases {
		revisions := []string{currentRevision}
		if c.kind == tool && at.name == "new" {
			revisions = append(revisions, earlierRevision)
		}
		for _, revision := range revisions {
			l := c.load(b, s, revision)
			if c.budget != nil && revision == currentRevision {
				l.warmUp(b, 500, 2**window)
			} else {
				l.warmUp(b, 100, *window/2)
			}
			for _, connections := range l.connections() {
				length := *window
				var base result
				// A ratio's two sides are measured one after the other, since a machine's speed drifts.
				if c.budget != nil && revision == currentRevision {
					length *= 2
					base = echo.load(revision).measure(b, connections, *window)
					r.addBaseline(revision, connections, base)
				}
				way := run{at.name, revision, connections}
				waitForProfiles := s.startProfiles(b, c.name, way, length)
				measured := l.measure(b, connections, length)
				waitForProfiles()
				measured.baseline = base.cpuPerCall()
				r.add(c, way, measured)
			}
		}
	}
	for _, revision := range []string{currentRevision, earlierRevision} {
		for _, connections := range []int{1, many} {
			r.addBaseline(revision, connections, echo.load(revision).measure(b, connections, 2**window))
		}
	}
}
