package linkedin

import (
	"strings"
	"unicode"
)

const reserved = `\|{}@[]()<>#*_~`

// Escape writes a post's text in LinkedIn's markup, so that it appears as given
// and its hashtags work. One bare reserved character can cut a post short with
// no error. Comments are not markup and must not be escaped.
func Escape(text string) string {
	var escaped strings.Builder
	escaped.Grow(len(text))
	previous, inAddress := ' ', false
	for at, r := range text {
		inAddress = r == '/' || inAddress && !unicode.IsSpace(r)
		startsHashtag := r == '#' && !inAddress && !isWordPart(previous) && startsWithWord(text[at+1:])
		if !startsHashtag && strings.ContainsRune(reserved, r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
		previous = r
	}
	return escaped.String()
}

// startsWithWord wants a letter, so that "#1" stays a number.
func startsWithWord(text string) bool {
	word := text[:len(text)-len(strings.TrimLeftFunc(text, isWordPart))]
	return strings.ContainsFunc(word, unicode.IsLetter)
}

func isWordPart(r rune) bool { return unicode.In(r, unicode.L, unicode.Mc, unicode.N) }
