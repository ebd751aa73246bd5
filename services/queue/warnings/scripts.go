package warnings

import (
	"slices"
	"strings"
	"unicode"

	"github.com/pendra/pendra/internal/prose"
)

// latinTwins maps the letters that pass for plain Latin ones. Host names are in lower case by now.
var latinTwins = map[rune]rune{
	// Cyrillic
	'а': 'a', 'с': 'c', 'ԁ': 'd', 'е': 'e', 'һ': 'h', 'і': 'i', 'ј': 'j', 'ӏ': 'l', 'о': 'o', 'р': 'p',
	'ԛ': 'q', 'ѕ': 's', 'ѵ': 'v', 'ԝ': 'w', 'ѡ': 'w', 'х': 'x', 'у': 'y', 'ү': 'y',
	// Greek
	'α': 'a', 'ι': 'i', 'ϳ': 'j', 'κ': 'k', 'ο': 'o', 'ρ': 'p', 'υ': 'u', 'ν': 'v', 'χ': 'x', 'γ': 'y',
	// Armenian
	'ց': 'g', 'հ': 'h', 'ո': 'n', 'օ': 'o', 'զ': 'q', 'ս': 'u',
	// Phonetic letters and small capitals
	'ɑ': 'a', 'ᴄ': 'c', 'ɡ': 'g', 'ɢ': 'g', 'ɩ': 'i', 'ɪ': 'i', 'ȷ': 'j', 'ᴋ': 'k', 'ǀ': 'l', 'ʟ': 'l', 'ᴍ': 'm',
	'ɴ': 'n', 'ᴏ': 'o', 'ʀ': 'r', 'ꜱ': 's', 'ᴛ': 't', 'ᴜ': 'u', 'ᴠ': 'v', 'ᴡ': 'w', 'ʏ': 'y', 'ᴢ': 'z',
}

// homeDomains are the Latin top-level domains under which a name in another alphabet is to be expected.
var homeDomains = map[string][]string{
	"Cyrillic": {"bg", "by", "kg", "kz", "mk", "mn", "rs", "ru", "su", "tj", "ua", "uz"},
	"Greek":    {"cy", "gr"},
	"Armenian": {"am"},
}

// writtenTogether are the scripts that one word of Japanese, Korean or Chinese may have.
var writtenTogether = [][]string{
	{"Latin", "Han", "Hiragana", "Katakana"}, {"Latin", "Han", "Hangul"}, {"Latin", "Han", "Bopomofo"},
}

// disguise says whether a host's own letters mislead, and what they read as if that is plain Latin.
func disguise(host string) (readsAs string, found bool) {
	if prose.IsASCII(host) {
		return "", false
	}
	labels := strings.Split(host, ".")
	tld := labels[len(labels)-1]
	found = slices.ContainsFunc(labels, func(label string) bool {
		return passesForLatin(label, tld) || slices.ContainsFunc(strings.Split(label, "-"), mixesScripts)
	})
	if latin := readAsLatin(host); found && prose.IsASCII(latin) {
		return latin, true
	}
	return "", found
}

func passesForLatin(label, tld string) bool {
	if prose.IsASCII(label) || !prose.IsASCII(readAsLatin(label)) || !prose.IsASCII(tld) {
		return false
	}
	scripts := scriptsOf(label)
	return len(scripts) != 1 || !slices.Contains(homeDomains[scripts[0]], tld)
}

func mixesScripts(word string) bool {
	scripts := scriptsOf(word)
	return len(scripts) > 1 && !slices.ContainsFunc(writtenTogether, func(together []string) bool {
		return !slices.ContainsFunc(scripts, func(script string) bool { return !slices.Contains(together, script) })
	})
}

func scriptsOf(word string) []string {
	var scripts []string
	for _, r := range word {
		if unicode.In(r, unicode.Common, unicode.Inherited) ||
			slices.ContainsFunc(scripts, func(script string) bool { return unicode.Is(unicode.Scripts[script], r) }) {
			continue
		}
		for script, letters := range unicode.Scripts {
			if unicode.Is(letters, r) {
				scripts = append(scripts, script)
				break
			}
		}
	}
	return scripts
}

func readAsLatin(text string) string {
	return strings.Map(func(r rune) rune {
		if twin, found := latinTwins[r]; found {
			return twin
		}
		return r
	}, text)
}
