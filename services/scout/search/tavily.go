package search

import (
	"encoding/json"
	"net/http"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"github.com/pendra/pendra/services/scout/fetch"
)

const (
	tavilyMaxCharacters = 400

	tavilyPlanLimit       = 432
	tavilyPayAsYouGoLimit = 433

	// Tavily takes only these countries, and by their English names.
	tavilyCountries = `AD AE AF AL AM AO AR AT AU AZ BA BB BD BE BF BG BH BI BJ BN BO BR BS BT BW BY BZ
		CA CF CG CH CL CM CN CO CR CU CV CY CZ DE DJ DK DO DZ EC EE EG ER ES ET FI FJ FR
		GA GB GE GH GM GN GQ GR GT HN HR HT HU ID IE IL IN IQ IR IS IT JM JO JP
		KE KG KH KM KP KR KW KZ LB LI LK LR LS LT LU LV LY MA MC MD ME MG MK ML MM MN MR MT MU MV MW MX MY MZ
		NA NE NG NI NL NO NP NZ OM PA PE PG PH PK PL PT PY QA RO RS RU RW
		SA SD SE SG SI SK SN SO SS SV SY TD TG TH TJ TM TN TR TT TW TZ UA UG US UY UZ VE VN YE ZA ZM ZW`
)

// tavilySpellings are the names on which Tavily and editions of CLDR disagree.
var tavilySpellings = map[string]string{
	"BA": "bosnia and herzegovina", "CG": "congo", "CV": "cape verde", "CZ": "czech republic",
	"MK": "north macedonia", "MM": "myanmar", "TR": "turkey", "TT": "trinidad and tobago",
}

type tavily struct{}

func (tavily) name() string   { return "Tavily" }
func (tavily) needsKey() bool { return true }

func (t tavily) request(q query, key string) (fetch.APIRequest, applied, error) {
	if err := q.checkLength(t, tavilyMaxCharacters); err != nil {
		return fetch.APIRequest{}, applied{}, err
	}
	fields := map[string]any{
		"query":        q.text,
		"max_results":  q.limit,
		"search_depth": "basic",   // one credit
		"topic":        "general", // the only one that takes a country
	}
	// Tavily takes ISO 639-1 codes, which have two letters.
	filters := applied{language: len(q.language) == 2, country: listed(tavilyCountries, q.country)}
	if filters.language {
		fields["language"], fields["filter_by_language"] = q.language, true
	}
	if filters.country {
		fields["country"] = tavilyCountry(q.country)
	}
	if q.age != "" {
		fields["time_range"] = q.age
	}
	body, err := json.Marshal(fields)
	if err != nil {
		return fetch.APIRequest{}, applied{}, fetch.Errorf(fetch.Permanent, "the query cannot be encoded: %v", err)
	}
	return fetch.APIRequest{
		Method: http.MethodPost,
		URL:    "/search",
		Header: http.Header{"Authorization": {"Bearer " + key}, "Content-Type": {"application/json"}},
		Body:   body,
	}, filters, nil
}

func tavilyCountry(code string) string {
	if name, ok := tavilySpellings[code]; ok {
		return name
	}
	return strings.ToLower(display.English.Regions().Name(language.MustParseRegion(code)))
}

func (t tavily) refusal(r *fetch.Response) *fetch.Error {
	switch r.Status {
	case http.StatusUnauthorized, http.StatusForbidden:
		return keyRefused(t)
	case tavilyPlanLimit, tavilyPayAsYouGoLimit:
		return quotaUsedUp(t)
	default:
		return nil
	}
}

func (t tavily) results(body []byte) ([]hit, error) {
	var reply struct {
		Results []struct {
			Title, URL, Content string
			PublishedDate       string `json:"published_date"`
		}
	}
	if json.Unmarshal(body, &reply) != nil || reply.Results == nil {
		return nil, unexpectedReply(t)
	}
	var hits []hit
	for _, r := range reply.Results {
		hits = append(hits, hit{r.Title, r.URL, r.Content, r.PublishedDate})
	}
	return hits, nil
}
