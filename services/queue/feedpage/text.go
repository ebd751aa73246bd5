package feedpage

import (
	"strings"

	"github.com/pendra/pendra/internal/platform/link"
	"github.com/pendra/pendra/internal/prose"
)

const maxTitleLength = 80

// titleOf names a post, which has no title of its own, by its opening.
func titleOf(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	title, shortened := prose.Shorten(line, maxTitleLength)
	if shortened {
		return strings.TrimSpace(title) + "…"
	}
	return title
}

// run is a stretch of a post that is either all plain or one web address.
type run struct {
	text   string
	isLink bool
}

// runsOf links only what begins with http:// or https://, so a link leads exactly where it reads.
func runsOf(text string) []run {
	var runs []run
	at := 0
	for _, span := range (link.Syntax{AnyScript: true}).Find(text) {
		runs = append(runs, run{text: text[at:span.Start]}, run{text[span.Start:span.End], true})
		at = span.End
	}
	return append(runs, run{text: text[at:]})
}
