// Package search asks a web search provider: Brave, Tavily or SearXNG. It sends
// a team's key to that team's configured address and nowhere else. All errors are
// of type *fetch.Error, and none contains the key.
package search

import (
	"context"
	"errors"
	"strings"
	"time"
	"unicode"

	"github.com/pendra/pendra/services/scout/fetch"
)

// Settings are a team's choice of provider.
type Settings struct {
	Provider string // "brave", "tavily" or "searxng"
	BaseURL  string // without the endpoint's path, such as https://api.search.brave.com
	Key      string // not used by SearXNG
}

// Query is what to search for. The filters may be empty.
type Query struct {
	Text     string
	Language string // BCP 47, such as "tr" or "pt-BR"
	Country  string // ISO 3166 alpha-2
	Age      string // "day", "week", "month" or "year"
	Limit    int    // from 1 to MaxResults
}

// Result is one hit. Title and Snippet are one line of plain text.
type Result struct {
	Title, URL, Snippet              string
	SnippetTruncated, TitleTruncated bool
	PublishedAt                      time.Time // in UTC; zero if unknown
}

// Answer holds the results, best first.
type Answer struct {
	Results []Result
	// Ignored names the filters, "language" and "country", that were asked for
	// but that the provider cannot be relied on to apply.
	Ignored []string
}

// provider is one search service's dialect.
type provider interface {
	name() string
	needsKey() bool
	// request returns a call whose URL is relative to the base address.
	request(q query, key string) (fetch.APIRequest, applied, error)
	// refusal explains a failure that has a special meaning here, or returns nil.
	refusal(r *fetch.Response) *fetch.Error
	results(body []byte) ([]hit, error)
}

// applied says which filters a request carries.
type applied struct{ language, country bool }

var providers = map[string]provider{"brave": brave{}, "tavily": tavily{}, "searxng": searxng{}}

// Search makes one request to the provider. It does not retry.
func Search(ctx context.Context, f *fetch.Fetcher, s Settings, q Query) (*Answer, error) {
	s.Key = strings.TrimSpace(s.Key)
	answer, err := search(ctx, f, s, q)
	if failure, ok := errors.AsType[*fetch.Error](err); ok {
		redacted := *failure
		redacted.Cause = redact(failure.Cause, s.Key)
		return nil, &redacted
	}
	return answer, err
}

func search(ctx context.Context, f *fetch.Fetcher, s Settings, q Query) (*Answer, error) {
	p, ok := providers[s.Provider]
	if !ok {
		return nil, fetch.Errorf(fetch.Permanent, "the search provider %q is unknown; it must be brave, tavily or searxng", s.Provider)
	}
	if p.needsKey() && (s.Key == "" || strings.ContainsFunc(s.Key, unicode.IsControl)) {
		return nil, fetch.Errorf(fetch.Permanent, "the key for %s is missing or contains a line break; enter it again in the search settings", p.name())
	}
	checked, err := q.check()
	if err != nil {
		return nil, err
	}
	call, filters, err := p.request(checked, s.Key)
	if err != nil {
		return nil, err
	}
	call.URL = strings.TrimRight(strings.TrimSpace(s.BaseURL), "/") + call.URL
	call.Header.Set("Accept", "application/json")
	call.Credential = s.Key

	response, err := f.Call(ctx, call)
	if err != nil {
		return nil, err
	}
	if !response.OK() {
		return nil, explain(p, response, s.Key)
	}
	hits, err := p.results(response.Body)
	if err != nil {
		return nil, err
	}

	answer := &Answer{Results: tidy(hits, q.Limit)}
	if q.Language != "" && !filters.language {
		answer.Ignored = append(answer.Ignored, "language")
	}
	if q.Country != "" && !filters.country {
		answer.Ignored = append(answer.Ignored, "country")
	}
	return answer, nil
}
