package mastodon

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

const (
	keyLife      = time.Hour
	limitWindow  = 3 * time.Hour
	maxPerWindow = 300
)

var (
	link          = regexp.MustCompile(`(?i)https?://[^\s<>]*[\pL\pN/]`)
	remoteMention = regexp.MustCompile(`(@\w+(?:[.-]+\w+)*)@[\pL\pN_.-]*[\pL\pN_]`)
	anyMention    = regexp.MustCompile(`\B@\w+(?:@[\w.-]*\w)?`)
	emphasis      = regexp.MustCompile(`\*([^*]+)\*`)
	iso639        = regexp.MustCompile(`^(?:[a-z]{2,3})?$`)
	visibilities  = []string{"public", "unlisted", "private", "direct"}
)

type request struct {
	Status      string   `json:"status"`
	Visibility  string   `json:"visibility"`
	Language    string   `json:"language"`
	InReplyToID string   `json:"in_reply_to_id"`
	MediaIDs    []string `json:"media_ids"`
	ContentType string   `json:"content_type"`
}

func (f *Fake) create(a *account, r *http.Request) reply {
	var asked request
	key := r.Header.Get("Idempotency-Key")
	if !f.world.Decode(r, &asked) {
		return refuse(http.StatusBadRequest, "Bad request")
	}
	if key == "" || !slices.Contains(visibilities, asked.Visibility) || !iso639.MatchString(asked.Language) {
		f.world.Complain("Mastodon got a status with the key %q, the visibility %q and the language %q", key, asked.Visibility, asked.Language)
	}
	if asked.InReplyToID != "" && a.status(asked.InReplyToID) == nil {
		return refuse(http.StatusNotFound, "The post you are trying to reply to does not appear to exist.")
	}
	if first := a.keys[key]; first != nil && !a.IgnoresKey && time.Since(first.At) < keyLife {
		return a.replay(first)
	}
	if count := len(a.statuses); count >= maxPerWindow {
		if wait := time.Until(a.statuses[count-maxPerWindow].At.Add(limitWindow)); wait > 0 {
			return throttled(wait)
		}
	}

	text := strings.Trim(asked.Status, " \t\n\v\f\r\x00")
	s := &status{source: a.respell(text), language: asked.Language, Text: text, Parent: asked.InReplyToID, Visibility: asked.Visibility}
	if a.Markdown && asked.ContentType != "text/plain" {
		s.Text = emphasis.ReplaceAllString(text, "$1")
	}
	switch {
	case text == "" && len(asked.MediaIDs) == 0:
		return invalid("Validation failed: Text can't be blank")
	case f.length(text) > f.server.MaxCharacters:
		return invalid("Validation failed: Text character limit exceeded")
	case len(asked.MediaIDs) > f.server.MaxMedia:
		return invalid("Cannot attach more files")
	}
	for _, id := range asked.MediaIDs {
		u := a.unattached(id)
		switch {
		case u == nil && f.server.IsOld:
			continue
		case u == nil:
			return invalid("Media " + id + " not found or already attached to another post")
		case u.pollsLeft > 0 || u.isBad:
			return invalid("Cannot attach files that have not finished processing. Try again in a moment!")
		}
		s.uploads = append(s.uploads, u)
	}
	a.keys[key] = f.show(a, s)
	return ok(a.json(s))
}

// respell writes each mention of a known account as the server has it, which it does before it stores a text.
func (a *account) respell(text string) string {
	return anyMention.ReplaceAllStringFunc(text, func(typed string) string {
		return cmp.Or(a.Accounts[strings.ToLower(typed)], typed)
	})
}

// replay does not compare the request with the first.
func (a *account) replay(first *status) reply {
	switch {
	case first.isDeleted:
		return notFound
	case a.ReplayFails:
		return refuse(http.StatusInternalServerError, "Internal Server Error")
	default:
		return ok(a.json(first))
	}
}

func (f *Fake) length(text string) (count int) {
	text = remoteMention.ReplaceAllString(link.ReplaceAllString(text, strings.Repeat("x", f.server.LinkLength)), "$1")
	for clusters := graphemes.FromString(text); clusters.Next(); {
		count++
	}
	return count
}
