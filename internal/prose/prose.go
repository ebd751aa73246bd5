// Package prose holds the few things that Pendra does to people's text.
package prose

import (
	"slices"
	"strings"
	"unicode"

	"github.com/clipperhouse/uax29/v2/graphemes"
	"golang.org/x/text/unicode/norm"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Tidy gives text one kind of line end and no space around it. A draft is tidied
// before anyone sees it, so that a trip through a browser's form is not an edit.
func Tidy(text string) string { return strings.TrimSpace(lineEnds.Replace(text)) }

// TidyAll is Tidy for each part of a post.
func TidyAll(parts []string) []string {
	tidy := make([]string, len(parts))
	for i, part := range parts {
		tidy[i] = Tidy(part)
	}
	return tidy
}

// Storable drops from outside text what PostgreSQL would refuse.
func Storable(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "")
}

// Join gives a thread as one text.
func Join(parts []string) string { return strings.Join(parts, "\n\n") }

// Shorten keeps at most limit code points, without splitting what reads as one
// character, and says whether it cut anything.
func Shorten(text string, limit int) (string, bool) {
	if len(text) <= limit {
		return text, false
	}
	end, count := len(text), 0
	for i := range text {
		if count++; count > limit {
			end = i
			break
		}
	}
	if end == len(text) {
		return text, false
	}
	// Only the last word needs to be split into clusters.
	from := max(0, strings.LastIndexByte(text[:end], ' '))
	for clusters := graphemes.FromString(text[from:]); clusters.Next(); {
		if from+clusters.End() > end {
			if whole := from + clusters.Start(); whole > 0 {
				end = whole
			}
			break
		}
	}
	return text[:end], true
}

var plainLetters = strings.NewReplacer("ı", "i", "ß", "ss", "ø", "o", "ł", "l", "đ", "d", "æ", "ae", "œ", "oe", "ς", "σ")

// Fold drops letter case and accents, so that "ÇAY", "çay" and "cay" are equal.
func Fold(text string) string {
	if IsASCII(text) {
		return strings.ToLower(text)
	}
	return plainLetters.Replace(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text)))
}

// Words lists the distinct folded words of a text, for searching. They hold
// letters, marks and digits only. In scripts written without spaces, each character is a word.
func Words(text string) []string {
	const longestWord = 100
	words := []string{}
	var word []rune
	flush := func() {
		if len(word) > 0 {
			words = append(words, string(word[:min(len(word), longestWord)]))
			word = word[:0]
		}
	}
	for _, r := range Fold(text) {
		switch {
		case IsUnspaced(r):
			flush()
			words = append(words, string(r))
		case IsWordPart(r):
			word = append(word, r)
		default:
			flush()
		}
	}
	flush()
	slices.Sort(words)
	return slices.Compact(words)
}
