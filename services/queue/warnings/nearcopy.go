package warnings

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pendra/pendra/internal/prose"
)

const (
	// closeLikeness is the share of all their words that two posts must both have: two words in ten may differ.
	closeLikeness = 0.65
	// fewestWords keeps greetings and thanks, which are alike by nature, out of it.
	fewestWords = 5
)

func nearCopy(text string, earlier []Post) []Warning {
	if len(earlier) == 0 {
		return nil
	}
	own := terms(text)
	if len(own) < fewestWords {
		return nil
	}
	var closest []Warning
	best := 0.0
	for _, post := range earlier {
		theirs, shared := terms(withoutLinks(post.Text, findLinks(post.Text))), 0
		for term := range theirs {
			if own[term] {
				shared++
			}
		}
		if likeness := float64(shared) / float64(len(own)+len(theirs)-shared); likeness >= closeLikeness && likeness > best {
			best, closest = likeness, []Warning{newWarning(NearCopy, post.ID, post.Account)}
		}
	}
	return closest
}

// terms are a text's words. Where no spaces mark them, each three characters stand for one: any two long texts have
// much the same single characters.
func terms(text string) map[string]bool {
	const termLength = 3
	set := map[string]bool{}
	for _, word := range prose.Words(text) {
		if first, _ := utf8.DecodeRuneInString(word); !isUnspaced(first) {
			set[word] = true
		}
	}
	if !strings.ContainsFunc(text, isUnspaced) {
		return set
	}
	for run := range strings.FieldsFuncSeq(prose.Fold(text), func(r rune) bool { return !isUnspaced(r) }) {
		letters := []rune(run)
		for start := range max(1, len(letters)-termLength+1) {
			set[string(letters[start:min(start+termLength, len(letters))])] = true
		}
	}
	return set
}

// SearchWords picks up to six of a proposal's prose.Words, links aside, by which to look for posts like it.
func SearchWords(parts []string) []string {
	const most = 6
	text := prose.Join(parts)
	words := prose.Words(withoutLinks(text, findLinks(text)))
	slices.SortStableFunc(words, func(a, b string) int { return cmp.Compare(rarity(b), rarity(a)) })
	return words[:min(most, len(words))]
}

// rarity goes by length, which works in any language: common words are short.
func rarity(word string) int {
	const lettersPerIdeograph = 4
	switch first, _ := utf8.DecodeRuneInString(word); {
	case unicode.Is(unicode.Han, first):
		return lettersPerIdeograph
	case !strings.ContainsFunc(word, unicode.IsLetter):
		return 0 // numbers are what changes in a repeated post
	default:
		return utf8.RuneCountInString(word)
	}
}
