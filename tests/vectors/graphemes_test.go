//go:build shared

package vectors

import (
	"strconv"
	"strings"
	"testing"

	"github.com/pendra/pendra/internal/platform/bluesky"
)

func TestGraphemeBreaks(t *testing.T) {
	const publishedCases = 766
	cases := 0
	for line := range strings.Lines(string(readData(t, "GraphemeBreakTest-17.0.0.txt"))) {
		sample, _, _ := strings.Cut(line, "#")
		if strings.TrimSpace(sample) == "" {
			continue
		}
		cases++
		// Counting after every code point checks where the breaks are, not only how many.
		var text []rune
		want := 0
		for field := range strings.FieldsSeq(sample) {
			switch field {
			case "÷":
				want++
			case "×":
			default:
				codePoint, err := strconv.ParseInt(field, 16, 32)
				if err != nil {
					t.Fatal(err)
				}
				text = append(text, rune(codePoint))
				if got := bluesky.Rules.Length(string(text)); got != want {
					t.Errorf("%s: %U has %d graphemes, want %d", sample, text, got, want)
				}
			}
		}
	}
	if cases != publishedCases {
		t.Errorf("ran %d cases, want %d", cases, publishedCases)
	}
}
