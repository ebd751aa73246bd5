package bench

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/pendra/pendra/tests/fakes"
)

// serveWeb serves feeds that do not change, their pages, and SearXNG's answers.
func serveWeb(t testing.TB) (address string) {
	started, mux := time.Now(), http.NewServeMux()
	mux.HandleFunc("/feeds/{n}", func(w http.ResponseWriter, r *http.Request) {
		var items strings.Builder
		for n := range 20 {
			fmt.Fprintf(&items, "<item><title>Story %d</title><link>http://%s/pages/%s/%[1]d</link><pubDate>%[4]s</pubDate></item>",
				n, r.Host, r.PathValue("n"), started.Add(-time.Duration(n)*6*time.Hour).Format(time.RFC1123Z))
		}
		http.ServeContent(w, r, "feed.xml", started, strings.NewReader("<rss><channel>"+items.String()+"</channel></rss>"))
	})
	mux.HandleFunc("/search", func(w http.ResponseWriter, r *http.Request) {
		results := make([]args, 10)
		for n := range results {
			results[n] = args{"url": fmt.Sprintf("http://%s/found/%s", r.Host, word()), "title": "A result", "content": sentence()}
		}
		fakes.WriteJSON(w, http.StatusOK, args{"results": results})
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "<!doctype html><title>A page</title><article>%s</article>", strings.Repeat("<p>A paragraph of "+sentence()+".</p>", 20))
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}
