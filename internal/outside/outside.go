// Package outside holds what is common to all calls that carry a secret to another's server.
package outside

import (
	"math"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// MaxQuoteRunes is how much Quote keeps.
const MaxQuoteRunes = 200

// IsToken says whether pasted text can be a bearer token.
func IsToken(pasted string) bool {
	return pasted != "" && !strings.ContainsFunc(pasted, func(r rune) bool { return r < '!' || r > '~' })
}

// Direct is client without redirects, which would hand a secret to another address.
func Direct(client *http.Client) *http.Client {
	direct := *client
	direct.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &direct
}

// Quote makes outside text fit to show: one short line, without the secrets.
func Quote(text string, secrets ...string) string {
	for _, secret := range secrets {
		if secret != "" {
			text = strings.NewReplacer(secret, "[hidden]", url.QueryEscape(secret), "[hidden]", url.PathEscape(secret), "[hidden]").Replace(text)
		}
	}
	runes := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !strconv.IsPrint(r) }), " "))
	if len(runes) > MaxQuoteRunes {
		return string(runes[:MaxQuoteRunes]) + "…"
	}
	return string(runes)
}

// RetryAfter is the wait that an answer asks for, or zero.
func RetryAfter(answer http.Header) time.Duration {
	value := answer.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds >= 0 && seconds <= math.MaxUint32 {
		return time.Duration(seconds * float64(time.Second))
	}
	date, _ := http.ParseTime(value) // The zero time is long past.
	return Until(answer, date)
}

// Until is the wait for a time that a server named in its answer, by the server's own clock.
func Until(answer http.Header, named time.Time) time.Duration {
	now, err := http.ParseTime(answer.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return max(named.Sub(now), 0)
}
