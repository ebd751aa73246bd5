package bluesky

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/pendra/pendra/internal/seeded"
)

func TestMain(m *testing.M) { seeded.Main(m) }

func TestFacets(t *testing.T) {
	for text, want := range map[string][]Facet{
		"Çay ☕ https://example.com":       {{Link, 9, 28, "https://example.com"}},
		"é 👍 https://a.co":                {{Link, 8, 20, "https://a.co"}},
		"(https://a.co/b). a.co/c_(d)":    {{Link, 1, 15, "https://a.co/b"}, {Link, 18, 28, "https://a.co/c_(d)"}},
		"httpbin.org!":                    {{Link, 0, 11, "https://httpbin.org"}},
		"(@ada.example.com) @bob.test.":   {{Mention, 1, 17, "ada.example.com"}, {Mention, 19, 28, "bob.test"}},
		"#çay, ＃茶 #a\u200Bb":              {{Tag, 0, 5, "çay"}, {Tag, 7, 13, "茶"}, {Tag, 14, 16, "a"}},
		"$acme’s $5 $toolong":             {{Tag, 0, 5, "$ACME"}},
		"https://a.co/(@ada.test":         {{Link, 0, 23, "https://a.co/(@ada.test"}},
		"#" + strings.Repeat("é", 64):     {{Tag, 0, 129, strings.Repeat("é", 64)}},
		"#" + strings.Repeat("é", 65):     nil,
		"#1 #2.0 #!? # #\uFE0F\u20E3 a#b": nil,
		"@ada @ada.nosuchtld a@b.com":     nil,
		"main.go end.It first.name@a.com": nil,
		"https:// https://. http:///a":    nil,
	} {
		if got := Facets(text); !slices.Equal(got, want) {
			t.Errorf("Facets(%q) = %v, want %v", text, got, want)
		}
	}
}

func TestFacetsLieOnTheirText(t *testing.T) {
	pieces := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		" ", " ", " ", "\n", "\u3000", "(", ")", ".", "/", "@", "#", "＃", "$", "https://",
		"example.com", "@ada.test", "#çay", "go", "ş", "👍🏽", "\u200D",
	}))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 5, 40).Draw(t, "pieces"), "")
		end := 0
		for _, facet := range Facets(text) {
			if facet.Start < end || facet.End <= facet.Start || facet.End > len(text) {
				t.Fatalf("%+v overlaps another facet or leaves the text", facet)
			}
			end = facet.End
			shown := text[facet.Start:facet.End]
			valueOfShown := map[FacetKind]bool{
				Link:    facet.Value == shown || facet.Value == "https://"+shown,
				Mention: shown == "@"+facet.Value,
				Tag:     shown == "#"+facet.Value || shown == "＃"+facet.Value || shown[0] == '$' && strings.ToUpper(shown) == facet.Value,
			}
			if !valueOfShown[facet.Kind] || !utf8.ValidString(shown) || strings.ContainsFunc(shown, isSpace) {
				t.Fatalf("%+v lies on %q", facet, shown)
			}
		}
	})
}

func TestFacetsAreFoundAfterAnyText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := rapid.String().Draw(t, "before") + " "
		at := len(before)
		want := []Facet{{Link, at, at + 12, "https://a.co"}, {Tag, at + 13, at + 18, "çay"}, {Mention, at + 19, at + 28, "ada.test"}}
		got := Facets(before + "https://a.co #çay @ada.test")
		if len(got) < len(want) || !slices.Equal(got[len(got)-len(want):], want) {
			t.Fatalf("got %v, want it to end with %v", got, want)
		}
	})
}
