package search

import (
	"strings"
	"time"

	"github.com/itlightning/dateparse"

	"github.com/pendra/pendra/internal/weblink"
	"github.com/pendra/pendra/services/scout/plaintext"
)

// The most characters that a title and a snippet have.
const (
	MaxTitle   = 300
	MaxSnippet = 400
)

// hit is a result as a provider wrote it.
type hit struct{ title, url, snippet, date string }

// tidy returns up to limit results, each story once, and only those with an http(s) address.
func tidy(hits []hit, limit int) []Result {
	var results []Result
	seen := map[string]bool{}
	for _, h := range hits {
		story := weblink.StoryKey(h.url)
		if _, err := weblink.Normalize(h.url); err != nil || seen[story] {
			continue
		}
		seen[story] = true
		result := Result{URL: strings.TrimSpace(h.url), PublishedAt: date(h.date)}
		result.Title, result.TitleTruncated = plaintext.FromUnknown(h.title, MaxTitle)
		result.Snippet, result.SnippetTruncated = plaintext.FromUnknown(h.snippet, MaxSnippet)
		if results = append(results, result); len(results) == limit {
			break
		}
	}
	return results
}

// date takes a time without a zone to be in UTC.
func date(written string) time.Time {
	t, err := dateparse.ParseStrict(written)
	if t = t.UTC(); err != nil || t.Year() <= 1 || t.Year() > 9999 {
		return time.Time{}
	}
	return t
}
