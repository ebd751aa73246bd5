package feed

import (
	"bytes"
	"cmp"
	"net/url"
	"strings"

	"github.com/mmcdole/gofeed"
	"github.com/mmcdole/gofeed/rss"

	"github.com/pendra/pendra/services/scout/plaintext"
)

func parseRSS(text []byte, base *url.URL) (*Feed, error) {
	original, err := new(rss.Parser).Parse(bytes.NewReader(text))
	if err != nil {
		return nil, malformed(err)
	}
	translator := gofeed.DefaultRSSTranslator{DisableContentImageScan: true}
	translated, err := translator.Translate(original)
	if err != nil {
		return nil, malformed(err)
	}

	// RSS does not say whether a field is text or HTML.
	feed := &Feed{Items: make([]Item, len(translated.Items))}
	feed.Title, _ = plaintext.FromUnknown(translated.Title, MaxTitle)
	for i, source := range translated.Items {
		item := &feed.Items[i]
		item.Title, item.TitleTruncated = plaintext.FromUnknown(source.Title, MaxTitle)
		item.URL = resolve(base, cmp.Or(source.Link, permalink(original.Items[i].GUID)))
		item.PublishedAt = publishedAt(source)
		item.summarize(plaintext.FromUnknown, source.Description)
		item.summarize(plaintext.FromHTML, source.Content)
		item.summarizeMedia(source)
	}
	return feed, nil
}

// permalink returns a guid that stands in for a link. It must be absolute, since
// many feeds leave isPermaLink at its default on an id that is no address.
func permalink(guid *rss.GUID) string {
	if guid == nil || strings.EqualFold(guid.IsPermalink, "false") || !strings.Contains(guid.Value, "://") {
		return ""
	}
	return guid.Value
}
