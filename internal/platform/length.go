package platform

import (
	"unicode/utf16"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// Graphemes counts what a reader sees as characters: extended grapheme clusters.
func Graphemes(text string) int {
	count := 0
	for clusters := graphemes.FromString(text); clusters.Next(); {
		count++
	}
	return count
}

// UTF16Units counts as Java and JavaScript do.
func UTF16Units(text string) int {
	count := 0
	for _, r := range text {
		count += utf16.RuneLen(r)
	}
	return count
}

// Bytes counts the bytes of the text in UTF-8.
func Bytes(text string) int { return len(text) }
