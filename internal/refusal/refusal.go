// Package refusal is the one shape in which Pendra says no, to agents and to people.
package refusal

import (
	"context"
	"errors"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/pendra/pendra/internal/say"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
)

// Code is a refusal's kind. proto/pendra/v1/refusal.proto says what a caller should do about each.
type Code = pendrav1.RefusalCode

// The codes in use.
const (
	InvalidParameter  = pendrav1.RefusalCode_REFUSAL_CODE_INVALID_PARAMETER
	TooLong           = pendrav1.RefusalCode_REFUSAL_CODE_TOO_LONG
	NotFound          = pendrav1.RefusalCode_REFUSAL_CODE_NOT_FOUND
	Forbidden         = pendrav1.RefusalCode_REFUSAL_CODE_FORBIDDEN
	AccountAmbiguous  = pendrav1.RefusalCode_REFUSAL_CODE_ACCOUNT_AMBIGUOUS
	AccountInactive   = pendrav1.RefusalCode_REFUSAL_CODE_ACCOUNT_INACTIVE
	SourceNotApproved = pendrav1.RefusalCode_REFUSAL_CODE_SOURCE_NOT_APPROVED
	SiteRejected      = pendrav1.RefusalCode_REFUSAL_CODE_SITE_REJECTED
	Unsupported       = pendrav1.RefusalCode_REFUSAL_CODE_UNSUPPORTED
	NotConfigured     = pendrav1.RefusalCode_REFUSAL_CODE_NOT_CONFIGURED
	Conflict          = pendrav1.RefusalCode_REFUSAL_CODE_CONFLICT
	LimitReached      = pendrav1.RefusalCode_REFUSAL_CODE_LIMIT_REACHED
	RateLimited       = pendrav1.RefusalCode_REFUSAL_CODE_RATE_LIMITED
	UpstreamFailed    = pendrav1.RefusalCode_REFUSAL_CODE_UPSTREAM_FAILED
	Unavailable       = pendrav1.RefusalCode_REFUSAL_CODE_UNAVAILABLE
	Internal          = pendrav1.RefusalCode_REFUSAL_CODE_INTERNAL
)

const codePrefix = "REFUSAL_CODE_"

// Name is the code as agents see it, such as TOO_LONG.
func Name(code Code) string { return strings.TrimPrefix(code.String(), codePrefix) }

// Named is the inverse of Name.
func Named(name string) Code { return Code(pendrav1.RefusalCode_value[codePrefix+name]) }

// Error is a refusal. Its message is safe to show, and says what to do next.
type Error struct {
	Code Code
	// Field is the argument or form field at fault, if there is one.
	Field     string
	Message   string
	Retryable bool

	phrase say.Phrase
}

// New makes a refusal. It is retryable if waiting alone can mend it.
func New(code Code, field, format string, args ...any) *Error {
	phrase := say.F(format, args...)
	return &Error{Code: code, Field: field, Message: phrase.String(), Retryable: code == RateLimited || code == Unavailable, phrase: phrase}
}

// Phrase is Message for a person, who may read another language.
func (e *Error) Phrase() say.Phrase {
	if e.phrase.IsZero() {
		return say.Verbatim(e.Message)
	}
	return e.phrase
}

func (e *Error) Error() string { return e.Message }

// Proto is the form in which a refusal passes between services.
func (e *Error) Proto() *pendrav1.Refusal {
	return &pendrav1.Refusal{Code: e.Code, Field: e.Field, Message: strings.ToValidUTF8(e.Message, "\uFFFD"), Retryable: e.Retryable, Phrase: e.phrase.Sent()}
}

// FromProto is the inverse of Proto.
func FromProto(r *pendrav1.Refusal) *Error {
	return &Error{Code: r.GetCode(), Field: r.GetField(), Message: r.GetMessage(), Retryable: r.GetRetryable(), phrase: say.Received(r.GetPhrase(), r.GetMessage())}
}

var grpcCodes = map[Code]codes.Code{
	InvalidParameter: codes.InvalidArgument,
	TooLong:          codes.InvalidArgument,
	NotFound:         codes.NotFound,
	Forbidden:        codes.PermissionDenied,
	Conflict:         codes.Aborted,
	LimitReached:     codes.ResourceExhausted,
	RateLimited:      codes.ResourceExhausted,
	Unavailable:      codes.Unavailable,
	Internal:         codes.Internal,
}

// GRPCStatus lets a handler return a refusal as its error.
func (e *Error) GRPCStatus() *status.Status {
	code, ok := grpcCodes[e.Code]
	if !ok {
		code = codes.FailedPrecondition
	}
	detail := e.Proto()
	plain := status.New(code, detail.GetMessage())
	detailed, err := plain.WithDetails(detail)
	if err != nil {
		return plain
	}
	return detailed
}

// Busy is the refusal for a part of Pendra that is not answering.
func Busy() *Error {
	return New(Unavailable, "", "A part of Pendra is not answering. Try again in a moment; a repeated write is not applied twice.")
}

// From finds the refusal in err, also across a gRPC call. Anything unforeseen
// becomes INTERNAL with a bland message, since its text may hold anything.
func From(err error) *Error {
	if refused, ok := errors.AsType[*Error](err); ok {
		return refused
	}
	remote := status.Convert(err)
	for _, detail := range remote.Details() {
		if r, ok := detail.(*pendrav1.Refusal); ok {
			return FromProto(r)
		}
	}
	switch code := remote.Code(); {
	case code == codes.Unavailable, code == codes.DeadlineExceeded, code == codes.Canceled,
		errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled):
		return Busy()
	default:
		return New(Internal, "", "Something went wrong inside Pendra. The cause is in the server's log.")
	}
}

// Of has an INTERNAL refusal name its request, by which the operator finds the cause. Any other is unchanged.
func (e *Error) Of(request string) *Error {
	if e.Code != Internal || request == "" {
		return e
	}
	return New(Internal, "", "Something went wrong inside Pendra. The cause is in the server's log, under request %s.", request)
}

// Listing joins names for a message, and keeps a very long list short.
func Listing(names []string) say.Phrase {
	const most = 50
	if len(names) <= most {
		return say.Verbatim(strings.Join(names, ", "))
	}
	return say.F("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}
