package mastodon

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/pendra/pendra/internal/outside"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/queue/delivery"
)

var tokenWay = delivery.Way{
	Name:  "token",
	Title: say.Later("An access token"),
	Steps: []string{
		say.Later("Sign in to your server in a browser, and open Preferences, Development, New application."),
		say.Later("Name it Pendra. Tick the scopes " + scopeReadAccounts + ", " + scopeReadNotifications + ", " + scopeReadStatuses + ", " +
			scopeWriteMedia + " and " + scopeWriteStatuses + ", and submit."),
		say.Later("Open the new application, and copy “Your access token”."),
	},
	Fields: []delivery.Field{
		{Name: "server", Label: say.Later("Server"), Hint: say.Later("Its name, your profile's address, or @name@server."), Example: "mastodon.social"},
		{Name: "token", Label: say.Later("Access token"), Hint: say.Later("Not the client key or the client secret."), Secret: true},
	},
	Connect: connect,
}

func connect(ctx context.Context, env delivery.Env, application delivery.Application) (delivery.Connection, error) {
	server, ok := serverOf(application.Answers["server"])
	if !ok {
		return delivery.Connection{}, delivery.Fail(delivery.Refused, "That is not a Mastodon server. Enter a name such as mastodon.social, or your profile's address.")
	}
	token := strings.TrimSpace(strings.TrimPrefix(strings.Trim(application.Answers["token"], `"'`), "Bearer "))
	a := api{env.HTTP, login{Server: server, Token: token}}
	if !outside.IsToken(token) {
		return delivery.Connection{}, delivery.Fail(delivery.Refused, "That is not an access token. %s", copyToken)
	}
	about, err := a.describe(ctx)
	if err != nil {
		return delivery.Connection{}, err
	}
	var me struct {
		ID       string `json:"id"`
		Username string `json:"username"`
	}
	if answer, ok := a.get(ctx, "/api/v1/accounts/verify_credentials", &me); !ok || me.ID == "" {
		// 422 is for a token that belongs to an application and no person.
		if answer.Status == http.StatusUnauthorized || answer.Status == http.StatusUnprocessableEntity {
			return delivery.Connection{}, a.badToken()
		}
		return delivery.Connection{}, delivery.BeforeSend(a.judge(answer, scopeReadAccounts))
	}
	a.AccountID = me.ID
	terms, err := a.withGrant(ctx, about.limits())
	if err != nil {
		return delivery.Connection{}, err
	}
	secret, err := json.Marshal(a.login)
	domain := strings.TrimPrefix(cmp.Or(about.Domain, about.URI, a.host()), "https://")
	return delivery.Connection{Identity: a.host() + "/" + me.ID, Handle: "@" + me.Username + "@" + domain, Host: a.host(), Secret: secret, Terms: terms}, err
}

var copyToken = say.F("Copy “Your access token” from the application's page under Preferences, Development.")

func (a api) badToken() error {
	return delivery.Fail(delivery.SignedOut, "%s does not accept this token. %s", a.host(), copyToken)
}
