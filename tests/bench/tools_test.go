package bench

import (
	"cmp"
	"slices"
	"testing"

	"github.com/pendra/pendra/internal/contract"
	"github.com/pendra/pendra/internal/role"
)

const (
	// fullPage is in an answer that has more rows than its page of 20.
	fullPage = `"nextCursor":"`
	applied  = `"applied":true`
)

var readingTools = []benchCase{
	{name: "list_accounts", shows: `"busy"`, budget: smallRead},
	{name: "get_interest_profile", shows: `"configured":true`},
	{name: "get_account_profile", given: `{"account":"busy"}`},
	{name: "get_style_profile", given: `{"account":"busy"}`},
	{name: "list_sources", shows: fullPage, budget: listPage},
	{name: "list_findings", given: `{"days":2}`, shows: fullPage, budget: listPage},
	{name: "list_findings, by score", given: `{"days":30,"minScore":10}`, shows: fullPage, budget: listPage},
	{name: "get_finding", given: `{"findingId":"$finding"}`},
	{name: "list_past_posts", shows: fullPage, budget: listPage},
	{name: "list_rejections", shows: fullPage, budget: listPage},
	{name: "list_rejections, quiet account", given: `{"account":"quiet"}`, shows: `"quiet"`, budget: listPage},
	{name: "list_proposals", shows: fullPage, budget: listPage},
	{name: "list_proposals, pending", given: `{"state":"Pending"}`, shows: fullPage, budget: listPage},
	{name: "list_proposals, quiet account", given: `{"account":"quiet"}`, shows: fullPage, budget: listPage},
	{name: "list_notifications", shows: fullPage, budget: listPage},
	{name: "get_comment_context", given: `{"commentId":"$comment"}`},
	{name: "get_post_stats", given: `{"proposalId":"$post"}`, shows: `"supported":true`},
	{name: "get_article", given: `{"articleProposalId":"$article"}`},
	{name: "get_setup_status"},
	{name: "get_workspace_scaffold"},
	{name: "list_providers"},
	{name: "list_studio_stages"},
	{name: "get_studio_draft", given: `{"draftId":"$draft"}`, shows: `"state":"Done"`},
	{name: "fetch_feed", given: `{"url":"$web/feeds/0"}`, shows: "Story 0"},
	{name: "scan_sources, 50 unchanged", shows: "Story 0"},
	{name: "web_search", given: `{"query":"$word"}`, shows: "A result"},
	{name: "read_page", given: `{"url":"$web/pages/0/0"}`, shows: "A paragraph"},
	{name: "scan_inbox", given: `{"account":"live"}`},
}

const articleFields = `"description":"$sentence","body":"$sentence","fields":[{"name":"category","value":"notes"}]`

var writingTools = []benchCase{
	{name: "propose_post", given: `{"account":"busy","text":"$sentence","findingId":"$finding"}`, shows: applied, budget: proposal},
	{name: "save_finding", given: `{"url":"$web/stories/$unique","title":"$sentence","summary":"$sentence"}`, shows: applied},
	{name: "score_finding", given: `{"findingId":"$finding","score":50,"reason":"$sentence"}`, shows: applied},
	{name: "update_style_profile", given: `{"account":"feed","minLength":10,"sampleSize":$unique}`, shows: applied},
	{name: "create_upload", given: `{"fileName":"$unique.png"}`, shows: applied, limits: limits{most: 400}, reset: executing(
		"DELETE FROM uploads WHERE team_id = $1 AND picture IS NULL")},
	{name: "propose_comment_reply", given: `{"commentId":"$spare","text":"$sentence"}`, shows: applied, limits: limits{most: spareComments}, reset: addComments},
	{name: "flag_comment", given: `{"commentId":"$spare","reason":"$sentence"}`, shows: applied, limits: limits{most: spareComments}, reset: addComments},
	{name: "propose_source", given: `{"url":"https://example.com/$unique","reason":"$sentence"}`, shows: applied, limits: limits{most: 50}, reset: dropping("source")},
	{name: "propose_interest_profile", given: `{"topics":["$unique"],"reason":"$sentence"}`, shows: applied, limits: limits{most: 50}, reset: dropping("interest_profile")},
	{name: "propose_studio_draft, one stage", given: `{"account":"busy","brief":"$sentence","stages":["draft"]}`, shows: `"state":"Done"`, limits: limits{most: 10, alone: true}},
	{name: "propose_from_studio", given: `{"draftId":"$spare"}`, shows: applied, limits: limits{most: many}, reset: addStudioDrafts},
	{name: "propose_article", given: `{"key":"k$unique","title":"$word",` + articleFields + `}`, shows: applied, limits: limits{most: 50}},
	{name: "propose_article_update", given: `{"articleProposalId":"$liveArticle","title":"$unique"}`, shows: applied, limits: limits{most: many}, reset: freeArticles},
	{name: "propose_article_removal", given: `{"articleProposalId":"$liveArticle","reason":"$sentence"}`, shows: applied, limits: limits{most: many}, reset: freeArticles},
}

// callTool calls as Writer if it may, and otherwise as the tool's first role.
func (s *stage) callTool(c benchCase, revision string, n int) ([]byte, error) {
	called, as := contract.Named(c.subject()), role.Writer
	if !slices.Contains(called.Roles, as) {
		as = called.Roles[0]
	}
	return s.client(as, revision).call(called.Name, s.expand(cmp.Or(c.given, "{}"), n))
}

// executing resets with a statement in which $1 is the team.
func executing(sql string) func(testing.TB, *stage) {
	return func(t testing.TB, s *stage) { s.query(t, sql) }
}

// dropping takes a kind's Pending proposals out of the way, as a person's deciding would.
func dropping(kind string) func(testing.TB, *stage) {
	return executing("UPDATE proposals SET state = 'Dropped' WHERE team_id = $1 AND state = 'Pending' AND kind = '" + kind + "'")
}

const spareComments = 300

// addComments gives each call a New comment of its own, as $spare.
func addComments(t testing.TB, s *stage) {
	s.spare = s.query(t, `
		INSERT INTO comments (team_id, account_id, identity, key, via, target, url, author, text, written_at, above)
		SELECT team_id, id, '', new_id(), 'api', '{"id":"1"}', '', '@someone', 'A comment.', now(), '[]'
		FROM accounts, generate_series(1, $2) WHERE team_id = $1 AND name = 'busy' RETURNING id::text`, spareComments)
}

// addStudioDrafts gives each call a finished draft of its own, as $spare.
func addStudioDrafts(t testing.TB, s *stage) {
	s.spare = nil
	for range many {
		s.spare = append(s.spare, s.makeStudioDraft(t))
	}
}

// freeArticles gives each call a live article with no open proposal, as $liveArticle.
func freeArticles(t testing.TB, s *stage) {
	s.publishArticles(t, many)
	dropping("article_update")(t, s)
	dropping("article_removal")(t, s)
}
