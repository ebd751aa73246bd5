package search

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/language"

	"github.com/pendra/pendra/services/scout/fetch"
	"github.com/pendra/pendra/services/scout/plaintext"
)

// MaxResults is the most results that one search gives.
const MaxResults = 20

// query is a Query that has been checked, with its codes in one spelling.
type query struct {
	text     string
	language string // without script or region, such as "pt"; may be empty
	tag      language.Tag
	country  string // in upper case; may be empty
	age      string
	limit    int
}

func (q Query) check() (query, error) {
	checked := query{age: q.Age, limit: q.Limit}
	checked.text, _ = plaintext.FromText(q.Text, math.MaxInt)
	switch {
	case checked.text == "":
		return query{}, errEmptyQuery
	case q.Limit < 1 || q.Limit > MaxResults:
		return query{}, fetch.Errorf(fetch.Permanent, "the limit must be from 1 to %d", MaxResults)
	case !slices.Contains([]string{"", "day", "week", "month", "year"}, q.Age):
		return query{}, fetch.Errorf(fetch.Permanent, "the age must be day, week, month or year")
	}
	if q.Language != "" {
		tag, err := language.Parse(q.Language)
		base, confidence := tag.Base()
		if err != nil || confidence != language.Exact {
			return query{}, fetch.Errorf(fetch.Permanent, "%.40q is not a language code such as tr or pt-BR", q.Language)
		}
		checked.tag, checked.language = tag, base.String()
	}
	if q.Country != "" {
		region, err := language.ParseRegion(q.Country)
		// Canonicalize turns the common "UK" into "GB".
		if region = region.Canonicalize(); err != nil || !region.IsCountry() {
			return query{}, fetch.Errorf(fetch.Permanent, "%.40q is not a country code such as TR or BR", q.Country)
		}
		checked.country = region.String()
	}
	return checked, nil
}

var errEmptyQuery = fetch.Errorf(fetch.Permanent, "the query has no words to search for")

// variant returns the region whose form of the language is wanted: the one in
// the language tag, or else the country.
func (q query) variant() string {
	if region, confidence := q.tag.Region(); confidence == language.Exact {
		return region.String()
	}
	return q.country
}

// traditional reports whether Chinese is wanted in traditional characters.
func (q query) traditional() bool {
	if script, confidence := q.tag.Script(); confidence == language.Exact {
		return script.String() == "Hant"
	}
	return listed("TW HK MO", q.variant())
}

func (q query) checkLength(p provider, limit int) error {
	if length := utf8.RuneCountInString(q.text); length > limit {
		return fetch.Errorf(fetch.Permanent, "the query has %d characters, and %s takes at most %d", length, p.name(), limit)
	}
	return nil
}

// listed reports whether code is a word of list.
func listed(list, code string) bool {
	return slices.Contains(strings.Fields(list), code)
}
