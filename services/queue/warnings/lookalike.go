package warnings

import (
	"strings"

	"github.com/pendra/pendra/internal/platform/link"
)

func lookalikeHosts(links []foundLink, origins []Origin, knownHosts []string) []Warning {
	if len(links) == 0 {
		return nil
	}
	originHosts := make([]string, len(origins))
	for i, origin := range origins {
		originHosts[i] = origin.URL
	}
	approved, drawnOn := newSites(knownHosts), newSites(originHosts)

	var warnings []Warning
	checked, warned := map[string]bool{}, map[string]bool{}
	for _, l := range links {
		written := authority(l.beforeProse)
		if checked[written] {
			continue
		}
		checked[written] = true
		h, ok := parseHost(written)
		if !ok || warned[h.ascii] {
			continue
		}
		if imitated, found := imitation(written, h, approved, drawnOn); found {
			warned[h.ascii] = true
			if warnings = append(warnings, newWarning(LookalikeHost, h.ascii, imitated)); len(warnings) == mostLookalikes {
				break
			}
		}
	}
	return warnings
}

// imitation says whether a host is made to mislead, and what it passes for if that can be told.
func imitation(written string, h host, approved, drawnOn sites) (imitated string, found bool) {
	if before, _, ok := strings.CutLast(written, "@"); ok {
		user, _, _ := strings.Cut(before, ":")
		return user, true
	}
	if approved.has(h) {
		return "", false
	}
	// Being in an origin clears a host of nothing else: that is where a look-alike would come from.
	if imitated = approved.imitatedBy(h); imitated == "" && !drawnOn.has(h) {
		imitated = drawnOn.imitatedBy(h)
	}
	if imitated != "" {
		return imitated, true
	}
	return disguise(h.unicode)
}

// authority returns the user, host and port of a link. Browsers take a backslash for a slash.
func authority(text string) string {
	text = text[link.SchemeLength(text):]
	if end := strings.IndexAny(text, `/?#\`); end >= 0 {
		return text[:end]
	}
	return text
}
