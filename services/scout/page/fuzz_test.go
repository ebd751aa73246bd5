package page

import (
	"net/http"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/weblink"
	"github.com/pendra/pendra/services/scout/fetch"
)

// Any page gives text that can be stored, and feeds at usable addresses.
func FuzzPage(f *testing.F) {
	f.Add(`<html lang=tr><base href=/a/><link rel=alternate type=application/atom+xml href=feed title="A &amp; B"><title>T</title>` +
		`<meta property="article:published_time" content="2027-01-09"><article><p>Some <b>words<p>and <a href=x>more</a></article>`)
	f.Add("<meta charset=windows-1254><table><td>\xfd\x00<svg><script>a</table>")
	f.Fuzz(func(t *testing.T, source string) {
		response := &fetch.Response{URL: "https://example.com/", Header: http.Header{"Content-Type": {"text/html"}}, Body: []byte(source)}
		for _, link := range FeedLinks(response, 3) {
			if normal, err := weblink.Normalize(link.URL); normal != link.URL || prose.Storable(link.Title) != link.Title {
				t.Fatalf("it announces %q: %v", link, err)
			}
		}
		page, err := extractArticle(response.URL, decode(response))
		if err != nil {
			return
		}
		if all := page.Title + page.Byline + page.Text; prose.Storable(all) != all || strings.TrimSpace(page.Text) == "" ||
			utf8.RuneCountInString(page.Title) > maxHeading || utf8.RuneCountInString(page.Byline) > maxHeading {
			t.Fatalf("it is read as %#v", page)
		}
	})
}
