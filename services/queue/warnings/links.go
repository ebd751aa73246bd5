package warnings

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pendra/pendra/internal/platform/link"
	"github.com/pendra/pendra/internal/prose"
)

// foundLink is the most that any platform would link. Most stop at an odd character, but Bluesky goes on to the next
// space, and whatever it takes in is sent to the link's host.
type foundLink struct {
	link.Span
	text string
	// beforeProse is the text without the words that seem to follow it, in a language that leaves no space there.
	beforeProse string
}

// suffixedHost is a host with an English or Turkish ending, as in https://example.com's.
var suffixedHost = regexp.MustCompile(`^(?i)(https?://[^/?#@'’]+)['’]\pL+$`)

func findLinks(text string) []foundLink {
	var links []foundLink
	previous := ' '
	for at := 0; at < len(text); {
		rest := text[at:]
		_, step := utf8.DecodeRuneInString(rest)
		length := 0
		switch name := namePrefix(rest); {
		case link.SchemeLength(rest) > 0:
			step = reach(rest, strings.HasSuffix(text[:at], "]("))
			if length = withoutClosing(rest[:step]); link.SchemeLength(rest[:length]) == length {
				length = 0
			}
		case name != "":
			step = len(name)
			if !strings.ContainsRune("@＠#＃$/", previous) || strings.HasSuffix(text[:at], "://") {
				length = bareLength(rest, name)
				step = max(step, length)
			}
		}
		if length > 0 {
			links = append(links, foundLink{link.Span{Start: at, End: at + length}, rest[:length], beforeProse(rest[:length])})
		}
		at += step
		previous, _ = utf8.DecodeLastRuneInString(text[:at])
	}
	return links
}

// namePrefix returns the start of text that could be a host name. Letters of any alphabet count, as a look-alike is
// made of them.
func namePrefix(text string) string {
	for at, r := range text {
		joins := at > 0 && (unicode.IsMark(r) || strings.ContainsRune(".-_", r)) && !strings.HasPrefix(text[at:], "..")
		if !joins && !startsName(r) || link.SchemeLength(text[at:]) > 0 {
			return text[:at]
		}
	}
	return text
}

// startsName leaves out Arabic and Hebrew too, which join "and" or "in" to the front of a name.
func startsName(r rune) bool {
	return isASCIIAlphanumeric(r) || unicode.IsLetter(r) && !touchesLinks(r) && !unicode.In(r, unicode.Arabic, unicode.Hebrew)
}

// bareLength measures the link without a scheme that text starts with, if any.
func bareLength(text, name string) int {
	const scheme = "https://"
	if !strings.Contains(strings.TrimRight(name, "."), ".") || strings.HasPrefix(text[len(name):], "@") {
		return 0
	}
	spans := link.Syntax{}.Find(scheme + name)
	if len(spans) == 0 {
		return 0
	}
	host := spans[0].End - len(scheme)
	if after := text[host:]; after == "" || !strings.ContainsAny(after[:1], "/?#:") {
		return host
	}
	return withoutClosing(text[:reach(text, false)])
}

// reach measures up to the next space, or to another link that is plainly no part of this one.
func reach(text string, inMarkdown bool) int {
	depth, previous := 0, ' '
	for at, r := range text {
		switch r {
		case '(':
			depth++
		case ')':
			depth--
		}
		if unicode.IsSpace(r) || inMarkdown && depth < 0 ||
			link.SchemeLength(text[at:]) > 0 && (previous >= utf8.RuneSelf || strings.HasSuffix(text[:at], "](")) {
			return at
		}
		previous = r
	}
	return len(text)
}

// withoutClosing measures a word less the punctuation and emoji that follow the link in it.
func withoutClosing(word string) int {
	trimmed := strings.TrimRightFunc(word, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/=_-", r) &&
			(!unicode.IsMark(r) || isInvisible(r))
	})
	if match := suffixedHost.FindStringSubmatch(trimmed); match != nil {
		return len(match[1])
	}
	if strings.HasPrefix(word[len(trimmed):], ")") && strings.Count(trimmed, "(") > strings.Count(trimmed, ")") {
		return len(trimmed) + 1
	}
	return len(trimmed)
}

func beforeProse(text string) string {
	tail := strings.LastIndexFunc(text, isASCIIAlphanumeric) + 1
	start := strings.IndexFunc(text[tail:], func(r rune) bool { return r >= utf8.RuneSelf })
	if start < 0 {
		return text
	}
	before, after := text[:tail+start], text[tail+start:]
	first, _ := utf8.DecodeRuneInString(after)
	// After a slash or the like, only punctuation or a Japanese particle is more likely prose than path.
	continues := strings.TrimRight(before, "/?=&") != before && prose.IsWordPart(first) && !unicode.Is(unicode.Hiragana, first)
	inHost := strings.HasSuffix(before, ".") || strings.HasSuffix(before, "//")
	if before == "" || continues || inHost || strings.ContainsFunc(after, func(r rune) bool { return unicode.IsLetter(r) && !touchesLinks(r) }) {
		return text
	}
	return before[:withoutClosing(before)]
}

func withoutLinks(text string, links []foundLink) string {
	var rest strings.Builder
	from := 0
	for _, l := range links {
		rest.WriteString(text[from:l.Start])
		rest.WriteByte(' ')
		from = l.Start + len(l.beforeProse)
	}
	rest.WriteString(text[from:])
	return rest.String()
}
