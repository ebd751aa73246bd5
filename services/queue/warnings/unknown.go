package warnings

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pendra/pendra/internal/platform/link"
	"github.com/pendra/pendra/internal/weblink"
)

func unknownLinks(links []foundLink, origins []Origin) []Warning {
	if len(links) == 0 {
		return nil
	}
	cited := newCitedLinks(origins)
	var warnings []Warning
	seen, unlisted := map[string]bool{}, 0
	for _, l := range links {
		if seen[l.text] {
			continue
		}
		seen[l.text] = true
		switch {
		case cited.has(l.text) || l.beforeProse != l.text && cited.has(l.beforeProse):
		case len(warnings) < mostUnknownLinks:
			warnings = append(warnings, newWarning(UnknownLink, l.text, ""))
		default:
			unlisted++
		}
	}
	if unlisted > 0 {
		warnings[len(warnings)-1].Detail = strconv.Itoa(unlisted)
	}
	return warnings
}

// address is a link in its one spelling.
type address struct {
	scheme     string // empty if the link had none
	host, path string
	parameters []string
}

func parseAddress(text string) (address, bool) {
	bare := link.SchemeLength(text) == 0
	if bare {
		text = "https://" + text
	}
	normal, err := weblink.Normalize(text)
	if err != nil {
		return address{}, false
	}
	a := address{host: weblink.Host(normal)}
	scheme, rest, _ := strings.Cut(normal, "://")
	if !bare {
		a.scheme = scheme
	}
	// In running text, there is no telling whether a last mark belongs to the link.
	const closing = "/=_-.,;:!?*')]"
	path, query, _ := strings.Cut(rest[len(a.host):], "?")
	a.path = strings.TrimRight(path, closing)
	for parameter := range strings.SplitSeq(query, "&") {
		if parameter = strings.TrimRight(parameter, closing); parameter != "" {
			a.parameters = append(a.parameters, parameter)
		}
	}
	return a, true
}

// covers says whether another address of the same page is this one, perhaps with parameters removed.
func (a address) covers(other address) bool {
	if a.scheme != other.scheme && a.scheme != "" && other.scheme != "" {
		return false
	}
	left := a.parameters
	for _, parameter := range other.parameters {
		at := slices.Index(left, parameter)
		if at < 0 {
			return false
		}
		left = left[at+1:]
	}
	return true
}

// citedLinks holds the links in a proposal's origins.
type citedLinks struct {
	written map[string]bool
	hosts   map[string]bool
	pages   map[string][]address
}

func newCitedLinks(origins []Origin) citedLinks {
	cited := citedLinks{map[string]bool{}, map[string]bool{}, map[string][]address{}}
	for _, origin := range origins {
		cited.add(origin.URL)
	}
	for _, origin := range origins {
		for _, l := range findLinks(origin.Text) {
			cited.add(l.text)
			cited.add(l.beforeProse)
		}
	}
	return cited
}

func (c citedLinks) add(text string) {
	// This keeps a look-up short. Further addresses of one page are still found as they were written.
	const mostPerPage = 32
	if c.written[text] {
		return
	}
	c.written[text] = true
	if a, ok := parseAddress(text); ok {
		c.hosts[strings.TrimPrefix(a.host, "www.")] = true
		if page := a.host + a.path; len(c.pages[page]) < mostPerPage {
			c.pages[page] = append(c.pages[page], a)
		}
	}
}

func (c citedLinks) has(text string) bool {
	if c.written[text] {
		return true
	}
	a, ok := parseAddress(text)
	if !ok {
		return false
	}
	// Naming the site that a story is from adds nothing to its address.
	if a.path == "" && len(a.parameters) == 0 && c.hosts[strings.TrimPrefix(a.host, "www.")] {
		return true
	}
	return slices.ContainsFunc(c.pages[a.host+a.path], func(cited address) bool { return cited.covers(a) })
}
