package fetch

import (
	"compress/flate"
	"compress/gzip"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"
	"time"

	"github.com/pendra/pendra/internal/netguard"
)

// Kind says what a caller can do about an Error.
type Kind int

const (
	// Blocked means that the address guard refused the connection.
	Blocked Kind = iota + 1
	// Throttled means that the host wants fewer requests.
	Throttled
	// Temporary means that the same request may work later.
	Temporary
	// Permanent means that something must change before it can work.
	Permanent
)

// Error is the one error type of everything that Scout reads.
type Error struct {
	// Cause is a sentence for the agent and the person, without a full stop.
	Cause string
	Kind  Kind
	// RetryAfter is how long the host asked to be left alone, if it said.
	RetryAfter time.Duration
}

func (e *Error) Error() string { return e.Cause }

// Errorf returns an Error with a formatted cause.
func Errorf(kind Kind, format string, args ...any) *Error {
	return &Error{Cause: fmt.Sprintf(format, args...), Kind: kind}
}

// Interrupted is the Error for work given up because ctx ended.
func Interrupted(ctx context.Context) *Error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return Errorf(Temporary, "the call timed out before the address was read")
	}
	return Errorf(Temporary, "the call was cancelled before the address was read")
}

// StatusError describes a reply whose status is not a success.
func StatusError(r *Response) *Error {
	// The standard phrase is used, since the server's own is outside text.
	status := strings.TrimSpace(fmt.Sprintf("HTTP %d %s", r.Status, http.StatusText(r.Status)))
	switch {
	case r.RetryAfter > 0:
		return throttled("the server answered "+status, r.RetryAfter)
	case r.Status == http.StatusTooManyRequests:
		return Errorf(Throttled, "the server answered %s; try again later", status)
	case r.Status >= 500 || r.Status == http.StatusRequestTimeout:
		return Errorf(Temporary, "the server answered %s", status)
	case r.Status == http.StatusUnauthorized || r.Status == http.StatusForbidden:
		return Errorf(Permanent, "the server answered %s; it needs a sign-in or turns away automated readers", status)
	default:
		return Errorf(Permanent, "the server answered %s", status)
	}
}

func throttled(why string, wait time.Duration) *Error {
	wait = (wait + time.Second - 1).Truncate(time.Second)
	return &Error{Cause: fmt.Sprintf("%s; try again in %s", why, wait), Kind: Throttled, RetryAfter: wait}
}

// connectionError puts a transport's error in our own words. Its text is left
// out, because it can quote whatever the server sent.
func connectionError(host string, err error) *Error {
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		if dns.IsNotFound {
			return Errorf(Permanent, "the host name %s was not found", dns.Name)
		}
		return Errorf(Temporary, "the host name %s could not be looked up", dns.Name)
	}
	netErr, isNetErr := errors.AsType[net.Error](err)
	switch {
	case errors.Is(err, netguard.ErrPrivate):
		return Errorf(Blocked, "%s was not contacted: %v", host, netguard.ErrPrivate)
	case is[*tls.CertificateVerificationError](err):
		return Errorf(Permanent, "%s has a bad certificate: it is expired, untrusted or for another name", host)
	case is[tls.RecordHeaderError](err):
		return Errorf(Permanent, "%s does not speak HTTPS; the address may need http://", host)
	case isNetErr && netErr.Timeout():
		return Errorf(Temporary, "the connection to %s timed out", host)
	case errors.Is(err, syscall.EACCES):
		return Errorf(Blocked, "%s was not contacted: this machine forbids the connection, as Pendra does for the port numbers of its own parts", host)
	case errors.Is(err, syscall.ECONNREFUSED):
		return Errorf(Temporary, "%s refused the connection", host)
	case errors.Is(err, syscall.ENETUNREACH), errors.Is(err, syscall.EHOSTUNREACH):
		return Errorf(Temporary, "%s cannot be reached from this network", host)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET):
		return Errorf(Temporary, "%s closed the connection before its reply was complete", host)
	case errors.Is(err, gzip.ErrHeader), errors.Is(err, gzip.ErrChecksum), is[flate.CorruptInputError](err):
		return Errorf(Permanent, "the compressed reply from %s is damaged", host)
	default:
		return Errorf(Temporary, "the connection to %s failed without a valid HTTP reply", host)
	}
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
