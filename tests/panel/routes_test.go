package panel

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pendra/pendra/tests/instance"
)

var (
	routeLine      = regexp.MustCompile(`(?m)^\s*("(?:GET|POST) [^:]*):\s+p\.`)
	pathConstant   = regexp.MustCompile(`(\w+)\s+= "(/[^"]*)"`)
	routeParameter = regexp.MustCompile(`\{\w+\}`)

	// openPaths need no sign-in, and reviewersPaths are all else to which a reviewer may send a form.
	openPaths      = regexp.MustCompile(`^/(assets/|setup/|sign-in|sign-out|language)`)
	reviewersPaths = regexp.MustCompile(`^/studio$|^/studio/runs/|^/(proposals|comments|insights|profile|notifications)`)
)

func sourceOf(t *testing.T, pattern string) string {
	t.Helper()
	names, _ := filepath.Glob("../../services/queue/" + pattern)
	var source strings.Builder
	for _, name := range names {
		content, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		source.Write(content)
	}
	return source.String()
}

// routesOf reads the panel's routes from its source, so that a new one is swept without being listed here.
func routesOf(t *testing.T, method string) (paths []string) {
	t.Helper()
	constants, tables := map[string]string{}, sourceOf(t, "panel/routes_*.go")
	for _, match := range pathConstant.FindAllStringSubmatch(sourceOf(t, "*/*.go"), -1) {
		constants[match[1]] = match[2]
	}
	lines := routeLine.FindAllStringSubmatch(tables, -1)
	// The one more is that of unknown pages, which has no method.
	if handlers := regexp.MustCompile(`":?\s*.*:\s+p\.\w+\(`).FindAllString(tables, -1); len(lines) == 0 || len(handlers) != len(lines)+1 {
		t.Fatalf("read %d routes of %d", len(lines), len(handlers))
	}
	for _, line := range lines {
		var route strings.Builder
		for term := range strings.SplitSeq(line[1], " + ") {
			if strings.HasPrefix(term, `"`) {
				route.WriteString(strings.Trim(term, `"`))
			} else if value := constants[term[strings.LastIndex(term, ".")+1:]]; value != "" {
				route.WriteString(value)
			} else {
				t.Fatalf("%s is not a known path", term)
			}
		}
		if path, ok := strings.CutPrefix(route.String(), method+" "); ok {
			paths = append(paths, strings.TrimSuffix(path, "{$}"))
		}
	}
	return paths
}

// furnished is a team with one of everything that a route can name, and a form that most routes would accept.
type furnished struct {
	*desk
	ids  map[string]string
	form url.Values
}

func furnish(t *testing.T) furnished {
	d := newDesk(t)
	d.Run(t, "source", "add", "https://example.com/feed")
	_, member := d.colleague("-other", "reviewer")
	d.Instance.Visitor().Submit(t, "/sign-in", credentials(d.Team))
	// The newest sign-in is not the one that the tests use.
	idOf := func(table string) string {
		return d.queried("SELECT x.id::text FROM "+table+" x JOIN teams t ON t.id = x.team_id WHERE t.name = $1 ORDER BY x.id DESC LIMIT 1", d.Name)
	}
	id := d.propose("feed", "A draft.")
	d.awaitChecks()
	f := furnished{d, map[string]string{
		"proposals": id, "accounts": idOf("accounts"), "sources": idOf("sources"), "keys": idOf("credentials"), "profile": idOf("sign_ins"),
		"members": strings.TrimPrefix(member, "/members/"), "setup": strings.TrimPrefix(d.invitation("-invited", "owner"), "/setup/"), "assets": "panel.css",
		"comments": d.AddComment(t, idOf("accounts"), said("A comment.")),
	}, d.owner.Seen(t, id)}
	for name, value := range map[string]string{
		"name": "feed", "role": "owner", "mode": "DryRun", "reason": "other", "text": "Changed.", "language": "tr", "theme": "dark", "days": "40",
		"username": d.Name, "password": instance.Password, "timeZone": "Asia/Tokyo", "feed": "https://example.com/more", "account": f.ids["accounts"],
	} {
		f.form.Set(name, value)
	}
	app := d.Instance.NewApp(t, "App", "https://app.example/back")
	app.Exchange(t, d.owner.Allow(t, app, "Writer"))
	f.ids["grants"] = idOf("credentials")
	asked, _ := url.Parse(app.Asks()) // A library wrote it.
	// The form's state stays, since a decision needs it and an app's may be any.
	request := asked.Query()
	request.Del("state")
	maps.Copy(f.form, request)
	return f
}

func (f furnished) fill(route string) string {
	section, _, _ := strings.Cut(strings.TrimPrefix(route, "/"), "/")
	return routeParameter.ReplaceAllString(route, cmp.Or(f.ids[section], "unknown"))
}

// rows gives a digest of each table's rows of the team, less the log of tool calls, which is written in batches.
func (f furnished) rows() []string {
	f.t.Helper()
	return strings.Split(f.queried(`
		SELECT string_agg(table_name || ' ' || md5(query_to_xml(format(
			$$SELECT to_jsonb(x) FROM %I x WHERE %I = %L AND to_jsonb(x) ->> 'via' IS DISTINCT FROM 'mcp' ORDER BY 1$$,
			table_name, column_name, (SELECT id FROM teams WHERE name = $1)), true, false, '')::text), ',' ORDER BY table_name)
		FROM information_schema.columns WHERE table_schema = 'public' AND (column_name = 'team_id' OR table_name = 'teams' AND column_name = 'id')`, f.Name), ",")
}

// ask does not wait for the body, which may be a stream.
func (f furnished) ask(person *instance.Person, method, route string, header http.Header) (status int, answered http.Header) {
	f.t.Helper()
	request := person.Request(f.t, method, f.fill(route)+"?"+f.form.Encode(), f.form)
	maps.Copy(request.Header, header)
	response, err := person.Client.Do(request)
	if err != nil {
		f.t.Fatal(err)
	}
	defer response.Body.Close()
	return response.StatusCode, response.Header
}

func TestNoGetChangesAnythingAndEveryAnswerIsGuarded(t *testing.T) {
	f := furnish(t)
	before := f.rows()
	for _, route := range append(routesOf(t, "GET"), routesOf(t, "POST")...) {
		for _, method := range []string{http.MethodGet, http.MethodHead} {
			status, header := f.ask(f.owner, method, route, nil)
			policy := header.Get("Content-Security-Policy")
			if status >= 500 || header.Get("Set-Cookie") != "" || header.Get("X-Frame-Options") != "DENY" || header.Get("X-Content-Type-Options") != "nosniff" ||
				!strings.HasPrefix(policy, "default-src 'none'") || !strings.Contains(policy, "frame-ancestors 'none'") || strings.ContainsAny(policy, "*:") {
				t.Errorf("%s %s gave %d with %v", method, route, status, header)
			}
		}
	}
	same(t, "the team's rows", f.rows(), before)

	f.ask(f.owner, http.MethodPost, "/settings/time-zone", nil)
	if slices.Equal(f.rows(), before) {
		t.Error("the digest does not see a change")
	}
}

func TestNoRouteTakesAFormFromAnotherSite(t *testing.T) {
	f := furnish(t)
	before := f.rows()
	for _, route := range routesOf(t, "POST") {
		for _, header := range []http.Header{{"Sec-Fetch-Site": {"cross-site"}}, {"Origin": {"https://example.com"}}} {
			status, _ := f.ask(f.owner, http.MethodPost, route, header)
			same(t, "the answer of "+route, status, http.StatusForbidden)
		}
	}
	same(t, "the team's rows", f.rows(), before)
}

func TestNoRouteOpensToAnMCPKey(t *testing.T) {
	f := furnish(t)
	key, agent := f.Key(t), f.Instance.Visitor()
	address, _ := url.Parse(f.Instance.Panel)
	header := http.Header{"Authorization": {"Bearer " + key}, "X-Pendra-Mcp-Key": {key}}
	for _, cookie := range f.owner.Client.Jar.Cookies(address) {
		header.Add("Cookie", cookie.Name+"="+key)
	}
	before := f.rows()
	for method, want := range map[string]int{http.MethodGet: http.StatusSeeOther, http.MethodPost: http.StatusForbidden} {
		for _, route := range slices.DeleteFunc(routesOf(t, method), openPaths.MatchString) {
			status, answered := f.ask(agent, method, route, header)
			if status != want || method == http.MethodGet && !strings.HasPrefix(answered.Get("Location"), "/sign-in") {
				t.Errorf("%s %s gave %d", method, route, status)
			}
		}
	}
	same(t, "the team's rows", f.rows(), before)
}

func TestAReviewerIsRefusedEverySetting(t *testing.T) {
	f := furnish(t)
	reviewer, _ := f.colleague("-reviewer", "reviewer")
	before := f.rows()
	for _, route := range routesOf(t, "POST") {
		if !openPaths.MatchString(route) && !reviewersPaths.MatchString(route) {
			status, _ := f.ask(reviewer, http.MethodPost, route, nil)
			same(t, "the answer of "+route, status, http.StatusForbidden)
		}
	}
	same(t, "the team's rows", f.rows(), before)
}

func TestNoPageLoadsAnythingFromOutside(t *testing.T) {
	f := furnish(t)
	for _, route := range routesOf(t, "GET") {
		if _, header := f.ask(f.owner, http.MethodGet, route, nil); !strings.HasPrefix(header.Get("Content-Type"), "text/html") {
			continue
		}
		shown := parse(t, f.owner, f.owner.Get(t, f.fill(route)))
		same(t, "inline script and style on "+route, len(shown.all("style, [style], script:not([src]), iframe, object, embed")), 0)
		for _, loaded := range shown.all("[src], link, form") {
			if from := attribute(loaded, "src") + attribute(loaded, "href") + attribute(loaded, "action"); strings.Contains(from, "//") {
				t.Errorf("%s has a %s for %s", route, loaded.Data, from)
			}
		}
	}
	if outside := regexp.MustCompile(`https?://|@import`).FindString(sourceOf(t, "panel/assets/*.css") + sourceOf(t, "panel/assets/*.js")); outside != "" {
		t.Errorf("an asset has %s", outside)
	}
}
