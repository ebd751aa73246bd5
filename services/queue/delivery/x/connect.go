package x

import (
	"context"
	"slices"

	"github.com/pendra/pendra/internal/platform"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/queue/delivery"
	"github.com/pendra/pendra/services/queue/delivery/oauth"
	"github.com/pendra/pendra/services/queue/delivery/wire"
)

const mediaScope, refreshScope = "media.write", "offline.access"

var (
	postingScopes = []string{"tweet.read", "tweet.write", "users.read"}
	scopes        = slices.Concat(postingScopes, []string{mediaScope, refreshScope})
)

var way = delivery.Way{
	Name:  "oauth",
	Title: say.Later("Your own X app"),
	Steps: []string{
		say.Later("Create an app at console.x.com and buy credit. X charges for each post, and far more for one with a link."),
		say.Later("In the app's user authentication settings, choose the permission Read and write, and the type Web App."),
		say.Later("Enter the address below as its callback URL, exactly as it is written."),
		say.Later("Copy the OAuth 2.0 Client ID and Client Secret, and sign in to x.com as the account that will post."),
	},
	Fields: []delivery.Field{
		{Name: oauth.ClientIDField, Label: say.Later("Client ID"), Hint: say.Later("The OAuth 2.0 one, not the API key.")},
		{Name: oauth.ClientSecretField, Label: say.Later("Client secret"), Secret: true, Optional: true, Hint: say.Later("Leave it empty only if the app's type is Native App.")},
	},
	Authorize: func(application delivery.Application) (string, error) {
		return provider.Authorize(application, scopes), nil
	},
	Connect: connect,
}

func connect(ctx context.Context, env delivery.Env, application delivery.Application) (delivery.Connection, error) {
	session, err := provider.Exchange(ctx, env, application, scopes)
	if err != nil {
		return delivery.Connection{}, err
	}
	for _, scope := range postingScopes {
		if !session.Allows(scope) {
			return delivery.Connection{}, delivery.Fail(delivery.Refused,
				"X did not grant the scope %s, which posting needs. Give the app the permission Read and write, then connect again.", scope)
		}
	}
	me, err := call(ctx, session, wire.Request{URL: apiURL + "users/me"})
	if err != nil {
		return delivery.Connection{}, delivery.BeforeSend(err)
	}
	session.Username = me.Username
	session.Assign(me.ID, application.Earlier)
	if !session.Renewable() {
		return delivery.Connection{}, delivery.Fail(delivery.Refused,
			"X gave no refresh token, so the sign-in would end in two hours. Connect again, and allow the scope %s.", refreshScope)
	}
	// X restricts an app's replies to other people, and charges for each comment that is read, so Pendra does neither.
	terms := platform.Terms{Metrics: true}
	if !session.Allows(mediaScope) {
		terms.NoImages, terms.Missing = true, []say.Phrase{noImages}
	}
	return session.Connection(delivery.Connection{Handle: "@" + me.Username, Host: siteHost, Terms: terms})
}
