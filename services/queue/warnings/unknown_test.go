package warnings

import (
	"slices"
	"strings"
	"testing"

	"github.com/pendra/pendra/internal/platform/bluesky"
	"github.com/pendra/pendra/internal/platform/x"
)

var storyOrigins = []Origin{{URL: "https://example.com/story?id=7&page=2&utm_source=feed", Text: "From other.org/paper, it says."}}

func TestLinksThatAnOriginHas(t *testing.T) {
	for _, text := range []string{
		"HTTPS://Example.COM:443/story?id=7&page=2&utm_source=feed",
		"https://example.com/story?id=7&utm_source=feed",
		"https://example.com/story/",
		"example.com/story?page=2",
		"www.example.com",
		"http://other.org/paper",
	} {
		if got := Check([]string{text}, storyOrigins, nil, nil); len(got) > 0 {
			t.Errorf("%s: %v", text, got)
		}
	}
}

func TestLinksThatNoOriginHas(t *testing.T) {
	for _, link := range []string{
		"https://example.com/story?id=7&note=draft",
		"https://example.com/story?id=8",
		"https://example.com/story?id=7&id=7",
		"https://example.com/story?page=2&id=7",
		"https://example.com/story?utm_source=draft",
		"https://example.com/story/draft",
		"https://example.com/story/下書き",
		"https://example.com/storyчерновик",
		"https://example.com/story{draft",
		"https://example.com/story。draft",
		"https://example.com/STORY",
		"https://example.com?draft",
		"https://example.com:8443/story",
		"https://draft.example.com/story",
		"http://example.com/story",
		"https://192.0.2.1/story",
		"https://[2001:db8::1]/story",
		"https://intranet/story",
		"https://elsewhere.net/?u=https://example.com/story",
		"elsewhere.net",
		"elsewhere.net/a_(b)",
		"пример.рф",
	} {
		got := Check([]string{"Read (" + link + ").", "Again: " + link}, storyOrigins, []string{"elsewhere.net"}, nil)
		if !slices.Equal(got, []Warning{{Kind: UnknownLink, Subject: link}}) {
			t.Errorf("%s: %v", link, got)
		}
	}
}

func TestWhatAPlatformLinksIsFound(t *testing.T) {
	const text = "a.com,b.org;c.net 見てd.dev。 (e.io/x) wait…f.co g.com/h?i=j https://t.co/abc HTTP://K.COM 'l.me' _https://m.com_ n.COM"
	links := findLinks(text)
	check := func(start, end int) {
		if !slices.ContainsFunc(links, func(l foundLink) bool { return l.Start == start }) {
			t.Errorf("missed %s", text[start:end])
		}
	}
	for _, span := range x.Links(text) {
		check(span.Start, span.End)
	}
	for _, facet := range bluesky.Facets(text) {
		check(facet.Start, facet.End)
	}
	if rest := withoutLinks(text, links); strings.Contains(rest, ".") {
		t.Errorf("left %q", rest)
	}
}
