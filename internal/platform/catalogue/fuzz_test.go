package catalogue

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pendra/pendra/internal/platform/bluesky"
	"github.com/pendra/pendra/internal/platform/discord"
	"github.com/pendra/pendra/internal/platform/linkedin"
)

// Finding links and tags, counting and escaping lose nothing of a text, and never cut a character.
func FuzzText(f *testing.F) {
	f.Add("https://a.com/x_(y)#z, b.org. #çay ＃二 $AB @name@c.social me@c.org 👩‍👩‍👧\n\n> 1. *a* :b: <http://d.io>")
	f.Add("(İ.com/ü) http://t.co/abc#1\ufe0f\u20e3 \u202e@a.bsky.social\\")
	bare := strings.NewReplacer(`\`, "", "<", "", ">", "")
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			t.Skip("no tool or form takes it")
		}
		for _, rules := range All() {
			wantAllShown(t, rules.Name, text)
			if violation := rules.Check([]string{text}); violation == nil && strings.TrimSpace(text) == "" {
				t.Fatalf("%s takes a blank post", rules.Name)
			}
		}
		end := 0
		for _, facet := range bluesky.Facets(text) {
			if facet.Start < end || facet.End <= facet.Start || !utf8.ValidString(text[facet.Start:facet.End]) || facet.Value == "" {
				t.Fatalf("%+v overlaps, is empty or cuts a character", facet)
			}
			end = facet.End
		}
		for _, escaped := range []string{discord.Escape(text), linkedin.Escape(text)} {
			if bare.Replace(escaped) != bare.Replace(text) {
				t.Fatalf("escaping gave %q", escaped)
			}
		}
	})
}
