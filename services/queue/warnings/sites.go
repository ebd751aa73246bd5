package warnings

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/pendra/pendra/internal/prose"
)

// shortestMistyped is the length from which a name one edit away is rarely an honest other name.
const shortestMistyped = 6

// sites is a set of hosts, indexed so that finding the one that another imitates does not read them all.
type sites struct {
	all     map[string]bool
	byShape map[string]string
	byStem  func() map[stem][]*host // built on first use, which most posts do not come to
}

// stem is a name less at most one letter. Two names that are one edit apart have a stem in common.
type stem struct{ name, suffix string }

func stems(h host) []stem {
	all := []stem{{h.name, h.suffix}}
	for at, r := range h.name {
		all = append(all, stem{h.name[:at] + h.name[at+utf8.RuneLen(r):], h.suffix})
	}
	return all
}

// newSites takes hosts or whole addresses.
func newSites(addresses []string) sites {
	s := sites{all: map[string]bool{}, byShape: map[string]string{}}
	var long []*host
	for _, address := range addresses {
		h, ok := parseHost(authority(address))
		if !ok || h.name == "" || s.has(h) {
			continue
		}
		s.all[h.site()] = true
		s.byShape[shape(h.site())] = h.site()
		if utf8.RuneCountInString(h.name) >= shortestMistyped {
			long = append(long, &h)
		}
	}
	s.byStem = sync.OnceValue(func() map[stem][]*host {
		index := make(map[stem][]*host, len(long)*shortestMistyped)
		for _, h := range long {
			for _, key := range stems(*h) {
				index[key] = append(index[key], h)
			}
		}
		return index
	})
	return s
}

func (s sites) has(h host) bool { return s.all[h.site()] }

// imitatedBy returns the site that a host outside the set could be taken for, if any.
func (s sites) imitatedBy(h host) string {
	if h.name == "" {
		return ""
	}
	for _, reading := range []string{h.site(), strings.ReplaceAll(h.site(), "1", "i")} {
		if site := s.byShape[shape(reading)]; site != "" {
			return site
		}
	}
	// Any other change of suffix is usually the same owner in another country.
	if com := h.name + ".com"; s.all[com] && (h.suffix == "co" || h.suffix == "cm" || h.suffix == "om") {
		return com
	}
	for _, key := range stems(h) {
		for _, known := range s.byStem()[key] {
			if oneEditApart([]rune(h.name), []rune(known.name)) {
				return known.site()
			}
		}
	}
	return s.usedAsSubdomain(h)
}

// usedAsSubdomain finds example.com in example.com.other.net and in example.com-login.net, but not in example.com.tr.
func (s sites) usedAsSubdomain(h host) string {
	const mostLabelsInSite = 4
	labels := strings.Split(strings.TrimSuffix(h.unicode, "."+h.suffix), ".")
	for last, label := range labels {
		site, _, hyphenated := strings.Cut(label, "-")
		if last == len(labels)-1 && !hyphenated {
			break
		}
		for first := last - 1; first >= 0 && last-first < mostLabelsInSite; first-- {
			if site = labels[first] + "." + site; s.all[site] {
				return site
			}
		}
	}
	return ""
}

var sameShapes = strings.NewReplacer("0", "o", "1", "l", "rn", "m", "vv", "w")

// shape is equal for names that look the same at a glance.
func shape(name string) string {
	if !prose.IsASCII(name) {
		name = prose.Fold(readAsLatin(name))
	}
	return sameShapes.Replace(name)
}

// oneEditApart allows a letter added, removed, replaced or swapped with the next.
func oneEditApart(a, b []rune) bool {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	switch {
	case len(a) == 1 && len(b) == 1:
		return !unicode.IsDigit(a[0]) || !unicode.IsDigit(b[0]) // channel4 and channel5 are just two names
	case len(a) == 2 && len(b) == 2:
		return a[0] == b[1] && a[1] == b[0]
	default:
		return len(a)+len(b) == 1
	}
}
