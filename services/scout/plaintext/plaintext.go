// Package plaintext turns titles and summaries from outside into one line of
// valid UTF-8 without markup or control characters. Each function keeps at most
// limit characters, and reports whether there were more.
package plaintext

import (
	"html"
	"regexp"
	"strings"
	"unicode"
)

var (
	// What prose about code rarely has: an end tag, an attribute, a comment, a break that is not a word of its own.
	markup = regexp.MustCompile(`(?i)<(/[a-z][a-z0-9:-]*\s*>|[a-z][a-z0-9:-]*\s+[a-z-]+=|!--|(br|hr|p)\s*(/>|>(\S|$)))|(^|\S)<(br|hr|p)>`)
	// The semicolon is required, or "?a=1&copy=2" would gain a copyright sign.
	entity = regexp.MustCompile(`&#?[a-zA-Z0-9]{1,32};`)
)

// FromText is for text that its format says is plain: "<" and "&" mean themselves.
func FromText(text string, limit int) (plain string, truncated bool) {
	l := line{room: limit}
	l.write(text)
	return l.text.String(), l.truncated
}

// FromUnknown is for fields that some publishers fill with HTML and others with
// text. Entities are always decoded, but tags are removed only where the text
// looks like HTML, so that "Vec<T>" survives.
func FromUnknown(text string, limit int) (plain string, truncated bool) {
	if markup.MatchString(text) {
		return FromHTML(text, limit)
	}
	return FromText(entity.ReplaceAllStringFunc(text, html.UnescapeString), limit)
}

// line collects text, collapsing white space, until it has no room left.
type line struct {
	text      strings.Builder
	room      int
	spaceDue  bool
	truncated bool
}

func (l *line) write(text string) {
	// Ranging turns an invalid byte into U+FFFD.
	for _, r := range text {
		switch {
		case unicode.IsSpace(r):
			l.separate()
		case unicode.IsControl(r) || r == '\ufeff':
		case l.room < 1 || l.spaceDue && l.room < 2:
			l.truncated = true
			return
		default:
			if l.spaceDue {
				l.text.WriteByte(' ')
				l.room--
				l.spaceDue = false
			}
			l.text.WriteRune(r)
			l.room--
		}
	}
}

func (l *line) separate() { l.spaceDue = l.text.Len() > 0 }
