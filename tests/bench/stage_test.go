package bench

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/pendra/pendra/internal/provider"
	"github.com/pendra/pendra/internal/role"
	"github.com/pendra/pendra/tests/bench/fill"
	"github.com/pendra/pendra/tests/fakes"
	"github.com/pendra/pendra/tests/fakes/bluesky"
	"github.com/pendra/pendra/tests/fakes/models"
	"github.com/pendra/pendra/tests/fakes/website"
	"github.com/pendra/pendra/tests/instance"
)

// stage is a filled instance whose first team has one of everything that a case needs.
type stage struct {
	*instance.Team
	env    []string
	db     *pgxpool.Pool
	teamID string
	key    string
	owner  *instance.Person
	writer *instance.Agent
	// small is a team that is as small on the large instance as on the new one.
	small *stage
	// names are what a case's $name stands for, where that does not change.
	names map[string]string
	// spare and articles have an element for each call of a batch.
	spare, articles []string

	scratch            string
	unique, commandCPU atomic.Int64
}

func newStage(t testing.TB, at size) *stage {
	world := fakes.Start(t)
	sky := bluesky.New(world)
	world.Add(sky)
	blog := website.Start(t)
	s := &stage{env: append([]string{"PENDRA_PLATFORM_RELAY=" + blog.Relay(t, world)}, instance.Open...), scratch: t.TempDir()}
	s.Team = instance.Start(t, s.env...).FirstTeam()
	known := fill.Instance(t, s.Instance, at.scale)
	s.names = map[string]string{"finding": known.Finding, "comment": known.Comment, "post": known.Post}
	for _, account := range []string{"feed", "busy", "quiet"} {
		s.names[account] = s.AccountID(t, account)
	}
	s.small = &stage{Team: known.Small}
	s.enter(t)
	s.small.enter(t)

	s.db = s.Instance.DB(t)
	if err := s.db.QueryRow(t.Context(), "SELECT id::text FROM teams WHERE name = $1", s.Name).Scan(&s.teamID); err != nil {
		t.Fatal(err)
	}
	s.names["database"] = s.db.Config().ConnString()
	s.writer = s.Instance.Connect(t, map[string]string{"X-Pendra-Mcp-Key": s.key, "X-Pendra-Agent": "Writer"})
	s.SkipUndoDelay(t)
	s.AddConnected(t, world, "live", sky.NewAccount("password"))
	s.names["linkedin"] = s.AddAccount(t, "linkedin", "work", "--dry-run")
	s.addSteering(t)
	s.addDrafts(t, blog)
	s.AddProvider(t, provider.OpenAI, func(turn models.Turn) models.Answer { return instance.Drafts(sentence())(turn) })
	s.names["draft"] = s.makeStudioDraft(t)

	_, s.names["appAsks"], _ = strings.Cut(s.Instance.NewApp(t, "Notebook", "https://notebook.example/callback").Asks(), "?")
	invited := s.owner.Post(t, "/members", url.Values{"name": {"Second"}, "role": {"reviewer"}})
	s.names["invitation"] = find(t, `/setup/(\w+)`, invited.Body)
	s.names["site"], s.names["siteState"] = s.newFolder(), s.newFolder()
	s.Instance.Run(t, "site", "init", "-C", s.names["site"], "--state", s.names["siteState"], "--address", "https://example.com", "--content", "posts", "--path", "/{key}/")
	return s
}

// addSteering gives the team interests, and sources and a search provider on a server of the run's own.
func (s *stage) addSteering(t testing.TB) {
	web := serveWeb(t)
	s.names["web"] = web
	s.Run(t, "source", "import", s.writeOPML(web+"/feeds", 50))
	s.owner.Submit(t, "/interests", url.Values{"topics": {"Databases\nCompilers\nGardening"}, "version": {"0"}})
	s.owner.Submit(t, "/settings/search", url.Values{"provider": {"searxng"}, "address": {web}})
	// This is what lets read_page open the feed's pages.
	if _, err := s.client(role.Scout, currentRevision).call("fetch_feed", `{"url":"`+web+`/feeds/0"}`); err != nil {
		t.Fatal(err)
	}
}

// addDrafts gives the team a Pending post with a picture, and a site with a live article.
func (s *stage) addDrafts(t testing.TB, blog *website.Site) {
	images := []args{{"uploadId": s.writer.Upload(t, instance.Noise(200, 150)), "altText": "Noise."}}
	s.names["pending"] = s.writer.Call(t, "propose_post", args{"account": "busy", "text": sentence(), "images": images}).Text("proposalId")
	s.names["picture"] = find(t, `/images/(\w+)`, s.owner.Get(t, "/proposals/"+s.names["pending"]).Body)
	s.AddSite(t, "blog", url.Values{"way": {"contract"}, "address": {blog.Endpoint}, "secret": {blog.Secret}})
	s.publishArticles(t, 1)
	s.names["article"] = s.articles[0]
}

func (s *stage) makeStudioDraft(t testing.TB) (id string) {
	made, err := s.client(role.Operator, currentRevision).call("propose_studio_draft", s.expand(`{"account":"busy","brief":"$sentence","stages":["draft"]}`, 0))
	if err != nil {
		t.Fatal(err)
	}
	return find(t, `"draftId":"([^"]+)"`, string(made))
}

// publishArticles brings the live articles up to a number.
func (s *stage) publishArticles(t testing.TB, total int) {
	for len(s.articles) < total {
		var article args
		if err := json.Unmarshal([]byte(s.expand(`{"key":"k$unique","title":"$word",`+articleFields+`}`, 0)), &article); err != nil {
			t.Fatal(err)
		}
		id := s.writer.Call(t, "propose_article", article).Text("proposalId")
		s.owner.Decide(t, id, "approve", nil)
		s.articles = append(s.articles, id)
	}
	instance.WaitFor(t, "the articles to be live", func() bool {
		return len(s.query(t, "SELECT id::text FROM articles WHERE team_id = $1 AND state = 'Live' AND id = ANY ($2)", s.articles)) == len(s.articles)
	})
}

// expand fills in a case's names for a batch's call number n.
func (s *stage) expand(given string, n int) string {
	return os.Expand(given, func(name string) string {
		switch name {
		case "unique":
			return strconv.FormatInt(s.unique.Add(1), 10)
		case "word":
			return word()
		case "sentence":
			return sentence()
		case "spare":
			return s.spare[n]
		case "liveArticle":
			return s.articles[n]
		case "folder":
			return s.newFolder()
		case "opml":
			return s.writeOPML(s.expand("https://example.com/$unique", n), 20)
		}
		value, known := s.names[name]
		if !known {
			panic("a case uses $" + name + ", which the stage does not have")
		}
		return value
	})
}

func word() string { return "w" + strconv.Itoa(rand.IntN(20000)) }

func sentence() string { return fill.Sentence() }

func (s *stage) client(as role.Role, revision string) client {
	return client{address: s.Instance.MCP, revision: revision, key: s.key, role: role.Name(as)}
}

func (s *stage) cpu() usage {
	used := family(s.Instance.Process.Pid).cpu()
	used["command"] = time.Duration(s.commandCPU.Load())
	return used
}

// query runs a statement in which $1 is the team, and gives its one column of text.
func (s *stage) query(t testing.TB, sql string, further ...any) []string {
	t.Helper()
	rows, _ := s.db.Query(t.Context(), sql, append([]any{s.teamID}, further...)...) // CollectRows gives its error.
	column, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		t.Fatal(err)
	}
	return column
}

// newFolder and writeOPML leave a failure to the command that is then given nothing.
func (s *stage) newFolder() string {
	folder, _ := os.MkdirTemp(s.scratch, "")
	return folder
}

func (s *stage) writeOPML(below string, feeds int) string {
	var outlines strings.Builder
	for n := range feeds {
		fmt.Fprintf(&outlines, `<outline type="rss" text="Feed %d" xmlUrl="%s/%[1]d"/>`, n, below)
	}
	file := filepath.Join(s.newFolder(), "feeds.opml")
	_ = os.WriteFile(file, []byte(`<opml version="2.0"><body>`+outlines.String()+`</body></opml>`), 0o600)
	return file
}

func find(t testing.TB, pattern, text string) string {
	t.Helper()
	found := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if found == nil {
		t.Fatalf("%s is not in:\n%s", pattern, text)
	}
	return found[1]
}
