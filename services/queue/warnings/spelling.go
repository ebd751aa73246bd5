package warnings

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pendra/pendra/internal/prose"
)

const (
	wordBreak       = '\u200B'
	nonJoiner       = '\u200C'
	joiner          = '\u200D'
	leftToRightMark = '\u200E'
	rightToLeftMark = '\u200F'
	arabicMark      = '\u061C'
	textSelector    = '\uFE0E'
	emojiSelector   = '\uFE0F'
	keycap          = '\u20E3'
	blackFlag       = "🏴"
)

// regionalFlags takes the tags out of the only three flags that have them. Any other tags after a flag are a message.
var regionalFlags = strings.NewReplacer(flag("gbeng"), blackFlag, flag("gbsct"), blackFlag, flag("gbwls"), blackFlag)

func flag(region string) string {
	const cancel = "\x7F"
	return blackFlag + strings.Map(func(r rune) rune { return r + tagOffset }, region+cancel)
}

var (
	joiningScripts = []*unicode.RangeTable{
		unicode.Arabic, unicode.Syriac, unicode.Nko, unicode.Mongolian, unicode.Myanmar, unicode.Khmer, unicode.Sinhala,
		unicode.Devanagari, unicode.Bengali, unicode.Gurmukhi, unicode.Gujarati, unicode.Oriya,
		unicode.Tamil, unicode.Telugu, unicode.Kannada, unicode.Malayalam,
	}
	rightToLeftScripts = []*unicode.RangeTable{unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana, unicode.Nko}
	wordBreakScripts   = []*unicode.RangeTable{unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar}
)

// belongs says whether an invisible character is part of an emoji or of a language's normal spelling.
func belongs(before string, r rune, after string) bool {
	previous, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	if isInvisible(previous) {
		// Nothing else needs two in a row. The selector has been judged by itself.
		return r == joiner && previous == emojiSelector && isPictograph(next)
	}
	switch r {
	case emojiSelector, textSelector:
		return isPictograph(previous) || next == keycap && strings.ContainsRune("0123456789#*", previous)
	case joiner, nonJoiner:
		// Persian also puts its endings on foreign words.
		return unicode.In(previous, joiningScripts...) || prose.IsWordPart(previous) && unicode.Is(unicode.Arabic, next) ||
			r == joiner && isPictograph(previous) && isPictograph(next)
	case leftToRightMark, rightToLeftMark, arabicMark:
		return unicode.In(previous, rightToLeftScripts...) || unicode.In(next, rightToLeftScripts...)
	case wordBreak:
		return unicode.In(previous, wordBreakScripts...) && unicode.In(next, wordBreakScripts...)
	}
	// The few selectors that pick the form of a Japanese name are too few to spell anything with.
	isHanSelector := 0xFE00 <= r && r <= 0xFE02 || 0xE0100 <= r && r <= 0xE0107
	return isHanSelector && unicode.Is(unicode.Han, previous) ||
		unicode.Is(unicode.Mongolian, r) && unicode.Is(unicode.Mongolian, previous)
}

// isPictograph is a little wider than emoji, of which the standard library has no table.
func isPictograph(r rune) bool {
	return 0x1F000 <= r && r <= 0x1FAFF || strings.ContainsRune("‼⁉ℹ↔⤴⤵◻◼◽◾〰〽", r) ||
		r != utf8.RuneError && unicode.Is(unicode.So, r)
}
