package typedtime

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/say"
)

// day is what was said of the date. A zero field was left out.
type day struct {
	year, month, ofMonth int
	// weekday counts from 1 for Sunday, and fromToday from 1 for today.
	weekday, fromToday int
}

var (
	yearFirst = regexp.MustCompile(`^(\d{4})[-./](\d\d?)[-./](\d\d?)$`)
	yearLast  = regexp.MustCompile(`^(\d\d?)([-./])(\d\d?)(?:[-./](\d{4}|\d\d))?$`)
	aYear     = regexp.MustCompile(`^20\d\d$`)

	namedDays = map[string]int{"today": 1, "bugun": 1, "tomorrow": 2, "yarin": 2}
)

// names is worked out when first needed, since it reads the whole catalogue of sentences.
var names = sync.OnceValues(func() (months, weekdays map[string]int) {
	months, weekdays = map[string]int{"sept": 9}, map[string]int{"tues": 3, "thur": 5, "thurs": 5}
	for _, language := range say.Languages {
		for month := time.January; month <= time.December; month++ {
			name := prose.Fold(language.Month(month))
			months[name], months[name[:3]] = int(month), int(month)
		}
		for weekday := time.Sunday; weekday <= time.Saturday; weekday++ {
			weekdays[prose.Fold(language.Weekday(weekday))], weekdays[prose.Fold(language.ShortWeekday(weekday))] = int(weekday)+1, int(weekday)+1
		}
	}
	return months, weekdays
})

// readDate also gives the words that it did not use.
func readDate(words []string) (d day, rest []string, err error) {
	months, weekdays := names()
	for _, word := range words {
		switch word = strings.TrimSuffix(word, "."); {
		case namedDays[word] > 0 && d.fromToday == 0:
			d.fromToday = namedDays[word]
		case weekdays[word] > 0 && d.weekday == 0:
			d.weekday = weekdays[word]
		default:
			rest = append(rest, word)
		}
	}
	if at := slices.IndexFunc(rest, func(word string) bool { return months[word] > 0 }); at >= 0 {
		return d.withMonthAt(rest, at)
	}
	for at, word := range rest {
		if match := yearFirst.FindStringSubmatch(word); match != nil {
			d.year, d.month, d.ofMonth = number(match[1]), number(match[2]), number(match[3])
		} else if match := yearLast.FindStringSubmatch(word); match == nil || len(rest) == 1 && match[2] == "." && match[4] == "" {
			continue // Alone, 17.05 is a time.
		} else if d, err = d.withNumbers(match); err != nil {
			return d, nil, err
		}
		if d.month == 0 || d.ofMonth == 0 {
			return d, nil, unreadable()
		}
		return d, slices.Delete(rest, at, at+1), nil
	}
	return d, rest, nil
}

func (d day) withMonthAt(words []string, at int) (day, []string, error) {
	months, _ := names()
	d.month = months[words[at]]
	from, to := at, at+1
	switch {
	case at > 0 && number(words[at-1]) > 0:
		d.ofMonth, from = number(words[at-1]), at-1
	case to < len(words) && number(words[to]) > 0:
		d.ofMonth, to = number(words[to]), to+1
	default:
		return d, nil, unreadable()
	}
	if to < len(words) && aYear.MatchString(words[to]) {
		d.year, to = number(words[to]), to+1
	}
	return d, slices.Delete(words, from, to), nil
}

// withNumbers takes the day to come first after full stops, as it does wherever they are used.
func (d day) withNumbers(match []string) (day, error) {
	d.ofMonth, d.month, d.year = number(match[1]), number(match[3]), number(match[4])
	if len(match[4]) == 2 {
		d.year += 2000
	}
	switch {
	case match[2] == ".":
	case d.month > 12:
		d.ofMonth, d.month = d.month, d.ofMonth
	case d.ofMonth <= 12 && d.ofMonth != d.month:
		return d, refusal.New(refusal.InvalidParameter, "at", "In %s, either number could be the month. Write the month’s name, as in 17 May 9:30.", match[0])
	}
	return d, nil
}

// next gives the midnight, written as if in UTC, of the first day from today that fits.
func (d day) next(now time.Time, sinceMidnight time.Duration) (time.Time, error) {
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, time.UTC)
	date := today.AddDate(0, 0, max(d.fromToday-1, 0))
	switch {
	case d.month > 0:
		year := today.Year()
		if d.year > 0 {
			year = d.year
		} else if time.Date(year, time.Month(d.month), d.ofMonth, 0, 0, 0, 0, time.UTC).Before(today) {
			year++
		}
		named := time.Date(year, time.Month(d.month), d.ofMonth, 0, 0, 0, 0, time.UTC)
		if named.Day() != d.ofMonth || int(named.Month()) != d.month {
			return date, refusal.New(refusal.InvalidParameter, "at", "The calendar has no such day.")
		}
		if d.fromToday > 0 && !named.Equal(date) {
			return date, twoDays()
		}
		date = named
	case d.fromToday == 0:
		if sinceMidnight <= time.Duration(now.Hour())*time.Hour+time.Duration(now.Minute())*time.Minute {
			date = date.AddDate(0, 0, 1)
		}
		for !d.fallsOn(date) {
			date = date.AddDate(0, 0, 1)
		}
	}
	if !d.fallsOn(date) {
		return date, twoDays()
	}
	return date, nil
}

func (d day) fallsOn(date time.Time) bool {
	return d.weekday == 0 || int(date.Weekday())+1 == d.weekday
}

func twoDays() error {
	return refusal.New(refusal.InvalidParameter, "at", "That names two different days. Write only one of them.")
}
