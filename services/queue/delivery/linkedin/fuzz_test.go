package linkedin

import (
	"testing"
	"unicode/utf8"

	rules "github.com/pendra/pendra/internal/platform/linkedin"
)

// A post that Pendra sent is recognised when it is looked up. Otherwise it would be sent again.
func FuzzCommentary(f *testing.F) {
	f.Add(`a (b) \ #çay #1 {hashtag|#|c} @[d](urn:li:person:1) https://lnkd.in/abc`)
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			t.Skip("no tool or form takes it")
		}
		if shown := unescape(rules.Escape(text)); shown != text || !sameText(text, shown) {
			t.Fatalf("it is read back as %q", shown)
		}
	})
}
