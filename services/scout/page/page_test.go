package page

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pendra/pendra/services/scout/fetch"
	"github.com/pendra/pendra/services/scout/fetch/fetchtest"
)

func read(t *testing.T, contentType, body string) (*Page, error) {
	f, base := fetchtest.Serve(t, fetch.DefaultLimits, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			http.Redirect(w, r, "/story", http.StatusFound)
			return
		}
		w.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(w, body)
	})
	page, err := Read(t.Context(), f, base)
	if page != nil {
		page.URL = strings.TrimPrefix(page.URL, base)
	}
	return page, err
}

func TestReadArticle(t *testing.T) {
	prose := strings.Repeat("Tea grows on the wet hills above the sea, and is picked three times a year. ", 8)
	got, err := read(t, "text/html", `<!DOCTYPE html><html lang="en-gb"><title>Tea, and the <b> tag</title>
		<meta name="author" content="Ada Yılmaz"><meta property="article:published_time" content="2027-01-01T12:00:00+03:00">
		<nav class="menu"><a href="/">Home</a></nav><script>track()</script>
		<article><p>`+prose+`</p><p>It is <b>ser</b>ved <a href="/x">hot</a>.</p></article><footer>Imprint</footer>`)
	if err != nil {
		t.Fatal(err)
	}
	want := &Page{
		URL: "/story", Title: "Tea, and the <b> tag", Byline: "Ada Yılmaz", Language: "en-GB",
		Text:        strings.TrimSpace(prose) + "\n\nIt is served hot.",
		PublishedAt: time.Date(2027, 1, 1, 9, 0, 0, 0, time.UTC),
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestReadDecodesText(t *testing.T) {
	for _, c := range []struct{ contentType, body, want string }{
		{"text/plain", "\ufeffa <b>\r\n\tc\x00\n", "a <b>\n\tc"},
		{"text/plain", "BMW şeker", "BMW şeker"},
		{"text/plain; charset=iso-8859-9", "\xfeeker", "şeker"},
		{"text/html", "<meta charset=windows-1254><p>\xfeeker", "şeker"},
		{"text/html", "<!--" + strings.Repeat("x", 2000) + "--><p>şeker", "şeker"},
		{"application/octet-stream", "<html><p>şeker", "şeker"},
	} {
		if got, err := read(t, c.contentType, c.body); err != nil || got.Text != c.want {
			t.Errorf("%.40q as %s gave %+v, %v; want %q", c.body, c.contentType, got, err, c.want)
		}
	}
}

func TestReadNamesTheCause(t *testing.T) {
	for _, c := range []struct{ contentType, body, cause string }{
		{"application/pdf", "%PDF-1.7", "application/pdf"},
		{"text/html", "%PDF-1.7", "application/pdf"},
		{"image/png", "\x89PNG\r\n\x1a\n", "image/png"},
		{"text/html", `<div id="app"></div><script>start()</script>`, "no readable text"},
		{"text/html", strings.Repeat("<div>", maxDepth), "nested too deeply"},
		{"text/html", strings.Repeat("<div>", 10_000), "nested too deeply"},
		{"text/html", strings.Repeat("<p>", maxTags+1), "too many elements"},
		{"text/html", strings.Repeat("<div>", 100) + strings.Repeat("word ", 600_000), "too much content"},
	} {
		_, err := read(t, c.contentType, c.body)
		fetchtest.WantError(t, err, fetch.Permanent, c.cause)
	}
	_, err := read(t, "text/html", "")
	fetchtest.WantError(t, err, fetch.Temporary, "empty reply")
}

func TestUnclosedFormattingDoesNotMultiply(t *testing.T) {
	var source strings.Builder
	for i := range 100 {
		fmt.Fprintf(&source, "<b id=%d>", i)
	}
	document, err := parseHTML([]byte("<p>"+source.String()+strings.Repeat("<p>x", 1000)), time.Now().Add(time.Hour))
	if err != nil {
		t.Fatal(err)
	}
	if nodes := len(slices.Collect(document.Descendants())); nodes > 2200 {
		t.Errorf("1,100 tags became %d nodes", nodes)
	}
}

func TestParsingStopsAtItsDeadline(t *testing.T) {
	_, err := parseHTML([]byte("<p>late"), time.Time{})
	fetchtest.WantError(t, err, fetch.Permanent, "too long to parse")
}
