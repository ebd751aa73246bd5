package wire

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/pendra/pendra/internal/outside"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/queue/delivery"
)

// NoAnswer is the status of a call that got no HTTP response.
const NoAnswer = 0

// Answer is what was seen of a call.
type Answer struct {
	// Connected is false only if no byte of the request can have left.
	Connected bool
	Status    int
	Header    http.Header
	Body      []byte

	peer    string
	secrets []string
	cause   error
}

// OK says that the status is 2xx.
func (a Answer) OK() bool { return a.Status/100 == 2 }

// Decode reads a JSON body, whatever the status. A proxy may have answered in HTML.
func (a Answer) Decode(into any) bool { return json.Unmarshal(a.Body, into) == nil }

// TurnedAway says that the server, or a proxy before it, declined to act.
func (a Answer) TurnedAway() bool {
	return a.Status/100 == 4 && a.Status != http.StatusRequestTimeout
}

// Failure judges a send that gave no post, by what holds on every platform. detail is
// the platform's own words, if any. For other calls, pass it through delivery.BeforeSend.
func (a Answer) Failure(detail string) *delivery.Failure {
	var failure *delivery.Failure
	switch {
	case !a.Connected:
		failure = delivery.Fail(delivery.NotSent, "Pendra could not reach %s (%s).", a.peer, a.trouble())
	case a.Status == NoAnswer:
		failure = delivery.Fail(delivery.Unknown, "No answer came from %s (%s).", a.peer, a.trouble())
	case a.OK():
		failure = delivery.Fail(delivery.Unknown, "The answer from %s could not be read.", a.peer)
	case a.Status == http.StatusTooManyRequests:
		failure = delivery.Fail(delivery.Throttled, "%s is limiting requests for this account.", a.peer)
	case a.Status == http.StatusUnauthorized:
		failure = delivery.Fail(delivery.SignedOut, "%s does not accept this account's credentials (%s).", a.peer, a.Summary(detail))
	case a.TurnedAway():
		failure = delivery.Fail(delivery.Refused, "%s refused the request (%s).", a.peer, a.Summary(detail))
	default:
		failure = delivery.Fail(delivery.Unknown, "%s failed (%s).", a.peer, a.Summary(detail))
	}
	failure.RetryAfter = outside.RetryAfter(a.Header)
	return failure
}

// Summary is the status and the platform's words, for brackets in a message.
func (a Answer) Summary(detail string) string {
	return fmt.Sprintf("HTTP %d: %s", a.Status, cmp.Or(a.Quote(detail), http.StatusText(a.Status)))
}

// Quote makes outside text fit to show: one short line, without the call's secrets.
func (a Answer) Quote(text string) string { return outside.Quote(text, a.secrets...) }

func (a Answer) trouble() say.Phrase { return outside.Trouble(a.cause, a.secrets...) }

// Until is the wait for a time that the server named, by the server's own clock.
func (a Answer) Until(named time.Time) time.Duration { return outside.Until(a.Header, named) }

// UntilEpoch is the wait for a time that a header gives in seconds since 1970.
func (a Answer) UntilEpoch(header string) time.Duration {
	seconds, _ := strconv.ParseInt(a.Header.Get(header), 10, 64) // Zero is long past.
	return a.Until(time.Unix(seconds, 0))
}

// Pause waits between two polls, and says false if ctx ended first.
func Pause(ctx context.Context, wait time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(wait):
		return true
	}
}
