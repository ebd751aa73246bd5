package contract

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"
	"uuid"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/site"
	"github.com/pendra/pendra/internal/weblink"
	"github.com/pendra/pendra/services/queue/delivery"
	"github.com/pendra/pendra/services/queue/delivery/website/remote"
	"github.com/pendra/pendra/services/queue/delivery/wire"
)

const secretPrefix = "whsec_"

// Secret reads a pasted secret, which may be wrapped, in quotes or after its setting's name.
func Secret(pasted string) (string, error) {
	if _, key, found := strings.Cut(pasted, secretPrefix); found {
		pasted = key
	}
	secret := secretPrefix + strings.Trim(strings.Join(strings.Fields(pasted), ""), "\"'`“”,;")
	if _, err := standardwebhooks.NewWebhook(secret); err != nil {
		return "", delivery.Fail(delivery.Refused, "That is not a signing secret. Copy all of it, from whsec_ to its end.")
	}
	return secret, nil
}

func (c Client) host() string { return weblink.Host(c.Address) }

// call sends a request once, and reads the body of a success.
func (c Client) call(ctx context.Context, timeout time.Duration, request site.Request, into any) (wire.Answer, error) {
	signed, err := c.sign(request)
	if err != nil {
		return wire.Answer{}, err
	}
	answer, err := remote.Do(ctx, c.HTTP, timeout, signed)
	switch {
	case err != nil:
		return answer, err
	case !answer.OK():
		return answer, c.judge(answer)
	case len(answer.Body) > site.MaxMessage:
		return answer, c.nonsense(say.F("The answer is over %d bytes.", site.MaxMessage))
	case request.Type == site.Remove && answer.Status == http.StatusNoContent:
	case !bytes.HasPrefix(bytes.TrimSpace(answer.Body), []byte("{")) || !json.Valid(answer.Body):
		return answer, c.nonsense(say.F("The answer is not a whole JSON object (Content-Type: %s). Check that the address is the one for Pendra’s calls.",
			answer.Quote(answer.Header.Get("Content-Type"))))
	case !answer.Decode(into):
		return answer, c.nonsense(say.F("A value in the answer has the wrong type."))
	}
	if given, ok := into.(*site.Answer); ok && len(given.Errors) > 0 {
		return answer, c.nonsense(say.F("The answer has errors, but its status is not 422 (%s).", answer.Quote(given.Errors.Error())))
	}
	return answer, nil
}

func (c Client) sign(request site.Request) (wire.Request, error) {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false) // It would make a body full of markup six times as long.
	if encoder.Encode(request) != nil || body.Len() > site.MaxMessage {
		return wire.Request{}, delivery.Fail(delivery.Refused, "The article cannot be sent as JSON of at most %d bytes.", site.MaxMessage)
	}
	id, now := "msg_"+uuid.New().String(), time.Now()
	signer, err := standardwebhooks.NewWebhook(c.Secret)
	var signature string
	if err == nil {
		signature, err = signer.Sign(id, now, body.Bytes())
	}
	if err != nil {
		return wire.Request{}, delivery.Fail(delivery.SignedOut, "The stored credentials cannot be read. Connect the account again.")
	}
	return wire.Request{URL: c.Address, Raw: body.Bytes(), Secrets: []string{strings.TrimPrefix(c.Secret, secretPrefix)}, Header: http.Header{
		"Content-Type":                          {"application/json"},
		standardwebhooks.HeaderWebhookID:        {id},
		standardwebhooks.HeaderWebhookTimestamp: {strconv.FormatInt(now.Unix(), 10)},
		standardwebhooks.HeaderWebhookSignature: {signature},
	}}, nil
}

// judge explains an answer that is no success.
func (c Client) judge(answer wire.Answer) error {
	var given site.Answer
	if len(answer.Body) <= site.MaxMessage {
		answer.Decode(&given)
	}
	switch said := answer.Summary(given.Message); answer.Status {
	case http.StatusUnprocessableEntity:
		if problems := problemsOf(answer, given.Errors); len(problems) > 0 {
			return problems
		}
	case http.StatusUnauthorized:
		return delivery.Fail(delivery.SignedOut, "%s does not accept Pendra’s signature (%s). Check the secret, and that both machines’ clocks are right.", c.host(), said)
	case http.StatusForbidden, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusGone:
		return delivery.Fail(delivery.Blocked, "%s does not take Pendra’s calls at this address (%s). Check the address, and any proxy or firewall before the site.", c.host(), said)
	}
	return answer.Failure(given.Message)
}

// nonsense leaves open what the site did.
func (c Client) nonsense(why say.Phrase) error {
	return delivery.Fail(delivery.Unknown, "%s does not answer as Pendra’s contract says. %s", c.host(), why)
}
