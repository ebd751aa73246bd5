package bluesky

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

const (
	callTimeout    = 30 * time.Second
	maxAnswerBytes = 1 << 20
	maxDetailRunes = 200
	// maxRetryAfter is the longest window of Bluesky's rate limits.
	maxRetryAfter = 24 * time.Hour
)

// xrpc makes the AT Protocol's HTTP calls, once each.
type xrpc struct{ http *http.Client }

func newXRPC(httpClient *http.Client) xrpc {
	// Following a redirect would hand the password or a token to another address.
	direct := *httpClient
	direct.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return xrpc{http: &direct}
}

// call is a GET if it has a query, and otherwise a POST.
type call struct {
	server, method string
	query          url.Values
	input          any
	bearer         string
	// password is named so that it can be struck from what the server says.
	password string
}

func (x xrpc) do(ctx context.Context, c call, output any) *callError {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	})

	request, err := c.request(ctx)
	if err != nil {
		return &callError{server: c.server, detail: c.quotable(err.Error())}
	}
	response, err := x.http.Do(request)
	if err != nil {
		if withAddress, ok := errors.AsType[*url.Error](err); ok {
			err = withAddress.Err
		}
		return &callError{server: c.server, connected: connected.Load(), detail: c.quotable(err.Error())}
	}
	defer response.Body.Close()

	answer := json.NewDecoder(io.LimitReader(response.Body, maxAnswerBytes))
	if response.StatusCode == http.StatusOK && answer.Decode(output) == nil {
		return nil
	}
	var refusal struct{ Error, Message string }
	_ = answer.Decode(&refusal) // A proxy answers in HTML; the status is then all there is.
	return &callError{
		server: c.server, connected: true, status: response.StatusCode,
		name: c.quotable(refusal.Error), detail: c.quotable(refusal.Message),
		retryAfter: retryAfter(response.Header, time.Now()),
	}
}

func (c call) request(ctx context.Context) (*http.Request, error) {
	method, address := http.MethodPost, c.server+"/xrpc/"+c.method
	if c.query != nil {
		method, address = http.MethodGet, address+"?"+c.query.Encode()
	}
	header := http.Header{"Accept": {"application/json"}}
	if c.bearer != "" {
		header.Set("Authorization", "Bearer "+c.bearer)
	}
	var body []byte
	if c.input != nil {
		var err error
		if body, err = json.Marshal(c.input); err != nil {
			return nil, err
		}
		header.Set("Content-Type", "application/json")
	}
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = header
	return request, nil
}

// quotable makes outside text fit to show: one short line, without the call's secrets.
func (c call) quotable(text string) string {
	for _, secret := range []string{c.bearer, c.password} {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "[hidden]")
		}
	}
	runes := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !strconv.IsPrint(r) }), " "))
	if len(runes) > maxDetailRunes {
		return string(runes[:maxDetailRunes]) + "…"
	}
	return string(runes)
}

// retryAfter returns 0 if the headers do not say how long to wait.
func retryAfter(header http.Header, now time.Time) time.Duration {
	var wait time.Duration
	if seconds, err := strconv.ParseInt(header.Get("Retry-After"), 10, 32); err == nil {
		wait = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		wait = date.Sub(now)
	} else if reset, err := strconv.ParseInt(header.Get("RateLimit-Reset"), 10, 64); err == nil {
		wait = time.Unix(reset, 0).Sub(now)
	}
	return min(max(wait, 0), maxRetryAfter)
}
