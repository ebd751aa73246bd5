package feed

import (
	"context"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pendra/pendra/services/scout/fetch"
	"github.com/pendra/pendra/services/scout/fetch/fetchtest"
)

// site serves one feed, and counts what it is asked for.
type site struct {
	mu               sync.Mutex
	body, etag       string // with no body, it is down
	requests, bodies int
}

func (s *site) publish(body, etag string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.body, s.etag = body, etag
}

func (s *site) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests++
	switch {
	case s.body == "":
		w.WriteHeader(http.StatusBadGateway)
	case s.etag != "" && r.Header.Get("If-None-Match") == s.etag:
		w.WriteHeader(http.StatusNotModified)
	default:
		s.bodies++
		w.Header().Set("ETag", s.etag)
		_, _ = io.WriteString(w, s.body)
	}
}

func (s *site) wantCounts(t *testing.T, requests, bodies int) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.requests != requests || s.bodies != bodies {
		t.Errorf("%d requests and %d bodies; want %d and %d", s.requests, s.bodies, requests, bodies)
	}
}

func newSite(t testing.TB, body, etag string) (*site, *Reader, string) {
	s := &site{body: body, etag: etag}
	f, address := fetchtest.Serve(t, fetch.DefaultLimits, s.serve)
	return s, NewReader(f), address
}

func mustRead(t testing.TB, r *Reader, address string) *Feed {
	t.Helper()
	feed, err := r.Read(t.Context(), address)
	if err != nil {
		t.Fatal(err)
	}
	return feed
}

func TestReadParsesOnlyWhatChanged(t *testing.T) {
	s, reader, address := newSite(t, rssWith("<item/>"), `"1"`)
	first := mustRead(t, reader, address)
	if mustRead(t, reader, address) != first {
		t.Error("a 304 did not give the cached feed")
	}
	s.wantCounts(t, 2, 1)

	s.publish(rssWith("<item/>"), `"2"`)
	if mustRead(t, reader, address) != first {
		t.Error("the same bytes were parsed again")
	}

	s.publish("", "")
	_, err := reader.Read(t.Context(), address)
	fetchtest.WantError(t, err, fetch.Temporary, "HTTP 502")
	s.publish(rssWith("<item/>"), `"2"`)
	if mustRead(t, reader, address) != first {
		t.Error("an outage cost the cached feed")
	}
	s.wantCounts(t, 5, 2)

	s.publish(rssWith("<item/><item/>"), `"3"`)
	if got := mustRead(t, reader, address); len(got.Items) != 2 {
		t.Errorf("the changed feed has %d items; want 2", len(got.Items))
	}
}

func TestAnUnchangedBadFeedStaysAnError(t *testing.T) {
	s, reader, address := newSite(t, rssWith("<item/>"), `"1"`)
	mustRead(t, reader, address)
	s.publish("<html></html>", `"2"`)
	for range 2 {
		_, err := reader.Read(t.Context(), address)
		fetchtest.WantError(t, err, fetch.Permanent, "HTML page")
	}
	s.wantCounts(t, 3, 2)
}

func TestRecall(t *testing.T) {
	s, reader, address := newSite(t, "", "")
	now := newYear
	reader.now = func() time.Time { return now }

	_, err := reader.Recall(t.Context(), address)
	fetchtest.WantError(t, err, fetch.Temporary, "HTTP 502")
	s.publish(rssWith("<item/>"), "")
	now = now.Add(recallWindow)
	_, err = reader.Recall(t.Context(), address)
	fetchtest.WantError(t, err, fetch.Temporary, "HTTP 502")
	s.wantCounts(t, 1, 0)

	now = now.Add(time.Second)
	for range 2 {
		if feed, err := reader.Recall(t.Context(), address); err != nil || len(feed.Items) != 1 {
			t.Errorf("after the window: %+v, %v", feed, err)
		}
	}
	s.wantCounts(t, 2, 1)
}

func TestASharedReadLastsWhileAnyoneWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var fs flights
		started, finish, outcomes := make(chan context.Context, 3), make(chan struct{}), make(chan error)
		call := func() context.CancelFunc {
			ctx, cancel := context.WithCancel(t.Context())
			go func() {
				_, err := fs.share(ctx, "feed", func(ctx context.Context) (*Feed, error) {
					started <- ctx
					<-finish
					return &Feed{}, nil
				})
				outcomes <- err
			}()
			synctest.Wait()
			return cancel
		}

		cancelFirst, cancelSecond := call(), call()
		shared := <-started
		cancelFirst()
		fetchtest.WantError(t, <-outcomes, fetch.Temporary, "cancelled")
		if len(started) != 0 || shared.Err() != nil {
			t.Error("the read was not shared, or ended with its first caller")
		}
		cancelSecond()
		fetchtest.WantError(t, <-outcomes, fetch.Temporary, "cancelled")
		if shared.Err() == nil {
			t.Error("the read goes on with nobody waiting")
		}

		defer call()()
		close(finish)
		if err := <-outcomes; err != nil || len(started) != 1 || len(fs.byURL) != 0 {
			t.Errorf("a later caller got %v from %d new reads, and left %d", err, len(started), len(fs.byURL))
		}
	})
}

func TestCacheStaysWithinItsBytes(t *testing.T) {
	sized := func(bytes int) entry {
		return entry{version: version{feed: &Feed{Items: []Item{{Summary: strings.Repeat("a", bytes)}}}}}
	}
	c := newCache(25_000)
	for _, url := range []string{"a", "b", "a", "a", "c"} {
		c.put(url, sized(10_000))
	}
	c.put("huge", sized(30_000))
	if kept := strings.Join(c.entries.Keys(), " "); kept != "a c" || c.used > c.limit {
		t.Errorf("kept %q in %d bytes; want a and c", kept, c.used)
	}
}

func BenchmarkReadUnchanged(b *testing.B) {
	for name, etag := range map[string]string{"304": `"1"`, "same bytes": ""} {
		b.Run(name, func(b *testing.B) {
			_, reader, address := newSite(b, rssWith(strings.Repeat("<item><title>"+strings.Repeat("word ", 200)+"</title></item>", 100)), etag)
			mustRead(b, reader, address)
			for b.Loop() {
				mustRead(b, reader, address)
			}
		})
	}
}
