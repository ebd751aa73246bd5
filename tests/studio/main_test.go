// Package studio runs drafts and the daily chain on the real binary, with scripted models in place of real ones.
package studio

import (
	"crypto/rand"
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/pendra/pendra/internal/provider"
	"github.com/pendra/pendra/tests/fakes/models"
	"github.com/pendra/pendra/tests/instance"
)

func TestMain(m *testing.M) { instance.Main(m) }

type (
	args   = instance.Args
	script = func(models.Turn) models.Answer
)

var kinds = []provider.Kind{provider.Anthropic, provider.OpenAI}

// desk is a team with a DryRun account on Bluesky, a source and a model.
type desk struct {
	*instance.Team
	t       *testing.T
	owner   *instance.Person
	db      *pgxpool.Pool
	model   *models.Server
	account string
	// story is the address of the source's one item.
	story string
}

func newDesk(t *testing.T, kind provider.Kind, model script) *desk {
	t.Helper()
	t.Parallel()
	return furnish(t, instance.Shared(t).NewTeam(t), kind, model, "A tide turbine passed its winter trial.")
}

func furnish(t *testing.T, team *instance.Team, kind provider.Kind, model script, summary string) *desk {
	t.Helper()
	d := &desk{Team: team, t: t, owner: team.Owner(t), db: team.Instance.DB(t), account: team.AddAccount(t, "bluesky", "sky", "--dry-run")}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<rss version="2.0"><channel><title>Tides</title><item><title>Tide turbine</title><link>http://%s/story</link>
			<description>%s</description><pubDate>%s</pubDate></item></channel></rss>`, r.Host, summary, time.Now().Add(-time.Hour).Format(time.RFC1123Z))
	}))
	t.Cleanup(site.Close)
	d.story = site.URL + "/story"
	d.Run(t, "source", "add", site.URL+"/feed.xml")
	d.model = d.AddProvider(t, kind, model)
	return d
}

// stageOf tells a chain's stage, or a draft's research, by its tools.
func stageOf(turn models.Turn) string {
	for tool, stage := range map[string]string{"save_finding": "scout", "score_finding": "curator", "propose_post": "writer", "submit_post": "post"} {
		if slices.Contains(turn.Tools, tool) {
			return stage
		}
	}
	if slices.Contains(turn.Tools, "web_search") {
		return "research"
	}
	return "notes"
}

func field(text, name string) string {
	if found := regexp.MustCompile(`"` + name + `":"([^"]*)"`).FindStringSubmatch(text); found != nil {
		return found[1]
	}
	return ""
}

// diligent follows the chain's instructions, from what it is given alone. Like a real model, it never writes the same post twice.
func diligent(score int) script {
	return func(turn models.Turn) models.Answer {
		finding := field(turn.Prompt, "findingId")
		switch fmt.Sprint(stageOf(turn), turn.Number) {
		case "scout0":
			return models.Use("scan_sources", nil)
		case "scout1":
			item := turn.Results[0].Text
			return models.Use("save_finding", args{"url": field(item, "url"), "title": field(item, "title"), "summary": field(item, "summary")})
		case "curator0", "writer0":
			return models.Use("get_finding", args{"findingId": finding})
		case "curator1":
			return models.Use("score_finding", args{"findingId": finding, "score": score, "reason": "As it deserves."})
		case "writer1":
			return models.Use("propose_post", args{"findingId": finding, "text": "It turns. " + rand.Text() + " " + field(turn.Results[0].Text, "url")})
		default:
			return models.Say("That is all.")
		}
	}
}

func one[T any](d *desk, query string, arguments ...any) (value T) {
	d.t.Helper()
	if err := d.db.QueryRow(d.t.Context(), query, arguments...).Scan(&value); err != nil {
		d.t.Fatalf("%s: %v", query, err)
	}
	return value
}

func (d *desk) exec(query string, arguments ...any) {
	d.t.Helper()
	if _, err := d.db.Exec(d.t.Context(), query, arguments...); err != nil {
		d.t.Fatalf("%s: %v", query, err)
	}
}

// ofTeam is the id of the team of the account in $1.
const ofTeam = "(SELECT team_id FROM accounts WHERE id = $1)"

func (d *desk) startChain(accounts ...string) string {
	d.t.Helper()
	return d.owner.StartRun(d.t, "/studio/chain", instance.ChainForm(true, append(accounts, d.account)...))
}

func (d *desk) startDraft(stages ...string) string {
	d.t.Helper()
	return d.owner.StartRun(d.t, "/studio", url.Values{"account": {d.account}, "brief": {"The tide turbine"}, "stages": stages})
}

// ends waits for a run's end, which must be in a state, and gives its page.
func (d *desk) ends(run, state string) string {
	d.t.Helper()
	var got string
	instance.WaitFor(d.t, "the run's end", func() bool {
		got = one[string](d, "SELECT state FROM runs WHERE id = $1", run)
		return got != "Running"
	})
	page := d.page("/studio/runs/" + run)
	if got != state {
		d.t.Fatalf("the run is %s, want %s:\n%s", got, state, page)
	}
	return page
}

var tags = regexp.MustCompile(`<(?:a href="([^"]*)")?[^>]*>`)

// page gives the words of a page, and where its links lead.
func (d *desk) page(path string) string {
	d.t.Helper()
	page := d.owner.Get(d.t, path)
	if page.Status != http.StatusOK {
		d.t.Fatalf("GET %s: %d\n%s", path, page.Status, page.Body)
	}
	return words(page.Body)
}

func words(body string) string {
	_, main, _ := strings.Cut(body, "<main")
	return strings.Join(strings.Fields(html.UnescapeString(tags.ReplaceAllString(main, " $1 "))), " ")
}

func (d *desk) proposalsOf(run string) []string {
	return one[[]string](d, "SELECT ARRAY(SELECT id::text FROM proposals WHERE run_id = $1 ORDER BY created_at)", run)
}

func (d *desk) turnsOf(stage string) []models.Turn {
	return slices.DeleteFunc(d.model.Turns(), func(turn models.Turn) bool { return turn.System == "" || stageOf(turn) != stage })
}

func (d *desk) setLimits(changed url.Values) {
	form := url.Values{"stageTurns": {"20"}, "runMinutes": {"30"}, "runTokens": {"600,000"}, "dayTurns": {"500"}, "dayMinutes": {"180"}, "dayTokens": {"2.000.000"}}
	maps.Copy(form, changed)
	d.owner.Submit(d.t, "/studio/limits", form)
}

func has(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
}

func lacks(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, want := range unwanted {
		if strings.Contains(text, want) {
			t.Errorf("%q is in:\n%s", want, text)
		}
	}
}
