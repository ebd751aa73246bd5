package model

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"

	"github.com/tidwall/sjson"

	"github.com/pendra/pendra/internal/outside"
	"github.com/pendra/pendra/internal/say"
)

const maxAnswerBytes = 8 << 20

// errNotTheAPI is for an answer of another shape than the format's.
var errNotTheAPI = errors.New("not an answer of this API")

// exchange is one request, and the HTTP client that an SDK makes it with. It judges the answer
// before the SDK sees it, so that every format fails alike.
type exchange struct {
	Provider
	web *http.Client
	// model is empty for a request that names none.
	model string
	// additions are set in the request's JSON, by path. They are what the SDK has no field for.
	additions map[string]json.RawMessage

	sent   int
	answer []byte
	// accepted says that the server began an answer, and reported no error in it.
	accepted bool
}

// Do fails with a *Failure unless the server gave a whole answer that reports no error.
func (x *exchange) Do(request *http.Request) (*http.Response, error) {
	if x.Key != "" && !outside.IsToken(x.Key) {
		return nil, lasting(say.F("The key for %s has a space or another character that no key has. Paste it again in the provider’s settings.", x.host()))
	}
	if err := x.complete(request); err != nil {
		return nil, err
	}
	response, err := x.web.Do(request)
	if err != nil {
		return nil, x.unanswered(err)
	}
	defer response.Body.Close()
	x.answer, err = io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes+1))
	if failure := x.complaint(response); failure != nil {
		return nil, failure
	}
	x.accepted = true
	switch {
	case err != nil:
		return nil, x.brokenOff()
	case len(x.answer) > maxAnswerBytes:
		return nil, lasting(say.F("The answer from %s is larger than %d MiB. Check the provider’s address and the model.", x.host(), maxAnswerBytes>>20))
	}
	// A body that ends with its connection, or that a proxy passed on, can be cut short with no error.
	if err := json.NewDecoder(bytes.NewReader(x.answer)).Decode(new(json.RawMessage)); errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return nil, x.brokenOff()
	}
	response.Body = io.NopCloser(bytes.NewReader(x.answer))
	return response, nil
}

// complete puts the additions into the request's body, and measures it.
func (x *exchange) complete(request *http.Request) error {
	if request.Body == nil {
		return nil
	}
	body, err := io.ReadAll(request.Body)
	for path, value := range x.additions {
		if err == nil {
			body, err = sjson.SetRawBytes(body, path, value)
		}
	}
	x.sent, request.ContentLength = len(body), int64(len(body))
	request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	request.Body = io.NopCloser(bytes.NewReader(body))
	return err
}

func (x *exchange) host() string {
	address, err := url.Parse(x.URL)
	if err != nil {
		return ""
	}
	return address.Host
}
