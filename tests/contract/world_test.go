package contract

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pendra/pendra/internal/provider"
	"github.com/pendra/pendra/tests/fakes/website"
	"github.com/pendra/pendra/tests/instance"
)

// world is a team with one of everything. All of its text holds its mark, so
// that a leak to another team can be found by searching.
type world struct {
	*instance.Team
	mark                   string
	site                   *site
	scout, curator, writer *instance.Agent
	findingID              string
	// comments are two that are New, and postID is a published post that has figures.
	comments [2]string
	postID   string
	// articleID is a live article's.
	articleID string
	// draftID is a studio draft's.
	draftID string
}

// site serves a feed, a page and a SearXNG answer.
type site struct {
	*httptest.Server
	hits atomic.Int32
}

func serveSite(t *testing.T, mark string) *site {
	s := &site{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.hits.Add(1)
		switch {
		case strings.HasPrefix(r.URL.Path, "/feed"):
			fmt.Fprint(w, rss(item{"Item " + mark, s.URL + "/page", time.Now().Add(-time.Hour)}))
		case r.URL.Path == "/search":
			fmt.Fprintf(w, `{"results":[{"url":%q,"title":"Result %s","content":"Found."}]}`, s.URL+"/found", mark)
		default:
			w.Header().Set("Content-Type", "text/html")
			fmt.Fprintf(w, "<html><title>Page</title><body><article><p>The page of %s has a paragraph to read.</p></article></body></html>", mark)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

type item struct {
	title, link string
	published   time.Time
}

func rss(items ...item) string {
	var feed strings.Builder
	feed.WriteString(`<?xml version="1.0"?><rss version="2.0"><channel><title>A feed</title>`)
	for _, i := range items {
		fmt.Fprintf(&feed, "<item><title>%s</title><link><![CDATA[%s]]></link>", i.title, i.link)
		if !i.published.IsZero() {
			fmt.Fprintf(&feed, "<pubDate>%s</pubDate>", i.published.Format(time.RFC1123Z))
		}
		feed.WriteString("</item>")
	}
	return feed.String() + "</channel></rss>"
}

// newTeam has only its feed account, and no undo delay.
func newTeam(t *testing.T) *world {
	t.Helper()
	team := instance.Shared(t).NewTeam(t)
	team.SkipUndoDelay(t)
	key := team.Key(t, "--role", "scout,curator,writer")
	as := func(role string) *instance.Agent {
		return team.Instance.Connect(t, map[string]string{"X-Pendra-Mcp-Key": key, "X-Pendra-Agent": role})
	}
	return &world{Team: team, mark: "mark" + team.Name, scout: as("Scout"), curator: as("Curator"), writer: as("Writer")}
}

func newWorld(t *testing.T) *world {
	t.Helper()
	w := newTeam(t)
	w.site = serveSite(t, w.mark)
	accountID := w.AddAccount(t, "bluesky", w.mark, "--dry-run")
	for i := range w.comments {
		w.comments[i] = w.AddComment(t, accountID, instance.Comment{Author: "@ada", Text: "Comment " + w.mark})
	}
	w.Run(t, "source", "add", w.feedURL())
	w.Owner(t).Submit(t, "/interests", url.Values{"topics": {w.mark}, "version": {"0"}})
	w.Owner(t).Submit(t, "/settings/search", url.Values{"provider": {"searxng"}, "address": {w.site.URL}})
	w.scout.Call(t, "fetch_feed", args{"url": w.feedURL()})
	w.findingID = w.saveFinding(t, w.mark)
	w.Owner(t).Decide(t, w.propose(t, w.mark, "Rejected "+w.mark), "reject", url.Values{"reason": {"wrong_tone"}})
	w.postID = w.publish(t, "feed", "Published "+w.mark)
	w.exec(t, `WITH typed AS (
		INSERT INTO figures (team_id, account_id, post_id, source, as_of, impressions, likes)
		SELECT team_id, account_id, proposal_id, 'typed', now(), 200, 7 FROM posts WHERE proposal_id = $1 RETURNING account_id)
		UPDATE accounts SET typed_figures = true WHERE id = (SELECT account_id FROM typed)`, w.postID)
	return w
}

// addArticle gives the world a site with a live article.
func (w *world) addArticle(t *testing.T) *world {
	t.Helper()
	blog := website.Start(t)
	w.AddSite(t, "blog", url.Values{"way": {"contract"}, "address": {blog.Endpoint}, "secret": {blog.Secret}})
	w.articleID = w.writer.Call(t, "propose_article", w.article("live")).Text("proposalId")
	w.Owner(t).Decide(t, w.articleID, "approve", nil)
	w.writer.WaitForState(t, w.articleID, "Published")
	return w
}

// addDraft gives the world a model, and a draft that it made.
func (w *world) addDraft(t *testing.T) *world {
	t.Helper()
	model := w.AddProvider(t, provider.OpenAI, instance.Drafts("Draft "+w.mark))
	w.exec(t, "UPDATE providers SET name = $1 WHERE base_url = $2", w.mark, model.URL)
	w.draftID = w.Agent(t, "Operator").Call(t, "propose_studio_draft", args{"account": w.mark, "brief": "First", "stages": []string{"draft"}}).Text("draftId")
	return w
}

func (w *world) article(key string) args {
	return args{"key": key, "title": "Article " + w.mark, "description": "About it.", "body": "Text.", "fields": []args{{"name": website.Required, "value": "notes"}}}
}

func (w *world) feedURL() string { return w.site.URL + "/feed/" + w.mark }

func (w *world) saveFinding(t *testing.T, name string) string {
	t.Helper()
	return w.scout.Call(t, "save_finding", args{"url": "https://example.com/" + name, "title": "Story " + name, "summary": "About " + name}).Text("findingId")
}

func (w *world) propose(t *testing.T, account, text string) string {
	t.Helper()
	return w.writer.Call(t, "propose_post", args{"account": account, "text": text}).Text("proposalId")
}

func (w *world) publish(t *testing.T, account, text string) string {
	t.Helper()
	id := w.propose(t, account, text)
	w.Owner(t).Decide(t, id, "approve", nil)
	w.writer.WaitForState(t, id, "Published")
	return id
}

func (w *world) exec(t *testing.T, sql string, arguments ...any) {
	t.Helper()
	db := w.Instance.DB(t)
	defer db.Close()
	if _, err := db.Exec(t.Context(), sql, arguments...); err != nil {
		t.Fatal(err)
	}
}

// count runs a query for one number, in which $1 is the team's id.
func (w *world) count(t *testing.T, sql string) (n int) {
	t.Helper()
	db := w.Instance.DB(t)
	defer db.Close()
	sql = strings.ReplaceAll(sql, "$1", "(SELECT id FROM teams WHERE name = $1)")
	if err := db.QueryRow(t.Context(), sql, w.Name).Scan(&n); err != nil {
		t.Fatal(err)
	}
	return n
}
