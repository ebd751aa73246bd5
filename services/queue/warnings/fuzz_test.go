package warnings

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pendra/pendra/internal/prose"
)

// No text around them hides a direction override or a strange link, and no warning carries an override itself.
func FuzzCheck(f *testing.F) {
	f.Add("See (https://exаmple.com/a?b=c), xn--e1awd7f.com and www.b.org.", "👩\u200d👩 \U000e0041 می\u200cخواهم")
	f.Fuzz(func(t *testing.T, before, after string) {
		if text := before + after; !utf8.ValidString(before) || !utf8.ValidString(after) || prose.Storable(text) != text {
			t.Skip("no tool or form takes it")
		}
		if len(Hidden([]string{before + "\u202e" + after})) == 0 {
			t.Fatal("the override is not pointed out")
		}
		found := Check([]string{before + "\n\nhttps://stranger.example/a\n\n" + after}, nil, []string{"example.com"}, nil)
		if len(found) == 0 {
			t.Fatal("the link is not pointed out")
		}
		for _, warning := range found {
			if said := warning.Sentence().String(); strings.Contains(said, "\u202e") || prose.Storable(said) != said {
				t.Fatalf("a warning says %q", said)
			}
		}
	})
}
