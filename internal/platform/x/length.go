package x

import (
	"github.com/clipperhouse/uax29/v2/graphemes"
	"golang.org/x/text/unicode/norm"
)

const (
	linkWeight  = 23
	emojiWeight = 2
)

func weightedLength(text string) int {
	text = norm.NFC.String(text)
	length, at := 0, 0
	for _, span := range Links(text) {
		length += plainWeight(text[at:span.Start]) + linkWeight
		at = span.End
	}
	return length + plainWeight(text[at:])
}

func plainWeight(text string) int {
	weight := 0
	for clusters := graphemes.FromString(text); clusters.Next(); {
		if isEmojiSequence(clusters.Value()) {
			weight += emojiWeight
			continue
		}
		for _, r := range clusters.Value() {
			weight += runeWeight(r)
		}
	}
	return weight
}

func runeWeight(r rune) int {
	switch {
	case r <= 0x10FF, // the alphabets up to Georgian
		0x2000 <= r && r <= 0x200D, // spaces and joiners
		0x2010 <= r && r <= 0x201F, // dashes and quotation marks
		0x2032 <= r && r <= 0x2037: // primes
		return 1
	default:
		return 2
	}
}
