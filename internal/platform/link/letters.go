package link

import (
	"unicode"
	"unicode/utf8"
)

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || isDigit(r)
}

// isLatin accepts digits and Latin letters, with accents joined or apart.
func isLatin(r rune) bool {
	if r < utf8.RuneSelf {
		return isAlphanumeric(r)
	}
	const combiningFirst, combiningLast, extendedLast = 0x300, 0x36F, 0x1EFF
	return combiningFirst <= r && r <= combiningLast || r <= extendedLast && unicode.Is(unicode.Latin, r)
}

func isWordPart(r rune) bool { return unicode.In(r, unicode.L, unicode.M, unicode.N) }

// isHostLetter accepts symbols too: there are domains such as ✪df.ws.
func isHostLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return isAlphanumeric(r)
	}
	return r != utf8.RuneError && (isWordPart(r) || unicode.Is(unicode.So, r))
}
