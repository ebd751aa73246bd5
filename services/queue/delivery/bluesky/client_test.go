package bluesky

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pendra/pendra/services/queue/delivery"
)

func TestSendPutsTheIntentUnchanged(t *testing.T) {
	server := startServer(t, answers{"putRecord": stored})
	client, _ := server.signedIn()
	intent := prepareHello(t, client)

	if receipt, err := client.Send(t.Context(), intent); err != nil || receipt != storedReceipt {
		t.Errorf("got %+v, %v", receipt, err)
	}
	if want := []seenCall{{"putRecord", "secret-access-1", string(intent.Record)}}; !slices.Equal(server.calls(), want) {
		t.Errorf("calls were %v, want %v", server.calls(), want)
	}
}

func TestSendFailures(t *testing.T) {
	tests := map[string]struct {
		answer http.HandlerFunc
		want   delivery.Outcome
	}{
		"rate limit":       {refuse(429, "RateLimitExceeded"), delivery.NotSent},
		"reset":            {hangUp, delivery.Unknown},
		"server error":     {refuse(500, "InternalServerError"), delivery.Unknown},
		"5xx naming token": {refuse(502, "ExpiredToken"), delivery.Unknown},
		"proxy page":       {answer(504, "<html>"), delivery.Unknown},
		"key taken":        {refuse(400, "InvalidSwap"), delivery.Unknown},
		"unreadable":       {answer(200, `{"uri":`), delivery.Unknown},
		"empty":            {answer(200, `{}`), delivery.Unknown},
		"another record":   {answer(200, `{"uri":"at://did:plc:bob/a/b","cid":"c"}`), delivery.Unknown},
		"oversized":        {answer(200, strings.Repeat(" ", maxAnswerBytes)+`{"uri":"`+postURI+`","cid":"c"}`), delivery.Unknown},
		"redirect":         {answer(307, "", "Location", "/elsewhere"), delivery.Unknown},
		"invalid":          {refuse(400, "InvalidRequest"), delivery.Refused},
		"echoed token":     {answer(400, `{"error":"InvalidRequest","message":"bad secret-access-1"}`), delivery.Refused},
		"taken down":       {refuse(401, "AccountTakedown"), delivery.SignedOut},
		"deactivated":      {refuse(401, "AccountDeactivated"), delivery.SignedOut},
		"deleted":          {refuse(403, "AccountNotFound"), delivery.SignedOut},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			server := startServer(t, answers{"putRecord": test.answer})
			client, _ := server.signedIn()
			_, err := client.Send(t.Context(), prepareHello(t, client))
			wantFailure(t, err, test.want)
			if calls := server.calls(); len(calls) != 1 {
				t.Errorf("calls were %v, want one", calls)
			}
		})
	}
}

func TestSendWithoutAConnectionIsNotSent(t *testing.T) {
	server := startServer(t, nil)
	client, _ := server.signedIn()
	server.Close()
	_, err := client.Send(t.Context(), prepareHello(t, client))
	wantFailure(t, err, delivery.NotSent)
}

func TestSendGivenUpAfterWritingIsUnknown(t *testing.T) {
	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	client, _ := startServer(t, answers{"putRecord": func(_ http.ResponseWriter, r *http.Request) {
		giveUp()
		<-r.Context().Done()
	}}).signedIn()
	_, err := client.Send(ctx, prepareHello(t, client))
	wantFailure(t, err, delivery.Unknown)
}

func TestSendSaysHowLongToWait(t *testing.T) {
	client, _ := startServer(t, answers{"putRecord": answer(429, "", "Retry-After", "90")}).signedIn()
	_, err := client.Send(t.Context(), prepareHello(t, client))
	if got := wantFailure(t, err, delivery.NotSent).RetryAfter; got != 90*time.Second {
		t.Errorf("RetryAfter is %v", got)
	}
}

func TestRetryAfter(t *testing.T) {
	now := time.Unix(1000, 0)
	for _, test := range []struct {
		name, value string
		want        time.Duration
	}{
		{"Retry-After", now.Add(time.Hour).UTC().Format(http.TimeFormat), time.Hour},
		{"Retry-After", "soon", 0},
		{"RateLimit-Reset", "1060", time.Minute},
		{"RateLimit-Reset", "940", 0},
		{"RateLimit-Reset", "99999999999", maxRetryAfter},
	} {
		header := http.Header{}
		header.Set(test.name, test.value)
		if got := retryAfter(header, now); got != test.want {
			t.Errorf("%v gives %v, want %v", header, got, test.want)
		}
	}
}

func TestAnotherAccountIsNeverUsed(t *testing.T) {
	server := startServer(t, nil)
	client, vault := server.signedIn()
	intent := prepareHello(t, client)
	vault.secret = server.secret("did:plc:bob", "secret-access-bob")

	_, err := client.Prepare(t.Context(), delivery.Part{Text: "hello", Identity: adaDID})
	wantFailure(t, err, delivery.Refused)
	_, err = client.Send(t.Context(), intent)
	wantFailure(t, err, delivery.Refused)
	_, _, err = client.Lookup(t.Context(), intent)
	wantFailure(t, err, delivery.Unknown)
}

func TestLookup(t *testing.T) {
	lookUp := func(t *testing.T, getRecord http.HandlerFunc) (delivery.Receipt, bool, error) {
		client, _ := startServer(t, answers{"getRecord": getRecord}).signedIn()
		return client.Lookup(t.Context(), prepareHello(t, client))
	}
	if receipt, found, err := lookUp(t, stored); err != nil || !found || receipt != storedReceipt {
		t.Errorf("stored post: got %+v, %t, %v", receipt, found, err)
	}
	if _, found, err := lookUp(t, refuse(400, "RecordNotFound")); err != nil || found {
		t.Errorf("missing post: got %t, %v", found, err)
	}
	_, _, otherText := lookUp(t, answer(200, `{"uri":"`+postURI+`","cid":"c","value":{"text":"goodbye"}}`))
	wantFailure(t, otherText, delivery.Refused)
	for name, getRecord := range map[string]http.HandlerFunc{
		"unknown repo": refuse(400, "InvalidRequest"),
		"proxy page":   answer(404, "<html>"),
		"rate limit":   refuse(429, "RateLimitExceeded"),
		"reset":        hangUp,
	} {
		t.Run(name, func(t *testing.T) {
			_, _, err := lookUp(t, getRecord)
			wantFailure(t, err, delivery.Unknown)
		})
	}
}
