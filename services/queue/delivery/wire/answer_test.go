package wire

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/pendra/pendra/internal/outside"
	"github.com/pendra/pendra/services/queue/delivery"
)

func TestFailuresAreTruthfulAndHoldNoSecret(t *testing.T) {
	const token, password = "hush-token", "hush pass/word+1"
	echo := func(status int) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			w.WriteHeader(status)
			fmt.Fprint(w, r.Header.Get("Authorization"), r.RequestURI, r.FormValue("password"))
		}
	}
	gone := serve(t, hangUp)
	garbled := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if connection, _, err := http.NewResponseController(w).Hijack(); err == nil {
			fmt.Fprint(connection, r.RequestURI, "\r\n\r\n")
			connection.Close()
		}
	})
	tests := map[string]struct {
		server string
		want   delivery.Outcome
	}{
		"unreachable": {gone.URL, delivery.NotSent},
		"bad address": {gone.URL + "/%zz", delivery.NotSent},
		"hung up":     {serve(t, hangUp).URL, delivery.Unknown},
		"not HTTP":    {garbled.URL, delivery.Unknown},
		"200":         {serve(t, echo(200)).URL, delivery.Unknown},
		"307":         {serve(t, echo(307)).URL, delivery.Unknown},
		"400":         {serve(t, echo(400)).URL, delivery.Refused},
		"401":         {serve(t, echo(401)).URL, delivery.SignedOut},
		"408":         {serve(t, echo(408)).URL, delivery.Unknown},
		"429":         {serve(t, echo(429)).URL, delivery.Throttled},
		"503":         {serve(t, echo(503)).URL, delivery.Unknown},
	}
	gone.Close()
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			answer := Do(t.Context(), garbled.Client(), "Peer", Request{
				URL:    test.server + "/" + url.PathEscape(password) + "?password=" + url.QueryEscape(password),
				Method: http.MethodPost, Bearer: token, Secrets: []string{"", password},
			})
			if failure := answer.Failure(string(answer.Body)); failure.Outcome != test.want || strings.Contains(failure.Message.String(), "hush") {
				t.Errorf("got %+v, want %s without a secret", *failure, test.want)
			}
		})
	}
}

func TestQuoteGivesOneShortLine(t *testing.T) {
	padding := strings.Repeat("ç", outside.MaxQuoteRunes-3)
	for text, want := range map[string]string{
		"a \r\n\tb\x1b[0m\u202Ec": "a b [0m c",
		padding + "hush":          padding + "[hi…",
	} {
		if got := (Answer{secrets: []string{"hush"}}).Quote(text); got != want {
			t.Errorf("Quote(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestRetryAfter(t *testing.T) {
	for header, want := range map[string]time.Duration{
		"90":                             90 * time.Second,
		"1.5":                            1500 * time.Millisecond,
		"Sun, 06 Nov 1994 09:00:00 GMT":  time.Hour,
		"Sunday, 06-Nov-94 09:00:00 GMT": time.Hour,
		"Sun Nov  6 09:00:00 1994":       time.Hour,
		"Sun, 06 Nov 1994 07:00:00 GMT":  0,
		"":                               0,
		"-5":                             0,
		"soon":                           0,
		"NaN":                            0,
		"1e30":                           0,
	} {
		answer := Answer{Connected: true, Status: http.StatusTooManyRequests, Header: http.Header{
			"Retry-After": {header}, "Date": {"Sun, 06 Nov 1994 08:00:00 GMT"},
		}}
		if got := answer.Failure("").RetryAfter; got != want {
			t.Errorf("Retry-After: %s gives %v, want %v", header, got, want)
		}
	}
}
