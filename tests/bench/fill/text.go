package fill

import (
	"math/rand/v2"
	"strings"
)

// Words to search for. Each but the absent one fills a page of every list, on every instance.
const (
	// CommonWord is in two texts of three.
	CommonWord = "the"
	// MiddlingWord is in one text of fifty: too few to be found by reading back, and too many to be read at once.
	MiddlingWord = "weather"
	// RareWord is only in the quiet account's texts, which are the oldest.
	RareWord   = "quokka"
	AbsentWord = "xylophone"
)

const vocabularySize = 50_000

// vocabulary has made-up words, the shortest first. None begins as a word to search for does.
var vocabulary = func() []string {
	const consonants, vowels = "bdfgklmnprstvz", "aeiou"
	endings := []string{"", "n", "s", "", "ring", "t", "ment"}
	words := make([]string, vocabularySize)
	for rank := range words {
		var word []byte
		for rest := rank + 1; rest > 0; rest /= len(consonants) * len(vowels) {
			word = append(word, consonants[rest%len(consonants)], vowels[rest/len(consonants)%len(vowels)])
		}
		words[rank] = string(word) + endings[rank%len(endings)]
	}
	return words
}()

// author writes texts whose words are as unevenly common as those of a real language. It is for one goroutine.
type author struct {
	*rand.Rand
	rank *rand.Zipf
}

func newAuthor(seed uint64) author {
	random := rand.New(rand.NewPCG(seed, 0))
	return author{random, rand.NewZipf(random, 1.05, 2.7, vocabularySize-1)}
}

// sentence has from fewest to twice as many words.
func (a author) sentence(fewest int) string {
	var text strings.Builder
	for range fewest + a.IntN(fewest+1) {
		text.WriteString(vocabulary[a.rank.Uint64()])
		text.WriteByte(' ')
	}
	written := text.String()
	return strings.ToUpper(written[:1]) + written[1:len(written)-1] + "."
}

// Sentence is a new text in the words of those that an instance is filled with.
func Sentence() string { return newAuthor(rand.Uint64()).sentence(14) }

// post fits every platform.
func (a author) post() string {
	var text strings.Builder
	text.WriteString(a.sentence(7) + " " + a.sentence(7))
	for _, sometimes := range []struct {
		percent int
		text    string
	}{{67, CommonWord}, {2, MiddlingWord}, {10, "Günaydın 🌤"}, {15, "https://example.com/notes"}} {
		if a.IntN(100) < sometimes.percent {
			text.WriteString(" " + sometimes.text)
		}
	}
	return text.String()
}
