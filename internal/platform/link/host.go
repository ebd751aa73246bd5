package link

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

const (
	maxLabelLength = 63
	// maxTLDRunes is the length of the longest top-level domain, in either spelling.
	maxTLDRunes = 24
)

// IsTLD says whether a label, in lower case, is a real top-level domain.
func IsTLD(label string) bool {
	encoded, err := idna.Punycode.ToASCII(label)
	if err != nil {
		return false
	}
	// The list has some only as "*.tld", and "_" is nobody's private suffix.
	_, icann := publicsuffix.PublicSuffix("_." + encoded)
	return icann
}

// hostLength measures the longest host name that text starts with, if any.
func hostLength(text string, isLetter func(rune) bool) int {
	length := 0
	for at := 0; ; {
		label := leading(text[at:], func(r rune) bool { return isLetter(r) || r == '-' || r == '_' })
		at += len(label)
		if !strings.HasPrefix(text[at:], ".") || !isLabel(label) {
			return length
		}
		at++
		// Only a subdomain may have an underscore.
		if tld := tldLength(text[at:]); tld > 0 && !strings.Contains(label, "_") {
			length = at + tld
		}
	}
}

func isLabel(label string) bool {
	// The size is checked before encoding too, because Punycode is quadratic.
	if label == "" || strings.Trim(label, "-_") != label || utf8.RuneCountInString(label) > maxLabelLength {
		return false
	}
	encoded, err := idna.Punycode.ToASCII(label)
	return err == nil && len(encoded) <= maxLabelLength
}

// tldLength measures the longest top-level domain that text starts with, if any.
// Letters of another script may follow it with no space between.
func tldLength(text string) int {
	length, end := 0, 0
	for range maxTLDRunes {
		r, size := utf8.DecodeRuneInString(text[end:])
		if size == 0 || !isHostLetter(r) && r != '-' {
			break
		}
		end += size
		next, _ := utf8.DecodeRuneInString(text[end:])
		if !isAlphanumeric(next) && !strings.ContainsRune("@+-", next) && IsTLD(strings.ToLower(text[:end])) {
			length = end
		}
	}
	return length
}
