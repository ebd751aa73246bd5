package bluesky

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// FacetKind is what a facet points to, spelled as in app.bsky.richtext.facet.
type FacetKind string

// The kinds of facet.
const (
	Link    FacetKind = "link"
	Mention FacetKind = "mention"
	Tag     FacetKind = "tag"
)

// Facet marks a range of a post's text. Bluesky links nothing that has none.
type Facet struct {
	Kind FacetKind
	// Start and End are offsets in UTF-8 bytes; End is exclusive.
	Start, End int
	// Value is the full address, the handle without its @, or the tag without its #.
	Value string
}

// Facets finds what Bluesky's own app would link, in order. Where the app would
// mark one facet inside another, only the outer one is kept.
func Facets(text string) []Facet {
	var facets []Facet
	previous := ' '
	for at := 0; at < len(text); {
		if kind, value, length := facetAt(text[at:], previous); length > 0 {
			facets = append(facets, Facet{Kind: kind, Start: at, End: at + length, Value: value})
			at += length
			previous, _ = utf8.DecodeLastRuneInString(text[:at])
			continue
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		previous, at = r, at+size
	}
	return facets
}

// facetAt reads the facet that text starts with; its length is 0 if there is none.
func facetAt(text string, previous rune) (kind FacetKind, value string, length int) {
	if !isSpace(previous) && previous != '(' {
		return "", "", 0
	}
	switch first, _ := utf8.DecodeRuneInString(text); {
	case first == '@':
		value, length = readMention(text)
		return Mention, value, length
	case first == '$':
		value, length = readCashtag(text)
		return Tag, value, length
	case (first == '#' || first == '＃') && previous != '(':
		value, length = readHashtag(text)
		return Tag, value, length
	default:
		value, length = readLink(text)
		return Link, value, length
	}
}

// isSpace is JavaScript's idea of white space, which the app goes by.
func isSpace(r rune) bool { return r == '\uFEFF' || r != '\u0085' && unicode.IsSpace(r) }

// upTo returns text as far as the first rune that passes the test.
func upTo(text string, test func(rune) bool) string {
	if end := strings.IndexFunc(text, test); end >= 0 {
		return text[:end]
	}
	return text
}
