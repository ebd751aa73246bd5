package search

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/pendra/pendra/services/scout/fetch"
)

// explain turns a reply that is not a success into an error.
func explain(p provider, r *fetch.Response, key string) error {
	if r.Redirects() {
		return fetch.Errorf(fetch.Permanent, "%s answered with a redirect, which a search does not follow; check its address in the search settings", p.name())
	}
	if refusal := p.refusal(r); refusal != nil {
		return refusal
	}
	failure := fetch.StatusError(r)
	failure.Cause = fmt.Sprintf("the search at %s failed: %s", p.name(), failure.Cause)
	if r.Status == http.StatusNotFound {
		failure.Cause += "; check its address in the search settings"
	} else if detail := errorDetail(r.Body); detail != "" {
		// Redacted before it is cut, which could leave a part of the key.
		failure.Cause += fmt.Sprintf(" (it said %.200q)", redact(detail, key))
	}
	return failure
}

// errorDetail finds the message, which is at error.detail for Brave, at
// detail.error for Tavily and at error for SearXNG.
func errorDetail(body []byte) string {
	var value any
	if json.Unmarshal(body, &value) != nil {
		return ""
	}
	for {
		switch v := value.(type) {
		case string:
			return v
		case map[string]any:
			if value = v["error"]; value == nil {
				value = v["detail"]
			}
		default:
			return ""
		}
	}
}

func redact(text, key string) string {
	if key == "" {
		return text
	}
	return strings.ReplaceAll(text, key, "[key]")
}

func keyRefused(p provider) *fetch.Error {
	return fetch.Errorf(fetch.Permanent, "%s refused the key; enter a valid one in the search settings", p.name())
}

// quotaUsedUp is permanent, since trying again soon cannot help.
func quotaUsedUp(p provider) *fetch.Error {
	return fetch.Errorf(fetch.Permanent, "the quota at %s is used up; wait for it to renew, or raise the plan's limit", p.name())
}

func unexpectedReply(p provider) *fetch.Error {
	return fetch.Errorf(fetch.Permanent, "the reply is not a list of search results from %s; check its address in the search settings", p.name())
}
