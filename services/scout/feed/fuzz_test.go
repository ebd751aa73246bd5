package feed

import (
	"net/http"
	"testing"
	"unicode/utf8"

	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/weblink"
	"github.com/pendra/pendra/services/scout/fetch"
)

// Every item of any feed can be stored and put in a tool's result.
func FuzzParse(f *testing.F) {
	f.Add(`<rss><channel><title>A</title><item><title>a &amp; b</title><link>/a#b</link><pubDate>Sat, 09 Jan 2027 12:00:00 EST</pubDate>`+
		`<description><![CDATA[<p>c</p>]]></description></item></channel></rss>`, "")
	f.Add(`<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/b/"><entry><title type="html">&lt;b>`+"\xfd"+`</title><link href="c"/>`+
		`<updated>2027-01-09T12:00:00+03:00</updated></entry></feed>`, "text/xml; charset=iso-8859-9")
	f.Add(`{"version":"https://jsonfeed.org/version/1","items":[{"id":1,"url":"javascript:a","content_html":"<i>\u0000","date_published":"9 Ocak 2027"}]}`, "")
	f.Fuzz(func(t *testing.T, body, contentType string) {
		feed, err := parse(&fetch.Response{URL: "https://example.com/feed", Header: http.Header{"Content-Type": {contentType}}, Body: []byte(body)})
		if err != nil {
			return
		}
		for _, item := range append(feed.Items, Item{Title: feed.Title}) {
			if all := item.Title + item.Summary + item.URL; prose.Storable(all) != all ||
				utf8.RuneCountInString(item.Title) > MaxTitle || utf8.RuneCountInString(item.Summary) > MaxSummary {
				t.Fatalf("the text of %#v cannot be stored", item)
			}
			if _, err := weblink.Normalize(item.URL); item.URL != "" && err != nil {
				t.Fatalf("%q: %v", item.URL, err)
			}
			if year := item.PublishedAt.Year(); year < 1 || year > 9999 {
				t.Fatalf("it is dated %s", item.PublishedAt)
			}
		}
	})
}
