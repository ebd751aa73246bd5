package bench

import (
	"net/http"
	"strings"
)

var pages = []benchCase{
	{name: "Queue", given: "/", shows: `class="proposal`},
	{name: "Proposal", given: "/proposals/$pending"},
	{name: "Editor", given: "/proposals/$pending/edit"},
	{name: "New post", given: "/proposals/new"},
	{name: "Picture", given: "/images/$picture"},
	{name: "Calendar", given: "/calendar"},
	{name: "History", given: "/history"},
	{name: "A post's trail", given: "/history/$post"},
	{name: "History as CSV", given: "/history/export.csv", whole: true, limits: limits{alone: true}},
	{name: "History as JSON", given: "/history/export.json", whole: true, limits: limits{alone: true}},
	{name: "Comments", given: "/comments?tab=new"},
	{name: "Comment", given: "/comments/$comment"},
	{name: "Insights", given: "/insights"},
	{name: "A post's figures", given: "/insights/$post"},
	{name: "Studio", given: "/studio"},
	{name: "Studio's run", given: "/studio/runs/$draft"},
	{name: "Daily chain", given: "/studio/chain"},
	{name: "Studio's limits", given: "/studio/limits"},
	{name: "Stages", given: "/studio/stages"},
	{name: "Stage", given: "/studio/stages/draft"},
	{name: "Providers", given: "/studio/providers"},
	{name: "Accounts", given: "/accounts"},
	{name: "Account", given: "/accounts/$busy"},
	{name: "Account's removal", given: "/accounts/$busy/remove"},
	{name: "Account's consent", given: "/accounts/consent?state=none&code=none"},
	{name: "Mailbox", given: "/accounts/$linkedin/mailbox"},
	{name: "Samples", given: "/samples"},
	{name: "Sources", given: "/sources"},
	{name: "Sources as OPML", given: "/sources/export"},
	{name: "Interests", given: "/interests"},
	{name: "Keys", given: "/keys"},
	{name: "App's consent", given: "/oauth/authorize?$appAsks"},
	{name: "Members", given: "/members"},
	{name: "Notifications", given: "/notifications"},
	{name: "Audit log", given: "/audit"},
	{name: "Settings", given: "/settings"},
	{name: "Team's deletion", given: "/settings/delete"},
	{name: "Status", given: "/status"},
	{name: "Profile", given: "/profile"},
	{name: "Sign-in", given: "/sign-in"},
	{name: "Invitation", given: "/setup/$invitation"},
	{name: "Panel's stylesheet", given: "/assets/panel.css"},
	{name: "Public feed", given: "/feed/$feed"},
	{name: "Public feed's post", given: "/feed/$feed/posts/$post"},
	{name: "Public feed as Atom", given: "/feed/$feed/atom.xml"},
	{name: "Public feed's stylesheet", given: "/feed/feed.css"},
}

// getPage asks as the team's owner, but for the pages that lead a member elsewhere.
func (s *stage) getPage(c benchCase, n int) ([]byte, error) {
	request, err := http.NewRequest(http.MethodGet, s.Instance.Panel+s.expand(c.given, n), nil)
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(c.given, "/sign-in") {
		return fetch(http.DefaultClient, request)
	}
	return fetch(s.owner.Client, request)
}
