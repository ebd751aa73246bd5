package catalogue

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pendra/pendra/internal/platform/bluesky"
)

// samples are prose, then texts that would make a careless scanner read the same bytes many times.
var samples = []struct{ name, repeated string }{
	{"prose", "Çay ☕ (v2) is at https://example.com/a_b, says @ada.example.com #go 👍🏽. "},
	{"labels", "a."},
	{"scripts", "あいうえおかきくけこ.a."},
	{"parentheses", "a.co/("},
	{"mentions", "@a.a"},
	{"joiners", "👍\u200D"},
	{"accents", "\u0301"},
}

// run measures two sizes: the bytes a second should be about the same for both.
func run(b *testing.B, work func(text string)) {
	for _, sample := range samples {
		for _, size := range []int{2_000, 20_000} {
			text := strings.Repeat(sample.repeated, size/utf8.RuneCountInString(sample.repeated))
			b.Run(fmt.Sprintf("%s/%d", sample.name, size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					work(text)
				}
			})
		}
	}
}

func BenchmarkCount(b *testing.B) {
	for _, rules := range All() {
		b.Run(string(rules.Name), func(b *testing.B) {
			run(b, func(text string) {
				rules.Length(text)
				for _, limit := range rules.Limits {
					limit.Count(text)
				}
			})
		})
	}
}

func BenchmarkBlueskyFacets(b *testing.B) {
	run(b, func(text string) { bluesky.Facets(text) })
}
