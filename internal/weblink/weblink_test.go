package weblink

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pendra/pendra/internal/seeded"
)

func TestMain(m *testing.M) { seeded.Main(m) }

func TestNormalize(t *testing.T) {
	for raw, want := range map[string]string{
		"  HTTPS://Example.COM \n":           "https://example.com/",
		"http://example.com:80/A?b=C#top":    "http://example.com/A?b=C",
		"https://example.com:0443/?":         "https://example.com/",
		"https://example.com:80":             "https://example.com:80/",
		"https://BÜCHER.example/çay?q=a ş":   "https://xn--bcher-kva.example/%C3%A7ay?q=a%20%C5%9F",
		"https://example.com/%c3%a7/a%2fb ç": "https://example.com/%C3%A7/a%2Fb%20%C3%A7",
		"https://a_b.r3---sn.example/":       "https://a_b.r3---sn.example/",
		"http://[2001:DB8:0::1]:8080":        "http://[2001:db8::1]:8080/",
		"https://example.com/@ada#100%":      "https://example.com/@ada",
	} {
		if got, err := Normalize(raw); got != want || err != nil {
			t.Errorf("Normalize(%q) = %q, %v; want %q", raw, got, err, want)
		}
	}
}

func TestNormalizeNamesTheCause(t *testing.T) {
	for raw, want := range map[string]string{
		" ":                               "empty",
		"example.com/feed":                "must start with http",
		"ftp://example.com/":              "not ftp",
		"javascript:alert(1)":             "not javascript",
		"https://ada:secret@example.com/": "password",
		"https://ada:secret/@example.com": "password",
		"https:///feed":                   "no host",
		"https://a..example/":             "not a valid host",
		"https://example.com:70000/":      "port",
		"https://example.com/a\nb":        "control character",
		"https://example.com/\xff":        "UTF-8",
		"https://example.com/100%":        "malformed",
		"https://example.com/" + strings.Repeat("a", MaxLength):   "2048",
		"https://example.com/" + strings.Repeat("ç", MaxLength/4): "2048",
	} {
		_, err := Normalize(raw)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("Normalize(%.40q) fails with %v; want a cause with %q", raw, err, want)
		}
	}
}

func TestNormalizeIsIdempotent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		raw := rapid.StringMatching(`https?://[a-cA-Cüİß]{1,5}\.test(:[1-9][0-9]{0,2})?(/([a-cç /?&=#|\[(']|%2[fF5]){0,12})?`).Draw(t, "raw")
		once, err := Normalize(raw)
		if err != nil {
			t.Fatal(err)
		}
		if twice, err := Normalize(once); twice != once {
			t.Fatalf("%q became %q, %v", once, twice, err)
		}
	})
}

func TestTyped(t *testing.T) {
	for raw, want := range map[string]string{
		"Example.com/feed":              "https://example.com/feed",
		"example.com:8443/feed":         "https://example.com:8443/feed",
		"example.com/?u=http://a.test":  "https://example.com/?u=http://a.test",
		"//example.com/":                "https://example.com/",
		"feed://example.com/rss":        "https://example.com/rss",
		"FEED:https://example.com/rss":  "https://example.com/rss",
		"feed:http://example.com/rss":   "http://example.com/rss",
		"\ufeff<http://example.com/a> ": "http://example.com/a",
		`"example.com"`:                 "https://example.com",
		"":                              "",
		"my favourite blog":             "",
		"https//example.com":            "",
		"mailto:ada@example.com":        "",
		"/home/ada/feed.xml":            "",
	} {
		if got, err := Typed(raw); got != want || (err != nil) != (want == "") {
			t.Errorf("Typed(%q) = %q, %v; want %q", raw, got, err, want)
		}
	}
}

func TestStoryKey(t *testing.T) {
	// Each row is one story, and no two rows are the same story.
	stories := [][]string{
		{"https://example.com/a", "http://WWW.example.com/a/", "https://example.com/a?UTM_source=x&fbclid=1&wt_mc=rss#comments"},
		{"https://example.com/A"},
		{"https://example.com:8443/a"},
		{"https://example.com/a?id=1&p=2", "https://example.com/a/?p=2&gclid=x&id=1&"},
		{"https://example.com/a?id=2&p=2"},
		{"https://example.com/a?ref=main"},
		{"https://example.com/a?utm_source=x;id=1"},
		{"https://example.com/a?v=1&v=2"},
		{"https://example.com/a?v=2&v=1"},
		{"https://example.com/çay", "https://example.com/%c3%a7ay"},
		{"https://example.com", "https://example.com/#/", "https://example.com/#!"},
		{"https://example.com/#!/posts/1", "https://example.com/#/posts/1/?utm_medium=rss"},
		{"https://example.com/#!/posts/2"},
		{"not an address"},
		{"nor is this"},
	}
	seen := map[string]string{}
	for _, spellings := range stories {
		key := StoryKey(spellings[0])
		if other, taken := seen[key]; taken {
			t.Errorf("%q and %q share the key %q", other, spellings[0], key)
		}
		seen[key] = spellings[0]
		for _, address := range spellings[1:] {
			if got := StoryKey(address); got != key {
				t.Errorf("StoryKey(%q) = %q; want %q", address, got, key)
			}
		}
	}
}

func TestSpellingsFindWhatWasTyped(t *testing.T) {
	for _, typed := range []string{"example.com", "example.com/", "Example.com/feed", "example.com/?u=http://example.com/"} {
		stored, err := Typed(typed)
		if err != nil || !slices.Contains(Spellings("https://"+typed), stored) || !slices.Contains(Spellings(stored), stored) {
			t.Errorf("%q is stored as %q (%v), which is not among its spellings", typed, stored, err)
		}
	}
	if none := Spellings("not an address"); none == nil || len(none) > 0 {
		t.Errorf("got %#v; want an empty list that is not nil", none)
	}
}
