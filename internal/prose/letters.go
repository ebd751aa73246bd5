package prose

import (
	"strings"
	"unicode"
)

// IsASCII says that text has no other characters.
func IsASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

// IsWordPart accepts letters, digits and marks.
func IsWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// IsUnspaced accepts the characters of the scripts that are written without spaces.
func IsUnspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}
