// Package feed publishes to the page and Atom feed that Pendra itself serves.
// There is nothing to send: the commit that marks a post Published puts it on the page.
package feed

import (
	"context"
	"uuid"

	"github.com/pendra/pendra/services/queue/delivery"
)

// Path is where an account's public page is, below the panel's address.
func Path(account uuid.UUID) string { return "/feed/" + account.String() }

// AtomPath is where its Atom feed is.
func AtomPath(account uuid.UUID) string { return Path(account) + "/atom.xml" }

// PostPath is where one of its posts is.
func PostPath(account, proposal uuid.UUID) string {
	return Path(account) + "/posts/" + proposal.String()
}

// PostID is a post's permanent id, in the Atom feed and in list_past_posts.
func PostID(proposal uuid.UUID) string { return "urn:uuid:" + proposal.String() }

type client struct {
	panelURL string
	account  uuid.UUID
}

// New gives an account's client.
func New(panelURL string, account uuid.UUID) delivery.Client { return client{panelURL, account} }

func (client) Prepare(_ context.Context, part delivery.Part) (delivery.Intent, error) {
	return delivery.Intent{Key: part.Proposal.String()}, nil
}

func (c client) Send(_ context.Context, part delivery.Part, _ delivery.Intent) (delivery.Receipt, error) {
	return delivery.Receipt{ID: PostID(part.Proposal), URL: c.panelURL + PostPath(c.account, part.Proposal)}, nil
}

// Lookup finds nothing, since a post that is still being published is not yet on the page.
func (client) Lookup(context.Context, delivery.Part, delivery.Attempt) (delivery.Sighting, delivery.Receipt, error) {
	return delivery.Absent, delivery.Receipt{}, nil
}
