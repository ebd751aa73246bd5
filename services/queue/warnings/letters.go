package warnings

import (
	"unicode"

	"github.com/pendra/pendra/internal/prose"
)

func isASCIIAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

// isUnspaced adds the long vowel sign of both kana, which Unicode gives to neither script.
func isUnspaced(r rune) bool { return r == 'ー' || prose.IsUnspaced(r) }

// touchesLinks accepts the letters that are written next to a link with no space between.
func touchesLinks(r rune) bool {
	return isUnspaced(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Hangul, r)
}
