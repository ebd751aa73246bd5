package bench

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pendra/pendra/internal/paging"
	"github.com/pendra/pendra/internal/role"
	"github.com/pendra/pendra/tests/bench/fill"
)

// nextLink is on a page of the panel that has more rows than it shows.
const nextLink = `rel="next"`

// unevenTools and unevenPages are the calls for which a large instance could be much slower though its usual ones are not.
var unevenTools = slices.Concat(searches("list_past_posts", `{"query":"%s"}`, fullPage), []benchCase{
	{name: "list_past_posts, common word, quiet account", given: `{"account":"quiet","query":"` + fill.CommonWord + `"}`, shows: fullPage, search: true},
	{name: "list_past_posts, common word, small team", given: `{"query":"` + fill.CommonWord + `"}`, shows: fullPage, search: true, smallTeam: true},
	{name: "list_past_posts, quiet account", given: `{"account":"quiet"}`, shows: fullPage, budget: listPage},
	{name: "list_past_posts, deep", given: deepCall("PastPosts"), shows: fullPage, budget: listPage},
	{name: "list_findings, best of a year", given: `{"days":366,"minScore":95}`, shows: fullPage, budget: listPage},
	{name: "list_findings, unscored", given: `{"days":30,"scored":false}`, shows: fullPage, budget: listPage},
	{name: "list_proposals, replies", given: `{"kind":"reply"}`, shows: fullPage, budget: listPage},
	{name: "list_proposals, deep", given: deepCall("Proposals"), shows: fullPage, budget: listPage},
	{name: "list_proposals, small team", shows: fullPage, budget: listPage, smallTeam: true},
	{name: "list_rejections, deep", given: deepCall("Rejections"), shows: fullPage, budget: listPage},
	{name: "list_notifications, quiet account", given: `{"account":"quiet"}`, shows: fullPage, budget: listPage},
})

var unevenPages = slices.Concat(searches("Queue", "/?q=%s", nextLink), searches("History", "/history?q=%s", nextLink), []benchCase{
	{name: "Queue, small team", given: "/", shows: nextLink, smallTeam: true},
	{name: "Queue, deep", given: "/?cursor=" + cursorAt("queue", time.Now().Add(-24*time.Hour)), shows: nextLink},
	{name: "History, quiet account", given: "/history?account=$quiet", shows: nextLink},
	{name: "History, common word, quiet account", given: "/history?account=$quiet&q=" + fill.CommonWord, shows: nextLink, search: true},
	{name: "History, middling word, small team", given: "/history?q=" + fill.MiddlingWord, shows: nextLink, search: true, smallTeam: true},
	{name: "History, deep", given: "/history?cursor=" + cursorAt("records", time.Now().Add(-fill.Age)), shows: nextLink},
	{name: "Calendar, quiet account", given: "/calendar?account=$quiet"},
	{name: "Audit log, refusals", given: "/audit?show=refusals"},
})

func searches(subject, given, full string) (cases []benchCase) {
	for _, w := range []struct{ name, word, shows string }{
		{"common", fill.CommonWord, full}, {"middling", fill.MiddlingWord, full}, {"rare", fill.RareWord, full}, {"absent", fill.AbsentWord, ""},
	} {
		cases = append(cases, benchCase{name: subject + ", " + w.name + " word", given: fmt.Sprintf(given, w.word), shows: w.shows, search: true})
	}
	return cases
}

// cursorAt is the cursor that a list would give after paging to a time.
func cursorAt(list string, at time.Time) string {
	return *paging.Browse(list, "", paging.Position{}, 0).Cursor(paging.Position{Time: at})
}

// deepCall asks for the page that follows all but the quiet account's rows.
func deepCall(listed string) string {
	return `{"cursor":"` + cursorAt("pendra.v1.List"+listed+"Request", time.Now().Add(-fill.Age)) + `"}`
}

// enter signs in to the stage's team, and gives it a key for every role.
func (s *stage) enter(t testing.TB) {
	s.key, s.owner = s.Key(t, "--role", strings.Join(role.Names(role.All()), ",")), s.Owner(t)
}

// assetLink is a page's link to a style or script, or a script's to another.
var assetLink = regexp.MustCompile(`(?:/assets|\.)/([a-z-]+\.(?:css|js))`)

// judgeQueuePage weighs a full page as a browser receives it. The styles and script, which it keeps, are given apart.
func (r *report) judgeQueuePage(t testing.TB, s *stage, at size) {
	received := func(path string) int {
		request := s.owner.Request(t, http.MethodGet, path, nil)
		request.Header.Set("Accept-Encoding", "gzip")
		body, err := fetch(s.owner.Client, request)
		if err != nil {
			t.Fatal(err)
		}
		return len(body)
	}
	markup, assets, seen := received("/"), 0, map[string]bool{}
	for unread := []string{"/"}; len(unread) > 0; unread = unread[1:] {
		for _, link := range assetLink.FindAllStringSubmatch(s.owner.Get(t, unread[0]).Body, -1) {
			if path := "/assets/" + link[1]; !seen[path] {
				seen[path], unread, assets = true, append(unread, path), assets+received(path)
			}
		}
	}
	l := benchCase{name: "Queue", kind: page, given: "/", shows: nextLink}.load(t, s, currentRevision)
	l.warmUp(t, 100, *window/2)
	waits := l.batch(t, 1, *window).waits
	r.judge(queuePage, markup < 100_000 && percentile(waits, 50) < 20*time.Millisecond,
		"%.0f KB, and on a first visit up to %.0f KB of styles and script; p50 %s ms, p99 %s ms (%s)",
		float64(markup)/1000, float64(assets)/1000, millis(percentile(waits, 50)), millis(percentile(waits, 99)), at.name)
}
