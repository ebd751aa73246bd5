package warnings

import "unicode"

func isASCIIAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// isUnspaced accepts the letters of the scripts that prose.Words takes one by one.
func isUnspaced(r rune) bool {
	return r > unicode.MaxLatin1 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai))
}

// touchesLinks accepts the letters that are written next to a link with no space between.
func touchesLinks(r rune) bool {
	return isUnspaced(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Hangul, r)
}
