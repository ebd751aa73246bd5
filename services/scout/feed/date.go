package feed

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/itlightning/dateparse"
	"github.com/mmcdole/gofeed"
)

var (
	// Go reads a zone's name, and "GMT+3", as UTC without complaint.
	namedZone    = regexp.MustCompile(`\s(?:(?:GMT|UTC)([+-])(\d\d?)(?::?(\d\d))?|([A-Z]{3,4}))$`)
	hasOffset    = regexp.MustCompile(`:\d\d ?[+-]\d\d:?\d\d`)
	dayOrMonth   = regexp.MustCompile(`^(\d\d?)/(\d\d?)/`)
	longerNames  = strings.NewReplacer("Sept ", "Sep ", "Tues,", "Tue,", "Thur,", "Thu,", "Thurs,", "Thu,")
	hoursFromUTC = map[string]int{
		"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "AKST": -9, "AKDT": -8, "HST": -10, "BRT": -3,
		"WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3, "TRT": 3,
		"HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
	}
)

func publishedAt(source *gofeed.Item) time.Time {
	if t := date(source.PublishedParsed, source.Published); !t.IsZero() {
		return t
	}
	return date(source.UpdatedParsed, source.Updated)
}

// date prefers gofeed's reading, and tries more spellings where there is none. What could
// mean several things gives no date: a scan shows an undated item, but would skip a misdated one.
func date(parsed *time.Time, written string) time.Time {
	if written = strings.TrimSpace(written); len(written) > 100 || isAmbiguous(written) {
		return time.Time{}
	}
	var offset time.Duration
	if zone := namedZone.FindStringSubmatch(written); zone != nil && zone[4] != "GMT" && zone[4] != "UTC" {
		var known bool
		if offset, known = offsetOf(zone); known {
			parsed, written = nil, strings.TrimSuffix(written, zone[0])
		} else if parsed == nil || !hasOffset.MatchString(written) {
			return time.Time{}
		}
	}
	if parsed == nil {
		t, err := dateparse.ParseStrict(longerNames.Replace(written))
		if err != nil {
			return time.Time{}
		}
		if parsed = &t; hasOffset.MatchString(written) {
			offset = 0 // As in "-0400 EDT".
		}
	}
	// Generators write the year 1 or the Unix epoch for "no date".
	if t := parsed.Add(-offset).UTC(); t.Year() > 1 && t.Year() <= 9999 && t.Unix() != 0 {
		return t
	}
	return time.Time{}
}

func isAmbiguous(written string) bool {
	numbers := dayOrMonth.FindStringSubmatch(written)
	if numbers == nil {
		return false
	}
	first, _ := strconv.Atoi(numbers[1])
	second, _ := strconv.Atoi(numbers[2])
	return first <= 12 && second <= 12 && first != second
}

func offsetOf(zone []string) (time.Duration, bool) {
	if name := zone[4]; name != "" {
		hours, known := hoursFromUTC[name]
		return time.Duration(hours) * time.Hour, known
	}
	offset, err := time.ParseDuration(zone[1] + zone[2] + "h0" + zone[3] + "m")
	return offset, err == nil
}
