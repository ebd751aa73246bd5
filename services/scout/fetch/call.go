package fetch

import (
	"context"
	"crypto/sha256"
	"maps"
	"net/http"
)

// APIRequest is a request that may carry a credential.
type APIRequest struct {
	Method, URL string
	Header      http.Header
	Body        []byte
	// Credential says whose allowance the request uses, so that one team's
	// Retry-After does not pause the others. Only its hash is kept, and it is not sent.
	Credential string
}

// Call sends one request and returns the reply, whatever its status. It follows
// no redirect, which could hand the credential to another host.
func (f *Fetcher) Call(ctx context.Context, call APIRequest) (*Response, error) {
	request, err := newRequest(ctx, call.Method, call.URL, call.Body)
	if err != nil {
		return nil, err
	}
	maps.Copy(request.Header, call.Header)
	account := sha256.Sum256([]byte(call.Credential))
	timeLeft := f.limits.Timeout
	return f.send(exchange{request: request, account: string(account[:]), timeLeft: &timeLeft, explained: true})
}
