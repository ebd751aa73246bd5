// Package link finds the web addresses in plain text.
//
// X published where an address starts and ends, and other platforms follow it
// with small changes. The time taken is linear in the text, whatever it holds.
package link

import (
	"strings"
	"unicode/utf8"
)

// maxLength is the size in bytes above which an address stays plain text.
const maxLength = 4096

// Span is a range of bytes; End is exclusive.
type Span struct{ Start, End int }

// Syntax holds the points on which platforms differ.
type Syntax struct {
	// BareDomains makes example.com an address, though it has no scheme.
	BareDomains bool
	// AnyScript lets a path and a query go on beyond Latin and Cyrillic letters.
	AnyScript bool
}

// Find returns the addresses in text, in order.
func (s Syntax) Find(text string) []Span {
	var spans []Span
	previous := ' '
	for at := 0; at < len(text); {
		length := s.originLength(text[at:], previous)
		if length == 0 {
			r, size := utf8.DecodeRuneInString(text[at:])
			previous, at = r, at+size
			continue
		}
		length += s.pathLength(text[at+length:])
		length += s.queryLength(text[at+length:])
		if length <= maxLength {
			spans = append(spans, Span{at, at + length})
		}
		at += length
		previous, _ = utf8.DecodeLastRuneInString(text[:at])
	}
	return spans
}

// originLength measures the scheme, host and port that text starts with, if any.
func (s Syntax) originLength(text string, previous rune) int {
	if isAlphanumeric(previous) || strings.ContainsRune("@＠#＃$", previous) {
		return 0
	}
	scheme, host := SchemeLength(text), 0
	switch {
	case scheme > 0:
		host = hostLength(text[scheme:], isHostLetter)
	case s.BareDomains && !isLatin(previous) && !strings.ContainsRune("-_./", previous):
		// Latin only, since Chinese and Japanese put no space before a domain.
		host = hostLength(text, isLatin)
	}
	if host == 0 {
		return 0
	}
	return scheme + host + portLength(text[scheme+host:])
}

// SchemeLength measures the "http://" or "https://" that text starts with, if any.
func SchemeLength(text string) int {
	for _, scheme := range [...]string{"https://", "http://"} {
		if len(text) >= len(scheme) && strings.EqualFold(text[:len(scheme)], scheme) {
			return len(scheme)
		}
	}
	return 0
}

func portLength(text string) int {
	rest, found := strings.CutPrefix(text, ":")
	if !found {
		return 0
	}
	if digits := leading(rest, isDigit); digits != "" {
		return 1 + len(digits)
	}
	return 0
}

// leading returns the longest start of text whose runes all pass the test.
func leading(text string, test func(rune) bool) string {
	return text[:len(text)-len(strings.TrimLeftFunc(text, test))]
}
