package mastodon

import (
	"regexp"

	"github.com/pendra/pendra/internal/platform"
	"github.com/pendra/pendra/internal/platform/link"
)

const (
	linkLength      = 23
	maxServerLength = 253
)

// remoteMention matches @user@server, and captures "@server".
var remoteMention = regexp.MustCompile(`(?:^|[^=/\pL\pN_])@\w+(?:[.-]+\w+)*(@[\pL\pN_]+(?:[.-]+[\pL\pN_]+)*)`)

func length(text string) int {
	total, at := 0, 0
	for _, span := range (link.Syntax{AnyScript: true}).Find(text) {
		total += proseLength(text[at:span.Start]) + linkLength
		at = span.End
	}
	return total + proseLength(text[at:])
}

func proseLength(text string) int {
	total := platform.Graphemes(text)
	for _, match := range remoteMention.FindAllStringSubmatch(text, -1) {
		if server := match[1]; len(server) <= len("@")+maxServerLength {
			total -= platform.Graphemes(server)
		}
	}
	return total
}
