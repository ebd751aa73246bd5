package bluesky

import (
	"regexp"
	"strings"

	"github.com/pendra/pendra/internal/platform/link"
)

var (
	bareDomain = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]*(?:\.[A-Za-z0-9]+)+`)
	mention    = regexp.MustCompile(`^@[A-Za-z0-9.-]+\b`)
)

func readLink(text string) (address string, length int) {
	scheme := link.SchemeLength(text)
	if scheme == 0 {
		domain := bareDomain.FindString(text)
		// The app links first.name@example.com, to a site that nobody meant.
		if !hasRealTLD(domain) || strings.HasPrefix(text[len(domain):], "@") {
			return "", 0
		}
		shown := withoutClosingPunctuation(upTo(text, isSpace))
		return "https://" + shown, len(shown)
	}
	// An address with no host would make the server refuse the whole post.
	if strings.HasPrefix(text[scheme:], "/") {
		return "", 0
	}
	shown := withoutClosingPunctuation(upTo(text, isSpace))
	if len(shown) == scheme {
		return "", 0
	}
	return shown, len(shown)
}

func withoutClosingPunctuation(word string) string {
	if last := len(word) - 1; strings.IndexByte(".,;:!?", word[last]) >= 0 {
		word = word[:last]
	}
	if !strings.Contains(word, "(") {
		word = strings.TrimSuffix(word, ")")
	}
	return word
}

func readMention(text string) (handle string, length int) {
	shown := mention.FindString(text)
	// Development servers give out handles under .test.
	if !hasRealTLD(shown) && !strings.HasSuffix(shown, ".test") {
		return "", 0
	}
	return shown[1:], len(shown)
}

// hasRealTLD wants lower case, which keeps "the end.It was" from being a link.
func hasRealTLD(domain string) bool {
	dot := strings.LastIndexByte(domain, '.')
	return dot >= 0 && link.IsTLD(domain[dot+1:])
}
