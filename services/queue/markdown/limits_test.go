package markdown

import (
	"strings"
	"testing"
)

func table(columns, rows int) string {
	return strings.Repeat("a|", columns) + "\n" + strings.Repeat("-|", columns) + "\n" + strings.Repeat("b\n", rows)
}

func staircase(depth int) (body string) {
	for level := range depth {
		body += strings.Repeat("  ", level) + "- item\n"
	}
	return body
}

func TestLimits(t *testing.T) {
	for name, c := range map[string]struct{ body, says string }{
		"the deepest list":      {body: staircase(20)},
		"the deepest quotation": {body: strings.Repeat(">", 40) + " [a]"},
		"a long table":          {body: table(20, 4999)},
		"marks in code":         {body: "```\n" + strings.Repeat(">", 500) + "\n" + table(500, 500) + "```"},
		"a link used often":     {body: "[a]: /" + strings.Repeat("x", 200) + "\n\n" + strings.Repeat("[a]\n", 2000)},

		"a list too deep":           {staircase(22), "nested"},
		"a quotation too deep":      {strings.Repeat(">", 42), "nested"},
		"lists, then blank lines":   {strings.Repeat("- ", 4900) + "a" + strings.Repeat("\n", 90_000), "nested"},
		"a wide table":              {table(4900, 40_000), "100000 cells"},
		"many tables":               {strings.Repeat(table(100, 100)+"\n", 11), "100000 cells"},
		"a quoted table":            {"> " + strings.ReplaceAll(table(1000, 1000), "\n", "\n> "), "100000 cells"},
		"a long link used too much": {"[a]: /" + strings.Repeat("x", 9000) + "\n\n" + strings.Repeat("[a]\n", 20_000), "1 MB"},
	} {
		err := Check(c.body)
		if (err == nil) != (c.says == "") || err != nil && !strings.Contains(strings.ReplaceAll(err.Error(), ",", ""), c.says) {
			t.Errorf("%s: got %v; want %q", name, err, c.says)
		}
		if asTyped := strings.HasPrefix(Preview(c.body), `<pre class="raw">`); asTyped != (err != nil) {
			t.Errorf("%s: shown as typed: %t", name, asTyped)
		}
	}
}
