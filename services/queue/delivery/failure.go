package delivery

import (
	"errors"
	"time"

	"github.com/pendra/pendra/internal/say"
)

// Outcome is what is known about a call that did not succeed. With all but Unknown, the platform did not take the post.
type Outcome string

// The outcomes of a failed call.
const (
	// NotSent: the platform may take it later.
	NotSent Outcome = "not_sent"
	// Throttled: the account must wait, for Failure.RetryAfter if the platform said.
	Throttled Outcome = "throttled"
	// Refused: the platform will not take this post.
	Refused Outcome = "refused"
	// Blocked: it will take no post until a person mends what the message names, such as credit or a permission.
	Blocked Outcome = "blocked"
	// SignedOut: the person must connect the account again.
	SignedOut Outcome = "signed_out"
	// Unknown: the platform may have taken it.
	Unknown Outcome = "unknown"
)

// Failure is a failed call. Message is whole sentences for people, and holds no secret.
type Failure struct {
	Outcome    Outcome
	Message    say.Phrase
	RetryAfter time.Duration
	// Spent says that this intent can never go out, as when its upload has expired, so the next try prepares a new one.
	Spent bool
	// Cause is for the log, where the fault was Pendra's own.
	Cause error
}

func (f *Failure) Error() string { return f.Message.String() }

func (f *Failure) Unwrap() error { return f.Cause }

// Phrase implements say.Sayer.
func (f *Failure) Phrase() say.Phrase { return f.Message }

// Fail makes a failure.
func Fail(outcome Outcome, format string, args ...any) *Failure {
	return &Failure{Outcome: outcome, Message: say.F(format, args...)}
}

// BeforeSend judges the error of a call that does not carry the post, which therefore cannot have gone out.
func BeforeSend(err error) error {
	if failure, ok := errors.AsType[*Failure](err); ok && failure.Outcome == Unknown {
		return &Failure{Outcome: NotSent, Message: failure.Message, RetryAfter: failure.RetryAfter}
	}
	return err
}
