package x

import (
	"regexp"

	"github.com/pendra/pendra/internal/platform/link"
)

// shortLink matches X's own links, whose path is one code of letters and digits.
var shortLink = regexp.MustCompile(`^(?i)https?://t\.co/([a-z0-9]+)(?:\?.*)?`)

const maxShortLinkCode = 40

// Links returns the parts of text that X turns into links.
func Links(text string) []link.Span {
	var links []link.Span
	for _, span := range (link.Syntax{BareDomains: true}).Find(text) {
		if match := shortLink.FindStringSubmatch(text[span.Start:span.End]); match != nil {
			if len(match[1]) > maxShortLinkCode {
				continue
			}
			span.End = span.Start + len(match[0])
		}
		links = append(links, span)
	}
	return links
}
