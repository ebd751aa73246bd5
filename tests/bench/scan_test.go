package bench

import (
	"bytes"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/pendra/pendra/services/scout/feed"
	web "github.com/pendra/pendra/services/scout/fetch"
	"github.com/pendra/pendra/tests/instance"
)

const (
	feedFolder   = "../../../shared/testdata/feeds"
	feedsPerHost = 4
	feedDelay    = 100 * time.Millisecond
)

// realFeeds repeats the shared feeds up to a number. Each copy has its own address, so is parsed by itself.
func realFeeds(b *testing.B, count int) (feeds []*web.Response) {
	table, err := os.ReadFile(filepath.Join(feedFolder, "expected.tsv"))
	if err != nil {
		b.Fatalf("this scenario needs ../shared/testdata: %v", err)
	}
	rows := strings.Split(strings.TrimSpace(string(table)), "\n")[1:]
	for n := range count {
		name, _, _ := strings.Cut(rows[n%len(rows)], "\t")
		served := &web.Response{Status: http.StatusOK, Header: http.Header{"Content-Type": {"application/xml"}}}
		// This one declares no encoding of its own.
		if name == "rp-uolNoticias.rss" {
			served.Header.Set("Content-Type", "application/xml; charset=ISO-8859-1")
		}
		if served.Body, err = os.ReadFile(filepath.Join(feedFolder, name)); err != nil {
			b.Fatal(err)
		}
		feeds = append(feeds, served)
	}
	return feeds
}

// serveFeeds gives each feed its address. Every other one has no validators, so comes whole each time.
func serveFeeds(b *testing.B, feeds []*web.Response) {
	var host *httptest.Server
	mux := http.NewServeMux()
	for n, served := range feeds {
		if n%feedsPerHost == 0 {
			listener, err := net.Listen("tcp", fmt.Sprintf("127.0.1.%d:0", 1+n/feedsPerHost))
			if err != nil {
				b.Fatal(err)
			}
			host = &httptest.Server{Listener: listener, Config: &http.Server{Handler: mux, ReadHeaderTimeout: time.Minute}}
			host.Start()
			b.Cleanup(host.Close)
		}
		var modified time.Time
		if n%2 == 0 {
			modified = time.Now()
		}
		served.URL = fmt.Sprint(host.URL, "/", n)
		mux.HandleFunc(fmt.Sprint("/", n), func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(feedDelay)
			w.Header().Set("Content-Type", served.Header.Get("Content-Type"))
			http.ServeContent(w, r, "", modified, bytes.NewReader(served.Body))
		})
	}
}

// timed gives the time that work takes, and the CPU that some processes use meanwhile.
func timed(processes family, work func()) (elapsed, cpu time.Duration) {
	before, started := processes.cpu(), time.Now()
	work()
	return time.Since(started), processes.cpu().since(before).total()
}

func measureScanning(b *testing.B, r *report) {
	feeds := realFeeds(b, scaled(500))
	serveFeeds(b, feeds)
	parsing, parsingCPU := timed(family(os.Getpid()), func() {
		var parsers errgroup.Group
		reader := feed.NewReader(nil) // It parses on every core.
		for _, served := range feeds {
			parsers.Go(func() error {
				_, err := reader.Parse(b.Context(), served)
				return err
			})
		}
		if err := parsers.Wait(); err != nil {
			b.Fatal(err)
		}
	})

	team := instance.Start(b, instance.Open...).FirstTeam()
	opml, file := `<opml version="2.0"><body>`, filepath.Join(b.TempDir(), "feeds.opml")
	for _, served := range feeds {
		opml += `<outline xmlUrl="` + served.URL + `"/>`
	}
	if err := os.WriteFile(file, []byte(opml+`</body></opml>`), 0o600); err != nil {
		b.Fatal(err)
	}
	team.Run(b, "source", "import", file)
	scout, processes := team.Agent(b, "Scout"), family(team.Instance.Process.Pid)
	scan := func() {
		// The feeds are old, and this takes in all their items.
		if found := scout.Call(b, "scan_sources", args{"since": "1990-01-01"}); found.Int("sourcesRead") != len(feeds) {
			b.Fatalf("some feeds were not read: %v", found["failed"])
		}
	}
	first, firstCPU := timed(processes, scan)
	again, againCPU := timed(processes, scan)
	r.judge(scanning, first <= parsing*3/2+time.Second && againCPU < parsingCPU/2,
		"%.2f s (%.2f s of CPU), against %.2f s (%.2f s) for parsing; unchanged, %.2f s (%.2f s)",
		first.Seconds(), firstCPU.Seconds(), parsing.Seconds(), parsingCPU.Seconds(), again.Seconds(), againCPU.Seconds())
}
