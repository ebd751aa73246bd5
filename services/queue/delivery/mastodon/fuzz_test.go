package mastodon

import (
	"html"
	"strings"
	"testing"
	"unicode/utf8"
)

// Markup gives text in proportion to it, and a comment's own words come through as they were written.
func FuzzPlainText(f *testing.F) {
	f.Add(`<p>Hi <a href="https://a.example/@b">@<span>b</span></a><br><a href="https://c.example">here</a></p><ul><li>&lt;T&gt;`)
	f.Fuzz(func(t *testing.T, content string) {
		if !utf8.ValidString(content) || len(content) > maxHTML/6 {
			t.Skip("JSON has no such text, or it would be cut")
		}
		if text, _ := plainText(content); !utf8.ValidString(text) || len(text) > 3*len(content) {
			t.Fatalf("read as %q", text)
		}
		words := strings.Join(strings.Fields(strings.ReplaceAll(content, "\x00", "")), " ")
		if text, cut := plainText("<p>" + html.EscapeString(words) + "</p>"); text != words || cut {
			t.Fatalf("%q is read as %q", words, text)
		}
	})
}
