//go:build shared

package vectors

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/pendra/pendra/tests/instance"
)

func TestMain(m *testing.M) { instance.Main(m) }

const testdata = "../../../shared/testdata"

// expectations gives the rows of a folder's expected.tsv, without the heading.
func expectations(t *testing.T, folder string) (rows [][]string) {
	t.Helper()
	table, err := os.ReadFile(filepath.Join(testdata, folder, "expected.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(table)) {
		rows = append(rows, strings.Split(strings.TrimRight(line, "\n"), "\t"))
	}
	if len(rows) < 2 {
		t.Fatalf("%s has no expectations", folder)
	}
	return rows[1:]
}

func TestRealFeedsThroughFetchFeed(t *testing.T) {
	files := http.FileServer(http.Dir(filepath.Join(testdata, "feeds")))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// This one declares no encoding of its own.
		if w.Header().Set("Content-Type", "application/xml"); r.URL.Path == "/rp-uolNoticias.rss" {
			w.Header().Set("Content-Type", "application/xml; charset=ISO-8859-1")
		}
		files.ServeHTTP(w, r)
	}))
	defer server.Close()
	team := instance.Shared(t).NewTeam(t)
	scout := team.Agent(t, "scout")
	feeds := expectations(t, "feeds")
	for _, row := range feeds {
		address, count, title, link := server.URL+"/"+row[0], row[1], row[2], row[3]
		if strings.HasPrefix(link, "/") {
			link = server.URL + link
		}
		team.Run(t, "source", "add", address)
		page := scout.Call(t, "fetch_feed", instance.Args{"url": address})
		items := page.Rows("items")
		for page["nextCursor"] != nil {
			page = scout.Call(t, "fetch_feed", instance.Args{"url": address, "cursor": page["nextCursor"]})
			items = append(items, page.Rows("items")...)
		}
		if strconv.Itoa(len(items)) != count || page.Int("total") != len(items) || items[0].Text("title") != title || items[0].Text("url") != link {
			t.Errorf("%s: %d items of %d, the first %q at %s; want %q", row[0], len(items), page.Int("total"), items[0]["title"], items[0]["url"], row[1:])
		}
	}
	if scan := scout.Call(t, "scan_sources", instance.Args{"since": "1990-01-01"}); scan.Int("sourcesRead") != len(feeds) {
		t.Errorf("a scan of them all failed for %v", scan["failed"])
	}
}

func TestRealOPMLFilesThroughSourceImport(t *testing.T) {
	for _, row := range expectations(t, "opml") {
		team := instance.Shared(t).NewTeam(t)
		team.Run(t, "source", "import", filepath.Join(testdata, "opml", row[0]))
		if total := team.Agent(t, "scout").Call(t, "list_sources", nil).Int("total"); strconv.Itoa(total) != row[2] {
			t.Errorf("%s gave %d sources; want %s", row[0], total, row[2])
		}
	}
}
