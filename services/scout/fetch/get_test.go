package fetch_test

import (
	"compress/gzip"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pendra/pendra/services/scout/fetch"
	"github.com/pendra/pendra/services/scout/fetch/fetchtest"
)

func get(t *testing.T, f *fetch.Fetcher, address string) (*fetch.Response, error) {
	return f.Get(t.Context(), address, "*/*", fetch.Validators{})
}

func writeZipped(w http.ResponseWriter, text string) {
	w.Header().Set("Content-Encoding", "gzip")
	zipped := gzip.NewWriter(w)
	_, _ = io.WriteString(zipped, text)
	zipped.Close()
}

func hang(w http.ResponseWriter, r *http.Request) {
	w.(http.Flusher).Flush()
	<-r.Context().Done()
}

func TestGetFollowsRedirectsUpToTheLimit(t *testing.T) {
	f, base := fetchtest.Serve(t, fetch.DefaultLimits, func(w http.ResponseWriter, r *http.Request) {
		if left, _ := strconv.Atoi(r.URL.Path[1:]); left > 0 {
			http.Redirect(w, r, strconv.Itoa(left-1), http.StatusFound)
			return
		}
		writeZipped(w, r.UserAgent())
	})
	response, err := get(t, f, base+"/5")
	if err != nil || response.URL != base+"/0" || !strings.HasPrefix(string(response.Body), "Pendra/") {
		t.Errorf("got %+v, %v; want the last address and Pendra's name", response, err)
	}
	_, err = get(t, f, base+"/6")
	fetchtest.WantError(t, err, fetch.Permanent, "more than 5 times")
}

func TestGetSendsValidatorsOnlyWhereTheyCameFrom(t *testing.T) {
	const modified = "Fri, 01 Jan 2027 00:00:00 GMT"
	f, base := fetchtest.Serve(t, fetch.DefaultLimits, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/moved":
			http.Redirect(w, r, "/feed", http.StatusMovedPermanently)
		case r.Header.Get("If-None-Match") == `"1"` && r.Header.Get("If-Modified-Since") == modified:
			w.WriteHeader(http.StatusNotModified)
		default:
			w.Header().Set("ETag", `"1"`)
			w.Header().Set("Last-Modified", modified)
		}
	})
	first, err := get(t, f, base+"/moved")
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]bool{"/moved": true, "/other": false} {
		if again, err := f.Get(t.Context(), base+path, "*/*", first.Validators()); err != nil || again.NotModified() != want {
			t.Errorf("%s gave %+v, %v; want NotModified to be %t", path, again, err, want)
		}
	}
}

func TestGetNamesTheCause(t *testing.T) {
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
	}
	unlisted := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the guard let a redirect through") }))
	defer unlisted.Close()

	for name, c := range map[string]struct {
		handler http.HandlerFunc
		kind    fetch.Kind
		cause   string
	}{
		"missing":        {status(404), fetch.Permanent, "HTTP 404"},
		"broken":         {status(502), fetch.Temporary, "HTTP 502"},
		"limited":        {status(429), fetch.Throttled, "HTTP 429"},
		"unasked 304":    {status(304), fetch.Permanent, "HTTP 304"},
		"to a file":      {http.RedirectHandler("file:///feed.xml", http.StatusFound).ServeHTTP, fetch.Permanent, "not file"},
		"to a private":   {http.RedirectHandler(unlisted.URL, http.StatusFound).ServeHTTP, fetch.Blocked, "PENDRA_ALLOW_HOSTS"},
		"large unzipped": {func(w http.ResponseWriter, _ *http.Request) { writeZipped(w, strings.Repeat("a", 1001)) }, fetch.Permanent, "too large"},
		"announced as large": {func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Length", "1001")
			w.Header().Set("Content-Encoding", "gzip")
			hang(w, r)
		}, fetch.Permanent, "too large"},
		"cut off": {func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "100")
			_, _ = io.WriteString(w, "short")
		}, fetch.Temporary, "before its reply was complete"},
		"not really zipped": {func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			_, _ = io.WriteString(w, "this is plain text")
		}, fetch.Permanent, "damaged"},
	} {
		t.Run(name, func(t *testing.T) {
			f, base := fetchtest.Serve(t, fetch.Limits{MaxBytes: 1000}, c.handler)
			_, err := get(t, f, base)
			fetchtest.WantError(t, err, c.kind, c.cause)
		})
	}
}

func TestGetTimesOutDuringTheBody(t *testing.T) {
	f, base := fetchtest.Serve(t, fetch.Limits{Timeout: 20 * time.Millisecond}, hang)
	_, err := get(t, f, base)
	fetchtest.WantError(t, err, fetch.Temporary, "timed out after 20ms")
}

func TestGetRefusesAnUntrustedCertificate(t *testing.T) {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	_, err := get(t, fetchtest.Fetcher(t, fetch.DefaultLimits, server), server.URL)
	fetchtest.WantError(t, err, fetch.Permanent, "bad certificate")
}

func TestRetryAfterAlsoHoldsBackRedirects(t *testing.T) {
	var requests atomic.Int32
	busy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.Header().Set("Retry-After", "600")
		w.WriteHeader(http.StatusServiceUnavailable)
	}))
	defer busy.Close()
	forwarder := httptest.NewServer(http.RedirectHandler(busy.URL, http.StatusFound))
	defer forwarder.Close()

	f := fetchtest.Fetcher(t, fetch.DefaultLimits, busy, forwarder)
	for _, address := range []string{busy.URL + "/a", busy.URL + "/b", forwarder.URL} {
		_, err := get(t, f, address)
		fetchtest.WantError(t, err, fetch.Throttled, "try again in")
	}
	if requests.Load() != 1 {
		t.Errorf("the busy host got %d requests; want 1", requests.Load())
	}
}
