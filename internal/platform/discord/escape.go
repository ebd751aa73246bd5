package discord

import (
	"regexp"
	"strings"
)

const (
	markup          = "\\*_~`|[]<"
	lineStartMarkup = "#->"
)

// address matches what Discord links, where a backslash would be taken literally.
var address = regexp.MustCompile(`https?://[^\s\pZ<]+`)

// Escape makes text appear as given, since Discord's Markdown cannot be switched off.
func Escape(text string) string {
	var escaped strings.Builder
	escaped.Grow(len(text))
	at := 0
	for _, span := range address.FindAllStringIndex(text, -1) {
		escapeProse(&escaped, text[at:span[0]], at == 0)
		escaped.WriteString(text[span[0]:span[1]])
		at = span[1]
	}
	escapeProse(&escaped, text[at:], at == 0)
	return escaped.String()
}

func escapeProse(escaped *strings.Builder, text string, startsLine bool) {
	for _, r := range text {
		if strings.ContainsRune(markup, r) || startsLine && strings.ContainsRune(lineStartMarkup, r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
		startsLine = r == '\n' || startsLine && (r == ' ' || r == '\t')
	}
}
