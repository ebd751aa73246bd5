package feed

import (
	"net/url"
	"strings"

	"github.com/mmcdole/gofeed"

	"github.com/pendra/pendra/internal/weblink"
	"github.com/pendra/pendra/services/scout/plaintext"
)

// The most characters that a title and a summary have.
const (
	MaxTitle   = 300
	MaxSummary = 400
)

// A converter makes plain text of a field, according to what its format says it holds.
type converter func(text string, limit int) (plain string, truncated bool)

// summarize uses text for the summary, unless an earlier text gave one.
func (item *Item) summarize(convert converter, text string) {
	if item.Summary == "" {
		item.Summary, item.SummaryTruncated = convert(text, MaxSummary)
	}
}

// summarizeMedia falls back on Media RSS, the only description in a video site's feed.
func (item *Item) summarizeMedia(source *gofeed.Item) {
	media := source.Extensions["media"]
	descriptions := media["description"]
	if groups := media["group"]; len(descriptions) == 0 && len(groups) > 0 {
		descriptions = groups[0].Children["description"]
	}
	if len(descriptions) > 0 {
		item.summarize(plaintext.FromUnknown, descriptions[0].Value)
	}
}

// resolve returns an absolute link as it was written, a relative one resolved
// against base, and "" for one that is not a usable http(s) address.
func resolve(base *url.URL, link string) string {
	link = strings.TrimSpace(link)
	// A fragment is not sent to a server, so it need not be well formed.
	target, fragment, hasFragment := strings.Cut(link, "#")
	reference, err := url.Parse(target)
	if link == "" || err != nil {
		return ""
	}
	if !reference.IsAbs() {
		link = base.ResolveReference(reference).String()
		if hasFragment {
			link += "#" + fragment
		}
	}
	if _, err := weblink.Normalize(link); err != nil {
		return ""
	}
	return strings.Clone(link) // or the cache would hold the larger string that it may be cut from
}
