package bluesky

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/pendra/pendra/services/queue/delivery"
)

// noAnswer is the status of a call that got no HTTP response.
const noAnswer = 0

// callError is what was seen of a failed call. What that means for a post
// depends on the call, so there is one method for each kind.
type callError struct {
	server string
	// connected is false only if no byte of the request can have left.
	connected bool
	status    int
	// name is the protocol's name for the error; detail is for people.
	name, detail string
	retryAfter   time.Duration
}

// ofSend judges the call that carries the post.
func (e *callError) ofSend() *delivery.Failure {
	switch {
	case !e.connected:
		return failure(delivery.NotSent, "Pendra could not reach %s (%s).", e.server, e.detail)
	case e.status == noAnswer:
		return failure(delivery.Unknown, "No answer came from %s (%s).", e.server, e.detail)
	case e.status == http.StatusOK:
		return failure(delivery.Unknown, "The answer from %s could not be read.", e.server)
	case e.status == http.StatusTooManyRequests:
		return &delivery.Failure{
			Outcome: delivery.NotSent, RetryAfter: e.retryAfter,
			Message: "Bluesky is limiting requests for this account. It will take more later.",
		}
	case !e.turnedAway():
		return failure(delivery.Unknown, "The server %s failed (%s).", e.server, e.summary())
	case e.name == "InvalidSwap":
		return failure(delivery.Unknown, "Bluesky already has a post from an earlier attempt at this one.")
	case e.accountClosed():
		return failure(delivery.SignedOut,
			"The Bluesky account is not active (%s). Restore it on Bluesky, then connect it again.", e.summary())
	case e.tokenRejected():
		return failure(delivery.SignedOut, "Bluesky no longer accepts this account's sign-in. Connect it again with a new app password.")
	default:
		return failure(delivery.Refused, "Bluesky refused the request (%s).", e.summary())
	}
}

// beforeSend judges a call that leads up to a send: the server has not seen the
// post, so has neither taken nor refused it.
func (e *callError) beforeSend() *delivery.Failure {
	judged := e.ofSend()
	if judged.Outcome != delivery.SignedOut {
		judged.Outcome = delivery.NotSent
	}
	return judged
}

// ofLogin judges a call that offers the app password.
func (e *callError) ofLogin() *delivery.Failure {
	switch {
	case !e.turnedAway() || e.status == http.StatusTooManyRequests || e.accountClosed():
		return e.beforeSend()
	case e.name == "AuthFactorTokenRequired":
		return failure(delivery.SignedOut, "That is the account's main password. %s", useAppPassword)
	case e.status == http.StatusUnauthorized || e.status == http.StatusBadRequest && e.name != "":
		return failure(delivery.SignedOut, "Bluesky did not accept that handle and app password. Check the handle. %s", useAppPassword)
	default:
		return e.beforeSend()
	}
}

// turnedAway says that the server, or a proxy before it, declined to act.
func (e *callError) turnedAway() bool {
	return e.status >= http.StatusBadRequest && e.status < http.StatusInternalServerError && e.status != http.StatusRequestTimeout
}

func (e *callError) accountClosed() bool {
	return e.name == "AccountTakedown" || e.name == "AccountDeactivated" || e.name == "AccountNotFound"
}

// tokenRejected looks at the name too, because an expired token is a 400.
func (e *callError) tokenRejected() bool {
	return e.turnedAway() && !e.accountClosed() &&
		(e.status == http.StatusUnauthorized || e.name == "ExpiredToken" || e.name == "InvalidToken")
}

func (e *callError) summary() string {
	return fmt.Sprintf("HTTP %d: %s", e.status, cmp.Or(e.detail, e.name, http.StatusText(e.status)))
}

func failure(outcome delivery.Outcome, format string, args ...any) *delivery.Failure {
	return &delivery.Failure{Outcome: outcome, Message: fmt.Sprintf(format, args...)}
}

func asUnknown(err error) error {
	known, ok := errors.AsType[*delivery.Failure](err)
	if !ok {
		return err
	}
	return &delivery.Failure{Outcome: delivery.Unknown, Message: known.Message, RetryAfter: known.RetryAfter}
}
