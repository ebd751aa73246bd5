package search

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pendra/pendra/services/scout/fetch"
	"github.com/pendra/pendra/services/scout/fetch/fetchtest"
)

const key = "secret-key-0123456789"

// fields are the parameters of a request, from its query or its JSON body.
type fields map[string]string

// fake stands in for a provider. It fails the test for a wrong endpoint or
// credential, and unless the parameters are exactly its own and the wanted ones.
func fake(t *testing.T, provider string, want fields, reply string) http.HandlerFunc {
	contract := map[string]struct {
		endpoint string
		headers  fields
		always   fields
	}{
		"brave": {"GET /base/res/v1/web/search", fields{"X-Subscription-Token": key, "Accept": "application/json"},
			fields{"q": "çay", "count": "3", "country": "ALL", "result_filter": "web", "text_decorations": "false"}},
		"tavily": {"POST /base/search", fields{"Authorization": "Bearer " + key, "Content-Type": "application/json"},
			fields{"query": "çay", "max_results": "3", "search_depth": "basic", "topic": "general"}},
		"searxng": {"GET /base/search", fields{"Authorization": "", "X-Subscription-Token": ""},
			fields{"q": "çay", "format": "json"}},
	}[provider]
	maps.Copy(contract.always, want)

	return func(w http.ResponseWriter, r *http.Request) {
		if endpoint := r.Method + " " + r.URL.Path; endpoint != contract.endpoint {
			t.Errorf("called %s; want %s", endpoint, contract.endpoint)
		}
		for name, value := range contract.headers {
			if got := r.Header.Get(name); got != value {
				t.Errorf("%s is %q; want %q", name, got, value)
			}
		}
		got := fields{}
		for name, values := range r.URL.Query() {
			got[name] = strings.Join(values, ",")
		}
		if r.Method == http.MethodPost {
			var body map[string]any
			if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
				t.Error(err)
			}
			for name, value := range body {
				got[name] = fmt.Sprint(value)
			}
		}
		if diff := cmp.Diff(contract.always, got); diff != "" {
			t.Error(diff)
		}
		_, _ = io.WriteString(w, reply)
	}
}

func ask(t *testing.T, provider string, q Query, handler http.HandlerFunc) (*Answer, error) {
	f, base := fetchtest.Serve(t, fetch.DefaultLimits, handler)
	if q.Text == "" {
		q.Text = "çay"
	}
	if q.Limit == 0 {
		q.Limit = 3
	}
	return Search(t.Context(), f, Settings{Provider: provider, BaseURL: base + "/base/", Key: key + "\n"}, q)
}

func TestFilters(t *testing.T) {
	for _, c := range []struct {
		provider string
		query    Query
		want     fields
		ignored  string
	}{
		{"brave", Query{Language: "tr", Country: "tr", Age: "week"}, fields{"search_lang": "tr", "country": "TR", "freshness": "pw"}, ""},
		{"brave", Query{Language: "ja-JP"}, fields{"search_lang": "jp"}, ""},
		{"brave", Query{Language: "pt-BR", Country: "PT"}, fields{"search_lang": "pt-br", "country": "PT"}, ""},
		{"brave", Query{Language: "pt", Country: "PT"}, fields{"search_lang": "pt-pt", "country": "PT"}, ""},
		{"brave", Query{Language: "zh-TW"}, fields{"search_lang": "zh-hant"}, ""},
		{"brave", Query{Language: "zh"}, fields{"search_lang": "zh-hans"}, ""},
		{"brave", Query{Language: "en", Country: "UK"}, fields{"search_lang": "en-gb", "country": "GB"}, ""},
		{"brave", Query{Language: "az", Country: "AZ"}, nil, "language country"},
		{"tavily", Query{Language: "pt-BR", Country: "US", Age: "day"}, fields{"language": "pt", "filter_by_language": "true", "country": "united states", "time_range": "day"}, ""},
		{"tavily", Query{Country: "CZ"}, fields{"country": "czech republic"}, ""},
		{"tavily", Query{Language: "haw", Country: "HK"}, nil, "language country"},
		{"searxng", Query{Language: "tr", Country: "TR", Age: "year"}, fields{"language": "tr-TR", "time_range": "year"}, ""},
		{"searxng", Query{Language: "pt-BR", Country: "DE"}, fields{"language": "pt-BR"}, "country"},
		{"searxng", Query{Language: "zh-Hant"}, fields{"language": "zh-TW"}, ""},
		{"searxng", Query{Language: "az"}, fields{"language": "az"}, "language"},
		{"searxng", Query{Country: "TR"}, nil, "country"},
		{"searxng", Query{Text: "!!g :de !! <3 !<5 std::vec a<b <T>"}, fields{"q": "g de 3 5 std::vec a<b <T>"}, ""},
	} {
		t.Run(fmt.Sprint(c.provider, c.query), func(t *testing.T) {
			answer, err := ask(t, c.provider, c.query, fake(t, c.provider, c.want, `{"type":"search","results":[]}`))
			if err != nil || strings.Join(answer.Ignored, " ") != c.ignored || len(answer.Results) != 0 {
				t.Errorf("got %+v, %v; want no results and %q ignored", answer, err, c.ignored)
			}
		})
	}
}

func TestResults(t *testing.T) {
	list := func(snippet, dateField, date string) string {
		return fmt.Sprintf(`[
			{"title":"Tea &amp; Vec<T>","url":"https://example.com/a",%[1]q:"A <strong>hot</strong>\ndrink",%[2]q:%[3]q},
			{"title":"Again","url":"http://www.example.com/a/"},
			{"title":"Not the web","url":"magnet:?xt=1"},
			{"title":"Long","url":"https://example.com/b",%[1]q:%[4]q,%[2]q:null},
			{"title":"Bare","url":"https://example.com/c"},
			{"title":"Beyond the limit","url":"https://example.com/d"}]`, snippet, dateField, date, strings.Repeat("ç", 401))
	}
	want := &Answer{Results: []Result{
		{Title: "Tea & Vec<T>", URL: "https://example.com/a", Snippet: "A hot drink", PublishedAt: time.Date(2027, 1, 1, 9, 0, 0, 0, time.UTC)},
		{Title: "Long", URL: "https://example.com/b", Snippet: strings.Repeat("ç", 400), SnippetTruncated: true},
		{Title: "Bare", URL: "https://example.com/c"},
	}}
	for provider, reply := range map[string]string{
		"brave":   `{"web":{"results":` + list("description", "page_age", "2027-01-01T09:00:00") + `}}`,
		"tavily":  `{"response_time":"1.2","results":` + list("content", "published_date", "Fri, 01 Jan 2027 09:00:00 GMT") + `}`,
		"searxng": `{"unresponsive_engines":[["a","timeout"]],"results":` + list("content", "publishedDate", "2027-01-01T12:00:00+03:00") + `}`,
	} {
		got, err := ask(t, provider, Query{}, fake(t, provider, nil, reply))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", provider, err, diff)
		}
	}
}

func TestFailures(t *testing.T) {
	for _, c := range []struct {
		provider string
		status   int
		headers  fields
		body     string
		kind     fetch.Kind
		cause    string
	}{
		{"brave", 422, nil, `{"error":{"code":"SUBSCRIPTION_TOKEN_INVALID"}}`, fetch.Permanent, "refused the key"},
		{"brave", 422, nil, `{"error":{"code":"VALIDATION","detail":"bad ` + key + `"}}`, fetch.Permanent, "bad [key]"},
		{"brave", 429, fields{"X-RateLimit-Limit": "1, 2000", "X-RateLimit-Remaining": "1, 0"}, "", fetch.Permanent, "quota"},
		{"brave", 429, fields{"X-RateLimit-Limit": "20, 0", "X-RateLimit-Remaining": "0, 0"}, "", fetch.Throttled, "HTTP 429"},
		{"brave", 302, fields{"Location": "/elsewhere"}, "", fetch.Permanent, "redirect"},
		{"brave", 200, nil, `{}`, fetch.Permanent, "not a list of search results"},
		{"tavily", 401, nil, "", fetch.Permanent, "refused the key"},
		{"tavily", 432, nil, "", fetch.Permanent, "quota"},
		{"tavily", 400, nil, `{"detail":{"error":"` + strings.Repeat("x", 190) + key + `"}}`, fetch.Permanent, "x[key]"},
		{"tavily", 429, fields{"Retry-After": "30"}, "", fetch.Throttled, "30s"},
		{"tavily", 500, nil, "", fetch.Temporary, "HTTP 500"},
		{"searxng", 403, nil, "", fetch.Permanent, "search.formats"},
		{"searxng", 429, nil, "", fetch.Throttled, "limiter"},
		{"searxng", 200, nil, "<html>", fetch.Permanent, "not a list of search results"},
		{"searxng", 200, nil, `{"results":[],"unresponsive_engines":[["bing","CAPTCHA"]]}`, fetch.Temporary, "bing: CAPTCHA"},
	} {
		t.Run(c.provider+" "+c.cause, func(t *testing.T) {
			_, err := ask(t, c.provider, Query{}, func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path == "/elsewhere" {
					t.Error("a redirect was followed")
				}
				for name, value := range c.headers {
					w.Header().Set(name, value)
				}
				w.WriteHeader(c.status)
				_, _ = io.WriteString(w, c.body)
			})
			fetchtest.WantError(t, err, c.kind, c.cause)
			if strings.Contains(fmt.Sprint(err), key[:6]) {
				t.Errorf("the key shows in %q", err)
			}
		})
	}
}

func TestABadQueryIsNotSent(t *testing.T) {
	for _, c := range []struct {
		provider string
		query    Query
		cause    string
	}{
		{"brave", Query{Text: strings.Repeat("a ", 51)}, "51 words"},
		{"brave", Query{Text: strings.Repeat("ç", 401)}, "401 characters"},
		{"tavily", Query{Text: strings.Repeat("ç", 401)}, "401 characters"},
		{"searxng", Query{Text: "!!"}, "no words"},
		{"brave", Query{Text: " "}, "no words"},
		{"brave", Query{Language: "Turkish"}, "language code"},
		{"brave", Query{Country: "EU"}, "country code"},
		{"brave", Query{Age: "decade"}, "age"},
		{"brave", Query{Limit: 21}, "limit"},
		{"bing", Query{}, "unknown"},
	} {
		_, err := ask(t, c.provider, c.query, func(http.ResponseWriter, *http.Request) { t.Errorf("%+v was sent", c.query) })
		fetchtest.WantError(t, err, fetch.Permanent, c.cause)
	}
}

func TestOneKeysPauseSparesAnother(t *testing.T) {
	f, base := fetchtest.Serve(t, fetch.DefaultLimits, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "Bearer busy-team" {
			w.Header().Set("Retry-After", "600")
			w.WriteHeader(http.StatusTooManyRequests)
		}
		_, _ = io.WriteString(w, `{"results":[]}`)
	})
	searchAs := func(key string) error {
		_, err := Search(t.Context(), f, Settings{"tavily", base, key}, Query{Text: "çay", Limit: 1})
		return err
	}
	fetchtest.WantError(t, searchAs("busy-team"), fetch.Throttled, "HTTP 429")
	fetchtest.WantError(t, searchAs("busy-team"), fetch.Throttled, "asked for a pause")
	if err := searchAs("quiet-team"); err != nil {
		t.Error(err)
	}
}
