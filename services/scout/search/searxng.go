package search

import (
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/pendra/pendra/services/scout/fetch"
)

// searxngRegions has the languages that SearXNG's engines share, each with its
// regions. SearXNG accepts any other code too, but its engines then fall back
// on a default without saying so.
var searxngRegions = map[string]string{
	"af": "", "ar": "SA", "bg": "BG", "ca": "ES", "cs": "CZ", "cy": "", "da": "DK", "de": "AT BE CH DE",
	"el": "GR", "en": "AU CA GB HK IE IN NZ PH PK SG US ZA", "es": "AR CL CO ES MX PE VE", "et": "EE",
	"fa": "", "fi": "FI", "fil": "PH", "fr": "BE CA CH FR", "gl": "", "hi": "IN", "hr": "HR", "hu": "HU",
	"id": "ID", "it": "CH IT", "ja": "JP", "ko": "KR", "lt": "LT", "lv": "LV", "mi": "NZ", "nb": "NO",
	"nl": "BE NL", "nn": "NO", "pl": "PL", "pt": "BR PT", "ro": "RO", "ru": "RU", "sk": "SK", "sl": "SI",
	"sq": "", "sv": "FI SE", "th": "TH", "tr": "TR", "uk": "UA", "vi": "VN", "zh": "CN HK TW",
}

// SearXNG takes "!engine", "!!bang", ":language" and "<3" for commands.
var searxngTimeout = regexp.MustCompile(`^<\pN+$`)

type searxng struct{}

func (searxng) name() string   { return "SearXNG" }
func (searxng) needsKey() bool { return false }

func (searxng) request(q query, _ string) (fetch.APIRequest, applied, error) {
	text := withoutCommands(q.text)
	if text == "" {
		return fetch.APIRequest{}, applied{}, errEmptyQuery
	}
	parameters := url.Values{"q": {text}, "format": {"json"}}
	locale, filters := searxngLocale(q)
	if locale != "" {
		parameters.Set("language", locale)
	}
	if q.age != "" {
		parameters.Set("time_range", q.age)
	}
	return fetch.APIRequest{Method: http.MethodGet, URL: "/search?" + parameters.Encode(), Header: http.Header{}}, filters, nil
}

// withoutCommands leaves each word, but not the sign that makes it a command.
func withoutCommands(text string) string {
	var words []string
	for word := range strings.FieldsSeq(text) {
		if word = strings.TrimLeft(word, "!:"); searxngTimeout.MatchString(word) {
			word = word[1:]
		}
		if word != "" {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

// searxngLocale joins the two filters, since a country exists only as a language's region.
func searxngLocale(q query) (string, applied) {
	language := q.language
	if language == "no" {
		language = "nb"
	}
	regions, known := searxngRegions[language]
	switch {
	case listed(regions, q.country):
		return language + "-" + q.country, applied{language: true, country: true}
	case listed(regions, q.variant()):
		return language + "-" + q.variant(), applied{language: true}
	case language == "zh" && q.traditional():
		return "zh-TW", applied{language: true}
	default:
		return language, applied{language: known}
	}
}

func (searxng) refusal(r *fetch.Response) *fetch.Error {
	switch r.Status {
	case http.StatusForbidden:
		return fetch.Errorf(fetch.Permanent, "SearXNG answered HTTP 403, as it does when its JSON output is off; add json to search.formats in its settings.yml")
	case http.StatusTooManyRequests:
		failure := fetch.StatusError(r)
		failure.Cause = "SearXNG's limiter turned the search away; try again later, or add Pendra's address to pass_ip in its limiter.toml"
		return failure
	default:
		return nil
	}
}

func (s searxng) results(body []byte) ([]hit, error) {
	var reply struct {
		Results []struct{ Title, URL, Content, PublishedDate string }
		// Each is an engine's name and the reason.
		Unresponsive [][]string `json:"unresponsive_engines"`
	}
	if json.Unmarshal(body, &reply) != nil || reply.Results == nil {
		return nil, unexpectedReply(s)
	}
	if len(reply.Results) == 0 && len(reply.Unresponsive) > 0 {
		var engines []string
		for _, engine := range reply.Unresponsive {
			engines = append(engines, strings.Join(engine, ": "))
		}
		return nil, fetch.Errorf(fetch.Temporary, "SearXNG gave no results, and its engines were unresponsive: %.200q", strings.Join(engines, "; "))
	}
	var hits []hit
	for _, r := range reply.Results {
		hits = append(hits, hit{r.Title, r.URL, r.Content, r.PublishedDate})
	}
	return hits, nil
}
