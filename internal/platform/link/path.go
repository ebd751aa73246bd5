package link

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Punctuation that may close a sentence belongs to an address only in its middle.
const (
	pathEndings  = "+-=_#/"
	pathMiddles  = "!*';:,.$%[]~@|&–"
	queryEndings = "-_&=#/"
	queryMiddles = "!?*'@();:+$%[].,~|"
)

// maxParenthesisDepth also bounds how often an unclosed parenthesis is read again.
const maxParenthesisDepth = 2

// pathLength measures the path that text starts with, if any. Parentheses
// belong to it only in pairs.
func (s Syntax) pathLength(text string) int {
	if !strings.HasPrefix(text, "/") {
		return 0
	}
	length, depth := 0, 0
	for at, r := range text {
		switch {
		case r == '(' && depth < maxParenthesisDepth:
			depth++
		case r == ')' && depth > 0:
			depth--
		case strings.ContainsRune(pathMiddles, r):
			continue
		case !s.isPathLetter(r) && !strings.ContainsRune(pathEndings, r):
			return length
		}
		if depth == 0 {
			length = at + utf8.RuneLen(r)
		}
	}
	return length
}

// queryLength measures the query that text starts with, if any.
func (s Syntax) queryLength(text string) int {
	if !strings.HasPrefix(text, "?") {
		return 0
	}
	length := 0
	for at, r := range text {
		switch {
		case isAlphanumeric(r) || strings.ContainsRune(queryEndings, r) || s.AnyScript && isWordPart(r):
			length = at + utf8.RuneLen(r)
		case !strings.ContainsRune(queryMiddles, r):
			return length
		}
	}
	return length
}

func (s Syntax) isPathLetter(r rune) bool {
	return isLatin(r) || unicode.Is(unicode.Cyrillic, r) || s.AnyScript && isWordPart(r)
}
