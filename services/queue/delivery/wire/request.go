// Package wire makes a platform's HTTP calls, once each, and says how far each one got.
package wire

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/http/httptrace"
	"net/textproto"
	"net/url"
	"slices"
	"sync/atomic"

	"github.com/pendra/pendra/internal/outside"
)

const maxAnswerBytes = 8 << 20

// Request is one call. It has at most one of JSON, Form and Raw. With Files, Form is sent as multipart.
type Request struct {
	// Method may be left out: it is POST if there is a body, and otherwise GET.
	Method, URL string
	Header      http.Header
	Bearer      string
	JSON        any
	Form        url.Values
	Files       []File
	// Raw needs a Content-Type in Header.
	Raw []byte
	// Secrets are struck, as Bearer is, from whatever is quoted of the answer.
	Secrets []string
}

// File is a part of a multipart body.
type File struct {
	Field, Name, MediaType string
	Data                   []byte
}

// Do makes the call. peer is the platform's or the server's name in messages.
func Do(ctx context.Context, client *http.Client, peer string, r Request) Answer {
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	answer := Answer{peer: peer, secrets: append([]string{r.Bearer}, r.Secrets...)}
	err := r.exchange(ctx, outside.Direct(client), &answer)
	if withAddress, ok := errors.AsType[*url.Error](err); ok {
		err = withAddress.Err // The address may hold a token.
	}
	answer.Connected, answer.cause = connected.Load() || answer.Status != NoAnswer, err
	return answer
}

func (r Request) exchange(ctx context.Context, client *http.Client, answer *Answer) error {
	body, mediaType, err := r.body()
	if err != nil {
		return err
	}
	method := http.MethodGet
	if body != nil {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, cmp.Or(r.Method, method), r.URL, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header = http.Header{"Accept": {"application/json"}, "User-Agent": {"Pendra"}}
	if mediaType != "" {
		request.Header.Set("Content-Type", mediaType)
	}
	if r.Bearer != "" {
		request.Header.Set("Authorization", "Bearer "+r.Bearer)
	}
	for name, values := range r.Header {
		request.Header[http.CanonicalHeaderKey(name)] = values
	}
	// net/http takes this header as leave to send the request again by itself, if it can rewind the body.
	if request.Header.Get("Idempotency-Key") != "" {
		request.GetBody = nil
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer.Status, answer.Header = response.StatusCode, response.Header
	answer.Body, err = io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	return err
}

func (r Request) body() (body []byte, mediaType string, err error) {
	switch {
	case r.JSON != nil:
		body, err = json.Marshal(r.JSON)
		return body, "application/json", err
	case r.Files != nil:
		return r.multipart()
	case r.Form != nil:
		return []byte(r.Form.Encode()), "application/x-www-form-urlencoded", nil
	default:
		return r.Raw, "", nil
	}
}

func (r Request) multipart() ([]byte, string, error) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for _, name := range slices.Sorted(maps.Keys(r.Form)) {
		for _, value := range r.Form[name] {
			if err := form.WriteField(name, value); err != nil {
				return nil, "", err
			}
		}
	}
	for _, file := range r.Files {
		part, err := form.CreatePart(textproto.MIMEHeader{
			"Content-Disposition": {multipart.FileContentDisposition(file.Field, file.Name)}, "Content-Type": {file.MediaType},
		})
		if err == nil {
			_, err = part.Write(file.Data)
		}
		if err != nil {
			return nil, "", fmt.Errorf("write %s: %w", file.Name, err)
		}
	}
	err := form.Close()
	return body.Bytes(), form.FormDataContentType(), err
}
