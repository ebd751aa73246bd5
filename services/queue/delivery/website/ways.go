package website

import (
	"context"

	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/queue/delivery"
	"github.com/pendra/pendra/services/queue/delivery/website/contract"
	"github.com/pendra/pendra/services/queue/delivery/website/remote"
	"github.com/pendra/pendra/services/queue/delivery/website/wordpress"
)

var contractWay = delivery.Way{
	Name:  "contract",
	Title: say.Later("A Markdown site, or your own code"),
	Steps: []string{
		say.Later("For Astro, Hugo, Jekyll or Eleventy, run “pendra site init” in the site’s folder, and then “pendra site”."),
		say.Later("Copy the address and the secret that they show. Any other site can answer the same five calls itself."),
		say.Later("If the address is on this machine or a private network, the operator adds its host:port to PENDRA_ALLOW_HOSTS."),
	},
	Fields: []delivery.Field{
		{Name: "address", Label: say.Later("Address for Pendra’s calls"), Hint: say.Later("Not the one that readers visit."), Example: "https://example.com/pendra"},
		{Name: "secret", Label: say.Later("Signing secret"), Hint: say.Later("It starts with whsec_."), Secret: true},
	},
	Connect: connectContract,
}

func connectContract(ctx context.Context, env delivery.Env, application delivery.Application) (delivery.Connection, error) {
	address, err := remote.Typed(application.Answers["address"])
	if err != nil {
		return delivery.Connection{}, err
	}
	secret, err := contract.Secret(application.Answers["secret"])
	if err != nil {
		return delivery.Connection{}, err
	}
	client := contract.Client{HTTP: env.HTTP, Address: address.String(), Secret: secret}
	about, err := client.Describe(ctx)
	if err != nil {
		return delivery.Connection{}, err
	}
	return login{Contract: &client.Login}.connection("contract", client.Address, about)
}

var wordPressWay = delivery.Way{
	Name:  "wordpress",
	Title: say.Later("A WordPress site"),
	Steps: []string{
		say.Later("Sign in to WordPress as the user that articles should appear under, with the role Editor or Author."),
		say.Later("Open Users, Profile, Application Passwords. Add one named Pendra, and copy it."),
	},
	Fields: []delivery.Field{
		{Name: "address", Label: say.Later("Site address"), Hint: say.Later("The front page, as readers visit it."), Example: "https://example.com"},
		{Name: "user", Label: say.Later("WordPress user name"), Hint: say.Later("Or that user’s email address.")},
		{Name: "password", Label: say.Later("Application password"), Hint: say.Later("With or without its spaces. Not the password for the login page."), Secret: true},
	},
	Connect: connectWordPress,
}

func connectWordPress(ctx context.Context, env delivery.Env, application delivery.Application) (delivery.Connection, error) {
	address, err := remote.Typed(application.Answers["address"])
	if err != nil {
		return delivery.Connection{}, err
	}
	client, err := wordpress.Connect(ctx, env.HTTP, *address, application.Answers["user"], application.Answers["password"])
	if err != nil {
		return delivery.Connection{}, err
	}
	about, err := client.Describe(ctx)
	if err != nil {
		return delivery.Connection{}, err
	}
	return login{WordPress: &client.Login}.connection("wordpress", client.Root, about)
}
