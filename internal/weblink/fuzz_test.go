package weblink

import (
	"net/url"
	"slices"
	"strings"
	"testing"
)

// An address has one spelling, which can be sent as it is and leads to the host that is shown.
func FuzzTyped(f *testing.F) {
	for _, seed := range []string{"Example.com", "<feed://bücher.test:443/a b/%2f?utm_source=x&q=ç#top>", "http://[::ffff:1.2.3.4]:080/", "https://a:b@c.test"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		typed, err := Typed(raw)
		if err != nil {
			return
		}
		if again, err := Typed(typed); again != typed {
			t.Fatalf("%q, typed again, is %q: %v", typed, again, err)
		}
		normal, err := Normalize(typed)
		if err != nil || !slices.Contains(Spellings(normal), typed) || StoryKey(normal) == "" {
			t.Fatalf("%q is not a spelling of %q: %v", typed, normal, err)
		}
		parsed, err := url.Parse(normal)
		if err != nil || parsed.User != nil || parsed.Host != Host(normal) || len(normal) > MaxLength ||
			strings.ContainsFunc(normal, func(r rune) bool { return r <= ' ' || r > '~' || r == '#' }) {
			t.Fatalf("%q cannot be sent as it is: %v", normal, err)
		}
	})
}
