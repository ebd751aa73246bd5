package x

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pendra/pendra/internal/platform"
)

const (
	joiner         = '\u200D'
	emojiSelector  = '\uFE0F'
	keycap         = '\u20E3'
	longestEmoji   = 10 // code points: a kiss with two skin tones
	keycapSubjects = "0123456789#*"
)

// isEmojiSequence says whether a grapheme is several code points drawn as one emoji.
func isEmojiSequence(grapheme string) bool {
	if count := utf8.RuneCountInString(grapheme); count < 2 || count > longestEmoji {
		return false
	}
	first, size := utf8.DecodeRuneInString(grapheme)
	rest := grapheme[size:]
	switch {
	case strings.ContainsRune(keycapSubjects, first):
		return strings.TrimPrefix(rest, string(emojiSelector)) == string(keycap)
	case isFlagHalf(first):
		return strings.TrimFunc(rest, isFlagHalf) == ""
	default:
		return isPictograph(first) && strings.TrimFunc(rest, continuesEmoji) == "" &&
			!strings.HasSuffix(rest, string(joiner))
	}
}

func isFlagHalf(r rune) bool { return unicode.Is(unicode.Regional_Indicator, r) }

func continuesEmoji(r rune) bool {
	isSkinTone := 0x1F3FB <= r && r <= 0x1F3FF
	isRegionTag := 0xE0020 <= r && r <= 0xE007F
	return r == joiner || r == emojiSelector || isSkinTone || isRegionTag || isPictograph(r)
}

// isPictograph asks the segmenter, as the standard library has no table of
// emoji: only a pictograph stands apart from another until a joiner links them.
func isPictograph(r rune) bool {
	const sample = "☺"
	return platform.Graphemes(sample+string(r)) == 2 && platform.Graphemes(sample+string(joiner)+string(r)) == 1
}
