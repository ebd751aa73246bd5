package search

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/pendra/pendra/services/scout/fetch"
)

// Brave refuses a whole request for a code that is not on its lists.
const (
	braveMaxCharacters = 400
	braveMaxWords      = 50

	braveCountries = `AR AT AU BE BR CA CH CL CN DE DK ES FI FR GB HK ID IN IT JP KR MX MY NL NO NZ
		PH PL PT RU SA SE TR TW US ZA`
	// Those that Brave spells as ISO 639-1 does; braveLanguage has the rest.
	braveLanguages = `ar bg bn ca cs da de en es et eu fi fr gl gu he hi hr hu is it kn ko lt lv ml mr
		ms nb nl pa pl ro ru sk sl sr sv ta te th tr uk vi`
)

type brave struct{}

func (brave) name() string   { return "Brave Search" }
func (brave) needsKey() bool { return true }

func (b brave) request(q query, key string) (fetch.APIRequest, applied, error) {
	if err := q.checkLength(b, braveMaxCharacters); err != nil {
		return fetch.APIRequest{}, applied{}, err
	}
	if words := len(strings.Fields(q.text)); words > braveMaxWords {
		return fetch.APIRequest{}, applied{}, fetch.Errorf(fetch.Permanent, "the query has %d words, and %s takes at most %d", words, b.name(), braveMaxWords)
	}

	parameters := url.Values{
		"q":                {q.text},
		"count":            {strconv.Itoa(q.limit)},
		"country":          {"ALL"}, // left out, it would mean the US
		"result_filter":    {"web"},
		"text_decorations": {"false"},
	}
	language := braveLanguage(q)
	filters := applied{language: language != "", country: listed(braveCountries, q.country)}
	if filters.language {
		parameters.Set("search_lang", language)
	}
	if filters.country {
		parameters.Set("country", q.country)
	}
	if q.age != "" {
		parameters.Set("freshness", "p"+q.age[:1]) // pd, pw, pm or py
	}
	return fetch.APIRequest{
		Method: http.MethodGet,
		URL:    "/res/v1/web/search?" + parameters.Encode(),
		Header: http.Header{"X-Subscription-Token": {key}},
	}, filters, nil
}

func braveLanguage(q query) string {
	switch {
	case q.language == "ja":
		return "jp"
	case q.language == "no":
		return "nb"
	case q.language == "en" && q.variant() == "GB":
		return "en-gb"
	case q.language == "pt" && q.variant() == "PT":
		return "pt-pt"
	case q.language == "pt":
		return "pt-br"
	case q.language == "zh" && q.traditional():
		return "zh-hant"
	case q.language == "zh":
		return "zh-hans"
	case listed(braveLanguages, q.language):
		return q.language
	default:
		return ""
	}
}

func (b brave) refusal(r *fetch.Response) *fetch.Error {
	var reply struct{ Error struct{ Code string } }
	_ = json.Unmarshal(r.Body, &reply) // without a code, the status decides
	switch code := reply.Error.Code; {
	case code == "SUBSCRIPTION_TOKEN_INVALID", r.Status == http.StatusUnauthorized, r.Status == http.StatusForbidden:
		return keyRefused(b)
	case code == "QUOTA_LIMITED", r.Status == http.StatusPaymentRequired,
		r.Status == http.StatusTooManyRequests && monthIsSpent(r.Header):
		return quotaUsedUp(b)
	default:
		return nil
	}
}

// monthIsSpent reads headers of the form "per second, per month". A monthly
// limit of 0 means that there is none.
func monthIsSpent(header http.Header) bool {
	_, limit, _ := strings.Cut(header.Get("X-RateLimit-Limit"), ",")
	_, remaining, _ := strings.Cut(header.Get("X-RateLimit-Remaining"), ",")
	return strings.TrimSpace(remaining) == "0" && strings.TrimSpace(limit) != "0"
}

func (b brave) results(body []byte) ([]hit, error) {
	var reply struct {
		Type  string
		Query *struct{}
		// Web is absent when nothing matches.
		Web *struct {
			Results []struct {
				Title, URL, Description string
				PageAge                 string `json:"page_age"`
			}
		}
	}
	if json.Unmarshal(body, &reply) != nil || reply.Type != "search" && reply.Query == nil && reply.Web == nil {
		return nil, unexpectedReply(b)
	}
	var hits []hit
	if reply.Web != nil {
		for _, r := range reply.Web.Results {
			hits = append(hits, hit{r.Title, r.URL, r.Description, r.PageAge})
		}
	}
	return hits, nil
}
