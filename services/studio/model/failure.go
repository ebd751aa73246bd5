package model

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pendra/pendra/internal/netguard"
	"github.com/pendra/pendra/internal/outside"
	"github.com/pendra/pendra/internal/say"
)

// Failure is why a provider gave no answer that can be used.
type Failure struct {
	// Reason is for the person. It never holds the key.
	Reason say.Phrase
	// Passing says that the same request may succeed later.
	Passing bool
	// RetryAfter is the wait that the server asked for, however long, or zero.
	RetryAfter time.Duration
}

func (f *Failure) Error() string { return f.Reason.String() }

// Phrase implements say.Sayer.
func (f *Failure) Phrase() say.Phrase { return f.Reason }

func lasting(reason say.Phrase) *Failure { return &Failure{Reason: reason} }
func passing(reason say.Phrase) *Failure { return &Failure{Reason: reason, Passing: true} }

// explain turns whatever came through an SDK into the error that Client promises.
func (x *exchange) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure
	}
	if x.answer != nil {
		return x.notTheAPI(http.StatusOK)
	}
	return lasting(say.F("Pendra could not make the request to %s (%s). Check the provider’s address and the model.", x.host(), outside.Trouble(err, x.Key)))
}

func (x *exchange) unanswered(err error) *Failure {
	if withAddress, ok := errors.AsType[*url.Error](err); ok {
		err = withAddress.Err
	}
	trouble := outside.Trouble(err, x.Key)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case errors.Is(err, netguard.ErrPrivate):
		return lasting(say.F("Pendra could not reach %s (%s).", x.host(), netguard.ErrPrivate))
	case errors.Is(err, http.ErrSchemeMismatch):
		return lasting(say.F("%s does not speak HTTPS. Start the provider’s address with http://.", x.host()))
	case untrusted:
		return lasting(say.F("The certificate of %s is not trusted (%s). Check the provider’s address.", x.host(), trouble))
	default:
		return passing(say.F("No answer came from %s (%s). Check that the server is running and that its address is right.", x.host(), trouble))
	}
}

func (x *exchange) brokenOff() *Failure {
	return passing(say.F("The answer from %s broke off. Try again.", x.host()))
}

func (x *exchange) notTheAPI(status int) *Failure {
	if x.Kind == Anthropic {
		return lasting(say.F("%s does not answer as Anthropic’s API does (HTTP %d). Check the provider’s kind and address.", x.host(), status))
	}
	return lasting(say.F("%s does not answer as an OpenAI-compatible API does (HTTP %d). Check the provider’s kind and address.", x.host(), status))
}

// Providers give these causes under several statuses, and most have no code for them.
// Each pattern is matched against an error's codes and message.
var (
	noCredit = regexp.MustCompile(`(?i)insufficient_quota|billing_error|credit.balance|(spend|usage)_limit|reached your specified .*usage limits|key limit exceeded`)
	tooLong  = regexp.MustCompile(`(?i)context.(length|size|window)|prompt is too long|request.too.large`)
	overRate = regexp.MustCompile(`(?i)request too large for .* tokens per min`)
	noTools  = regexp.MustCompile(`(?i)not support (tool|function)|support tool use|(tools?|tool use|function calling)\W* (is |are )?not (supported|enabled)|requires --(jinja|enable-auto-tool-choice)`)
	noModel  = regexp.MustCompile(`(?i)model_not_found|not_found_error model:|model .*(not found|does not exist)|not a valid model|invalid model|no endpoints found for`)
	noPath   = regexp.MustCompile(`(?i)not found|(invalid|unknown) (request )?url`)
)

// complaint is the failure that an answer reports, or nil.
func (x *exchange) complaint(response *http.Response) *Failure {
	status, problem := response.StatusCode, gjson.Result{}
	// OpenRouter has sent its 200 by the time that a model fails, and Gemini puts its error in a list.
	for _, path := range []string{"error", "choices.0.error", "0.error"} {
		if found := gjson.GetBytes(x.answer, path); found.IsObject() || found.Type == gjson.String && found.Str != "" {
			problem = found
			break
		}
	}
	if status/100 == 2 {
		if !problem.Exists() && gjson.GetBytes(x.answer, "choices.0.finish_reason").Str != "error" {
			return nil
		}
		switch code := int(problem.Get("code").Int()); {
		case problem.Type == gjson.String:
			// LM Studio answers so at a path that it does not have.
			return x.notTheAPI(status)
		case code >= 400 && code < 600:
			status = code
		default:
			status = http.StatusBadGateway
		}
	}
	message := cmp.Or(problem.Get("message").Str, problem.Str, gjson.GetBytes(x.answer, "message").Str)
	// OpenRouter's own message is then only "Provider returned error".
	if upstream := problem.Get("metadata.raw").String(); upstream != "" {
		message += ": " + cmp.Or(gjson.Get(upstream, "error.message").Str, gjson.Get(upstream, "message").Str, upstream)
	}
	codes := fmt.Sprint(problem.Get("details.error_code"), problem.Get("code"), problem.Get("type"))
	failure := x.judge(status, codes, message)
	if failure.Passing {
		failure.RetryAfter = outside.RetryAfter(response.Header)
	}
	return failure
}

func (x *exchange) judge(status int, codes, message string) *Failure {
	host, said := x.host(), codes+" "+message
	summary := fmt.Sprintf("HTTP %d", status)
	if words := cmp.Or(outside.Quote(message, x.Key), http.StatusText(status)); words != "" {
		summary += ": " + words
	}
	switch {
	case status/100 == 3:
		return lasting(say.F("%s redirects to another address (HTTP %d), where Pendra does not send the key. Enter the final address in the provider’s settings.", host, status))
	case status == http.StatusUnauthorized && x.Key == "":
		return lasting(say.F("%s needs an API key. Enter one in the provider’s settings.", host))
	case status == http.StatusUnauthorized:
		// OpenAI's own words hold a part of the key.
		return lasting(say.F("%s does not accept the key. Enter a valid one in the provider’s settings.", host))
	case status == http.StatusPaymentRequired, noCredit.MatchString(said):
		return lasting(say.F("The account at %s has no credit left or has reached its spending limit (%s). Add credit or raise the limit there.", host, summary))
	case overRate.MatchString(said):
		return lasting(say.F("One turn needs more tokens than the account at %s may use in a minute (%s). Raise the limit there, or choose a model with a higher one.", host, summary))
	case status == http.StatusRequestEntityTooLarge, tooLong.MatchString(said):
		return lasting(say.F("The conversation is too long for the model %s (%s). Choose a model with a larger context, or raise the server’s context size.", x.model, summary))
	case noTools.MatchString(said):
		return lasting(say.F("The model %s cannot use tools at %s (%s). Choose one that can.", x.model, host, summary))
	case x.model != "" && status/100 == 4 && noModel.MatchString(said):
		return lasting(say.F("%s has no model named %s for this key. Check the name, or choose one from the provider’s list.", host, x.model))
	case status == http.StatusTooManyRequests:
		return passing(say.F("%s is limiting requests (%s). Try again later.", host, summary))
	case status == http.StatusRequestTimeout, status/100 == 5:
		return passing(say.F("%s is overloaded or has failed (%s). Try again later.", host, summary))
	case status == http.StatusMethodNotAllowed, status == http.StatusNotFound && (message == "" || noPath.MatchString(message)):
		return x.notTheAPI(status)
	case status == http.StatusForbidden:
		return lasting(say.F("%s does not allow the request (%s). Check what the key and its account may use.", host, summary))
	default:
		return lasting(say.F("%s refused the request (%s). Check the model and the provider’s settings.", host, summary))
	}
}
