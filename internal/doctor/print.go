package doctor

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/pendra/pendra/internal/reach"
)

// Unavailable tells an operator what this system cannot enforce, and what to do about it.
func Unavailable(missing []string) string {
	return "Unavailable on this system, which is not a fault of the set-up:\n  - " + strings.Join(missing, "\n  - ") +
		"\nA service that was taken over could get further here than Pendra promises. `docker compose up` has every wall."
}

// Print writes the report for a person.
func (r Report) Print(out io.Writer) error {
	var text strings.Builder
	text.WriteString("Each service tried each thing. A cell says whether it got there / whether it may.\n")
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	var last Cell
	for _, row := range r.rows() {
		if row[0].Wall != last.Wall {
			fmt.Fprintf(table, "%s\n%s", strings.Repeat("\t", len(reach.Table)), strings.ToUpper(string(row[0].Wall)))
			for _, s := range reach.Table {
				fmt.Fprintf(table, "\t%s", s.Name)
			}
			fmt.Fprintln(table)
		}
		last = row[0]
		fmt.Fprint(table, last.Target)
		for _, s := range reach.Table {
			if i := slices.IndexFunc(row, func(c Cell) bool { return c.Service == s.Name }); i >= 0 {
				fmt.Fprintf(table, "\t%s", row[i].short())
			} else {
				fmt.Fprint(table, "\t-")
			}
		}
		fmt.Fprintln(table)
	}
	_ = table.Flush() // A strings.Builder does not fail.

	text.WriteString("\n")
	if len(r.Unavailable) > 0 {
		text.WriteString(Unavailable(r.Unavailable) + "\n\n")
	}
	for _, line := range slices.Concat(r.Notes, r.Problems, r.faults()) {
		text.WriteString(line + "\n")
	}
	switch {
	case r.Healthy && len(r.Unavailable) > 0:
		text.WriteString("The set-up is sound, and every wall that this system offers holds.\n")
	case r.Healthy:
		fmt.Fprintf(&text, "The set-up is sound, and the walls held in all %d checks.\n", len(r.Cells))
	}
	_, err := io.WriteString(out, text.String())
	return err
}

// rows groups the cells by target, wall by wall.
func (r Report) rows() (rows [][]Cell) {
	for _, wall := range []Wall{Network, Broker, Database, Secrets} {
		at := map[string]int{}
		for _, cell := range r.Cells {
			if cell.Wall != wall {
				continue
			}
			if _, seen := at[cell.Target]; !seen {
				at[cell.Target], rows = len(rows), append(rows, nil)
			}
			rows[at[cell.Target]] = append(rows[at[cell.Target]], cell)
		}
	}
	return rows
}

func (c Cell) short() string {
	word := map[bool]string{true: "yes", false: "no"}
	switch both := word[c.Reached] + "/" + word[c.Allowed]; c.Verdict {
	case AsAllowed:
		return both
	case NotEnforceable:
		return both + " " + string(c.Verdict)
	default:
		return both + " " + strings.ToUpper(string(c.Verdict))
	}
}

func (r Report) faults() (lines []string) {
	type place struct {
		service reach.Name
		wall    Wall
	}
	told := map[place]bool{}
	for _, c := range r.Cells {
		switch c.Verdict {
		case Down:
			lines = append(lines, fmt.Sprintf("The %s wall is down: %s got to \"%s\".", c.Wall, c.Service, c.Target))
		case Blocked:
			lines = append(lines, fmt.Sprintf("%s needs \"%s\" and could not get to it.", c.Service, c.Target))
		case Untried:
			// One cause, such as a server that is down, spoils a whole wall's trials.
			if at := (place{c.Service, c.Wall}); !told[at] {
				told[at] = true
				lines = append(lines, fmt.Sprintf("%s could not try the %s wall: %q.", c.Service, c.Wall, c.Error))
			}
		}
	}
	return lines
}
