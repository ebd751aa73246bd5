package threads

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/pendra/pendra/internal/outside"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/queue/delivery"
	"github.com/pendra/pendra/services/queue/delivery/wire"
)

const consentPage = "https://www.threads.net/oauth/authorize"

var appSteps = []string{
	say.Later("At developers.facebook.com/apps, create an app with the use case “Access the Threads API”."),
	say.Later("Customise that use case, and add the permissions " + scopePublish + ", " + scopeWriteReplies +
		" (a thread's later parts are replies) and " + scopeInsights + "."),
	say.Later("Add " + scopeReadReplies + " as well if Pendra should read and answer comments."),
	say.Later("Under App roles, add your profile as a Threads Tester. Accept the invitation in Threads under Settings, Account, Website permissions."),
}

var tokenWay = delivery.Way{
	Name:  "token",
	Title: say.Later("A token from your app"),
	Steps: append(slices.Clone(appSteps),
		say.Later("In the use case's Settings, under User Token Generator, generate a token for your profile, which must be public. Pendra renews it every week.")),
	Fields: []delivery.Field{{Name: "token", Label: say.Later("Access token"), Hint: say.Later("A long text that starts with TH."), Secret: true}},
	Connect: func(ctx context.Context, env delivery.Env, application delivery.Application) (delivery.Connection, error) {
		token := strings.Join(strings.Fields(strings.Trim(application.Answers["token"], `"'`)), "")
		token = strings.TrimPrefix(token, "Bearer")
		if !outside.IsToken(token) {
			return delivery.Connection{}, delivery.Fail(delivery.Refused, "That is not a Threads token. Copy the whole of it from the User Token Generator.")
		}
		// Here a person opts in to comments by adding the permission to the app.
		return connect(ctx, env, grant{Token: token, Issued: time.Now().UTC()}, true)
	},
}

var oauthWay = delivery.Way{
	Name:  "oauth",
	Title: say.Later("Sign in with Threads"),
	Steps: append(slices.Clone(appSteps),
		say.Later("In the use case's Settings, copy the Threads app ID and secret, and add the address below to the Redirect Callback URLs.")),
	Fields: []delivery.Field{
		{Name: "client_id", Label: say.Later("Threads app ID"), Hint: say.Later("It differs from the Meta app's own ID."), Example: "990602627938098"},
		{Name: "client_secret", Label: say.Later("Threads app secret"), Secret: true},
		{
			Name: "replies", Label: say.Later("Read and answer comments"), Tick: true, Optional: true,
			Hint: say.Later("It also lets Pendra find a thread's later part by itself when Threads' answer is lost."),
		},
	},
	NeedsHTTPS: true,
	Authorize:  authorize,
	Connect:    connectByCode,
}

func authorize(application delivery.Application) (string, error) {
	id := application.Answers["client_id"]
	if strings.Trim(id, "0123456789") != "" {
		return "", delivery.Fail(delivery.Refused, "A Threads app ID has only digits. Copy it from the Settings of the app's Threads use case.")
	}
	scopes := []string{scopeBasic, scopePublish, scopeWriteReplies, scopeInsights}
	if application.Answers["replies"] != "" {
		scopes = append(scopes, scopeReadReplies)
	}
	return consentPage + "?" + url.Values{
		"client_id": {id}, "redirect_uri": {application.RedirectURL}, "response_type": {"code"},
		"scope": {strings.Join(scopes, ",")}, "state": {application.State},
	}.Encode(), nil
}

// connectByCode does not keep the app's secret, which a refresh does not need.
func connectByCode(ctx context.Context, env delivery.Env, application delivery.Application) (delivery.Connection, error) {
	secret, code := application.Answers["client_secret"], strings.TrimSuffix(application.Code, "#_")
	var short struct {
		Token string `json:"access_token"`
	}
	failed := graph{http: env.HTTP}.do(ctx, wire.Request{
		URL: tokenRoot + "oauth/access_token", Secrets: []string{secret, code},
		Form: url.Values{
			"client_id": {application.Answers["client_id"]}, "client_secret": {secret},
			"grant_type": {"authorization_code"}, "redirect_uri": {application.RedirectURL}, "code": {code},
		},
	}, &short)
	if failed != nil && failed.answer.TurnedAway() && failed.judge().Outcome != delivery.Throttled {
		return delivery.Connection{}, delivery.Fail(delivery.Refused,
			"Threads did not accept the sign-in (%s). Check that the ID and secret are the Threads app's, not the Meta app's, and try again.",
			failed.answer.Summary(failed.Message))
	} else if failed != nil {
		return delivery.Connection{}, failed.beforeSend()
	}
	long, err := graph{env.HTTP, short.Token}.longLived(ctx, "access_token", url.Values{"grant_type": {"th_exchange_token"}, "client_secret": {secret}})
	if err != nil {
		return delivery.Connection{}, err
	}
	return connect(ctx, env, long, application.Answers["replies"] != "")
}
