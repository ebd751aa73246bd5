package bluesky

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pendra/pendra/internal/platform"
)

// A longer tag would make the server refuse the whole post.
const (
	maxTagGraphemes = 64
	maxTagBytes     = 640
)

// invisibles end a hashtag, as a space does.
const invisibles = "\u00AD\u200B\u200C\u200D\u2060\u20E2"

var cashtag = regexp.MustCompile(`^\$[A-Za-z][A-Za-z0-9]{0,4}`)

func readHashtag(text string) (tag string, length int) {
	_, sign := utf8.DecodeRuneInString(text)
	tag = upTo(text[sign:], func(r rune) bool { return isSpace(r) || strings.ContainsRune(invisibles, r) })
	tag = strings.TrimRightFunc(tag, unicode.IsPunct)

	isKeycapEmoji := strings.HasPrefix(tag, "\uFE0F")
	isNumber := !strings.ContainsFunc(tag, func(r rune) bool { return (r < '0' || r > '9') && !unicode.IsPunct(r) })
	if isKeycapEmoji || isNumber || len(tag) > maxTagBytes || platform.Graphemes(tag) > maxTagGraphemes {
		return "", 0
	}
	return tag, sign + len(tag)
}

// readCashtag keeps the $ in the tag, which is how Bluesky tells the two kinds apart.
func readCashtag(text string) (tag string, length int) {
	shown := cashtag.FindString(text)
	next, size := utf8.DecodeRuneInString(text[len(shown):])
	if size > 0 && !isSpace(next) && !strings.ContainsRune(`.,;:!?)"'’`, next) {
		return "", 0
	}
	return strings.ToUpper(shown), len(shown)
}
