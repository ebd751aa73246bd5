package linkedin

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pendra/pendra/internal/platform"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/queue/delivery"
	"github.com/pendra/pendra/services/queue/delivery/oauth"
)

// author is a kind of author, with the scopes that LinkedIn asks of it.
type author struct {
	publish, list, metrics string
	// product is what gives an app the publish scope.
	product string
}

var (
	member = author{publish: "w_member_social", list: "r_member_social", metrics: "r_member_postAnalytics", product: "Share on LinkedIn"}
	page   = author{publish: "w_organization_social", list: "r_organization_social", metrics: "rw_organization_admin", product: "Community Management API"}

	pageScopes = []string{page.publish, page.list, feed(page.publish), feed(page.list), page.metrics}
	scopeName  = regexp.MustCompile(`^\w+$`)
)

// feed is the Community Management scope that does for comments what scope does for posts.
func feed(scope string) string { return scope + "_feed" }

func (a api) kind() author {
	if strings.HasPrefix(a.Identity, pagePrefix) {
		return page
	}
	return member
}

func (a api) listsComments() bool { return a.Allows(a.kind().list, feed(a.kind().list)) }

// basicProfile identifies the member to an app that has no OpenID Connect.
const basicProfile = "r_basicprofile"

// memberScopes are those of a self-serve app, and any that the person added.
func memberScopes(application delivery.Application) ([]string, error) {
	scopes := []string{member.publish}
	for _, typed := range oauth.SplitScopes(application.Answers[scopesField]) {
		scope := strings.ToLower(strings.Trim(typed, "\"'`;"))
		if !scopeName.MatchString(scope) {
			return nil, delivery.Fail(delivery.Refused, "The further scopes must be names such as %s, with spaces between them.", member.metrics)
		}
		// LinkedIn minds letter case, and only its analytics scopes have a capital.
		scopes = append(scopes, strings.Replace(scope, "analytics", "Analytics", 1))
	}
	if !slices.Contains(scopes, basicProfile) {
		scopes = append(scopes, "openid", "profile")
	}
	slices.Sort(scopes)
	return slices.Compact(scopes), nil
}

func (kind author) terms(grant oauth.Grant) platform.Terms {
	terms := platform.Terms{
		Reply: grant.Allows(kind.publish), Comments: grant.Allows(kind.list, feed(kind.list)), Metrics: grant.Allows(kind.metrics),
	}
	lacks := func(granted bool, gap say.Phrase) {
		if !granted {
			terms.Missing = append(terms.Missing, gap)
		}
	}
	lacks(grant.Allows(kind.list), say.F("Without the scope %s, Pendra cannot list the account's posts, so it asks you whenever LinkedIn's answer to a post is lost.", kind.list))
	lacks(terms.Comments, kind.noComments())
	lacks(terms.Metrics, kind.noFigures())
	lacks(grant.Renewable(), say.F("LinkedIn gives refresh tokens only to approved partners, so you must connect again when this sign-in ends, usually after 60 days."))
	return terms
}

func (kind author) noComments() say.Phrase {
	gap := say.F("Listing comments needs the scope %s, which LinkedIn gives only to apps that it has approved.", kind.list)
	if kind == page {
		return gap
	}
	return say.Join(gap, say.F("Without it, Pendra reads them from LinkedIn's notification mail, if you give the account its mailbox."))
}

var typeFigures = say.F("You can type them in on the Insights page instead.")

func (kind author) noFigures() say.Phrase {
	return say.Join(say.F("Reading a post's figures needs the scope %s, from the Community Management API.", kind.metrics), typeFigures)
}
