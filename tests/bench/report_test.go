package bench

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// report gathers a run's figures, and writes them as Markdown.
type report struct {
	started  time.Time
	postgres string
	baseline *row
	results  []*row
	verdicts map[*target]verdict
}

// run is one of the ways in which a case is measured.
type run struct {
	size, revision string
	connections    int
}

type row struct {
	benchCase
	runs map[run]result
}

func newReport() *report {
	return &report{started: time.Now(), baseline: &row{runs: map[run]result{}}, verdicts: map[*target]verdict{}}
}

func (r *report) add(c benchCase, at run, measured result) {
	i := slices.IndexFunc(r.results, func(known *row) bool { return known.name == c.name })
	if i < 0 {
		i, r.results = len(r.results), append(r.results, &row{c, map[run]result{}})
	}
	r.results[i].runs[at] = measured
}

// addBaseline pools all the batches of echoes in a run.
func (r *report) addBaseline(revision string, connections int, measured result) {
	at := run{"", revision, connections}
	pooled := r.baseline.runs[at]
	pooled.waits, pooled.elapsed, pooled.cpu = append(pooled.waits, measured.waits...), pooled.elapsed+measured.elapsed, pooled.cpu+measured.cpu
	slices.Sort(pooled.waits)
	r.baseline.runs[at] = pooled
}

func (r *report) describeMachine(t testing.TB, s *stage) {
	if err := s.db.QueryRow(t.Context(), "SELECT split_part(current_setting('server_version'), ' ', 1)").Scan(&r.postgres); err != nil {
		t.Fatal(err)
	}
	if len(family(s.Instance.Process.Pid).members()) == 1 {
		t.Fatal("the benchmark finds Pendra's processes in Linux's /proc/PID/task/TID/children")
	}
}

func (row *row) label() string {
	if row.kind == page {
		return row.name
	}
	return "`" + row.subject() + "`" + strings.TrimPrefix(row.name, row.subject())
}

// cost orders the rows: a case's CPU for each call where that is least favourable.
func (row *row) cost() (worst time.Duration) {
	for _, measured := range row.runs {
		worst = max(worst, measured.cpuPerCall())
	}
	return worst
}

func (r *report) markdown() string {
	var out strings.Builder
	fmt.Fprintf(&out, "Measured on %d cores of %s, shared with the callers, with Go %s", runtime.NumCPU(),
		cmp.Or(procField("/proc/cpuinfo", "model name"), runtime.GOARCH), strings.TrimPrefix(runtime.Version(), "go"))
	if r.postgres != "" {
		fmt.Fprintf(&out, " and PostgreSQL %s", r.postgres)
	}
	fmt.Fprintf(&out, ". The run took %s.", time.Since(r.started).Round(time.Second))
	if *small {
		out.WriteString(" **It was a trial, at a hundredth of the sizes.**")
	}
	out.WriteString("\n")

	var judged [][]string
	for _, t := range targets {
		if v, ok := r.verdicts[t]; ok {
			judged = append(judged, []string{t.work, t.wanted, v.figure, v.outcome})
		}
	}
	writeTable(&out, "Targets", []string{"Work", "Target", "Measured", "Result"}, judged)

	var echoes [][]string
	for _, revision := range []string{currentRevision, earlierRevision} {
		if len(r.baseline.runs) > 0 {
			echoes = append(echoes, append([]string{revision}, r.baseline.cells("", revision)...))
		}
	}
	writeTable(&out, "Baseline", []string{"Revision", "1 connection", "16 connections"}, echoes)

	slices.SortStableFunc(r.results, func(a, b *row) int { return cmp.Compare(b.cost(), a.cost()) })
	r.writeShares(&out)
	for _, k := range []kind{tool, page, command} {
		r.writeCases(&out, k)
	}
	return out.String()
}

// writeShares shows where the CPU of the cases that have a budget goes, at 16 connections.
func (r *report) writeShares(out *strings.Builder) {
	var rows [][]string
	for _, row := range r.results {
		for _, size := range []string{"new", "large"} {
			m := row.runs[run{size, currentRevision, many}]
			if m.baseline == 0 {
				continue
			}
			cells, others := []string{row.label(), size, fmt.Sprintf("%.1f", ratio(m.cpuPerCall(), m.baseline))}, m.cpu
			perCall := func(used time.Duration) string {
				return fmt.Sprintf("%.2f", used.Seconds()*1000/float64(len(m.waits)))
			}
			for _, name := range []string{"gateway", postgres, "NATS", "queue"} {
				cells, others = append(cells, perCall(m.byProcess[name])), others-m.byProcess[name]
			}
			rows = append(rows, append(cells, perCall(others)))
		}
	}
	writeTable(out, "CPU by process", []string{"Case", "Instance", "Times the baseline", "gateway", postgres, "NATS", "queue", "The role's service"}, rows)
}

func (r *report) writeCases(out *strings.Builder, k kind) {
	heading := []string{"Case", "Large ÷ new", "New, 1", "New, 16", "Large, 1", "Large, 16"}
	if k == tool {
		heading = append(heading, earlierRevision+", new, 1", earlierRevision+", new, 16")
	}
	var rows [][]string
	for _, row := range r.results {
		if row.kind != k {
			continue
		}
		slowdown := ""
		if row.slowdown() > 0 {
			slowdown = fmt.Sprintf("%.1f", row.slowdown())
		}
		cells := slices.Concat([]string{row.label(), slowdown}, row.cells("new", currentRevision), row.cells("large", currentRevision), row.cells("new", earlierRevision))
		rows = append(rows, cells[:len(heading)])
	}
	writeTable(out, string(k), heading, rows)
}

// cells gives, for each number of connections: CPU, calls a second, p50 and p99.
func (row *row) cells(size, revision string) (cells []string) {
	for _, connections := range []int{1, many} {
		cell := ""
		if m, ok := row.runs[run{size, revision, connections}]; ok {
			cell = fmt.Sprintf("**%s** · %s/s · %s · %s", millis(m.cpuPerCall()), rounded(m.perSecond()), millis(percentile(m.waits, 50)), millis(percentile(m.waits, 99)))
		}
		cells = append(cells, cell)
	}
	return cells
}

func writeTable(out *strings.Builder, title string, heading []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintf(out, "\n### %s\n\n", title)
	for _, cells := range slices.Concat([][]string{heading, slices.Repeat([]string{"---"}, len(heading))}, rows) {
		fmt.Fprintf(out, "| %s |\n", strings.Join(cells, " | "))
	}
}

func millis(d time.Duration) string { return rounded(d.Seconds() * 1000) }

// rounded keeps two figures at least.
func rounded(x float64) string {
	decimals := 0
	for _, below := range []float64{9.95, 0.995, 0.0995} {
		if x < below {
			decimals++
		}
	}
	return strconv.FormatFloat(x, 'f', decimals, 64)
}
