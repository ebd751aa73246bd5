package feed

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/url"
	"strings"

	jsonfeed "github.com/mmcdole/gofeed/json"

	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/scout/fetch"
	"github.com/pendra/pendra/services/scout/plaintext"
)

var errOtherJSON = fetch.Failed(fetch.Permanent, say.F("the reply is JSON, but not a JSON Feed"))

func parseJSON(text []byte, base *url.URL) (*Feed, error) {
	if bytes.TrimSpace(text)[0] != '{' {
		return nil, errOtherJSON
	}
	if bytes.Count(text, []byte("{")) > maxElements {
		return nil, tooManyElements()
	}
	// gofeed's own Feed refuses the whole of one that has a null item or author.
	var original struct {
		Version, Title string
		Items          []*jsonfeed.Item
	}
	if err := json.Unmarshal(text, &original); err != nil {
		return nil, malformed(err)
	}
	// Any object parses, and an API's error must not pass for a feed with no news.
	if !strings.Contains(original.Version, "jsonfeed.org") && (original.Title == "" || original.Items == nil) {
		return nil, errOtherJSON
	}

	// In JSON Feed, only content_html is HTML.
	feed := &Feed{}
	feed.Title, _ = plaintext.FromText(original.Title, MaxTitle)
	for _, source := range original.Items {
		if source == nil {
			continue
		}
		item := Item{
			URL:         resolve(base, cmp.Or(source.URL, source.ExternalURL)),
			PublishedAt: date(nil, cmp.Or(source.DatePublished, source.DateModified)),
		}
		item.Title, item.TitleTruncated = plaintext.FromText(source.Title, MaxTitle)
		item.summarize(plaintext.FromText, source.Summary)
		item.summarize(plaintext.FromText, source.ContentText)
		item.summarize(plaintext.FromHTML, source.ContentHTML)
		feed.Items = append(feed.Items, item)
	}
	return feed, nil
}
