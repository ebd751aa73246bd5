// Package backups saves, restores, moves and upgrades instances, and rotates their keys, on the real binary.
package backups

import (
	"html"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/database/schema"
	product "github.com/pendra/pendra/internal/instance"
	"github.com/pendra/pendra/internal/pgcluster"
	"github.com/pendra/pendra/internal/supervisor"
	"github.com/pendra/pendra/tests/fakes"
	"github.com/pendra/pendra/tests/fakes/all"
	"github.com/pendra/pendra/tests/fakes/website"
	"github.com/pendra/pendra/tests/instance"
)

func TestMain(m *testing.M) { instance.Main(m) }

type args = instance.Args

var withPassphrase = []string{"PENDRA_BACKUP_PASSPHRASE=üç yeşil elma"}

// desk is the team main of whichever instance a test has come to. Its instances reach only the fakes.
type desk struct {
	*instance.Team
	t         *testing.T
	world     *fakes.World
	platforms []fakes.Platform
	site      *website.Site
	relay     string
	env       []string
	// key has every role, and outlives the instance that made it.
	key    string
	owner  *instance.Person
	writer *instance.Agent
	// remotes are by the name of their account.
	remotes map[string]fakes.Account
}

func newWorld(t *testing.T, env ...string) *desk {
	d := &desk{t: t, world: fakes.Start(t), site: website.Start(t), remotes: map[string]fakes.Account{}}
	d.relay = d.site.Relay(t, d.world)
	d.platforms, d.env = all.Add(d.world), slices.Concat(instance.Open, []string{"PENDRA_PLATFORM_RELAY=" + d.relay}, env)
	return d
}

func newDesk(t *testing.T, env ...string) *desk {
	t.Helper()
	d := newWorld(t, env...)
	d.Team = instance.Start(t, d.env...).FirstTeam()
	d.owner, d.key = d.Owner(t), d.Key(t, "--role", "scout,curator,writer,responder,analyst,operator")
	d.writer = d.as("writer")
	d.SkipUndoDelay(t)
	return d
}

func (d *desk) data() string { return string(d.Instance.Folder) }

func (d *desk) stop() {
	d.t.Helper()
	must(d.t, d.Instance.Stop())
}

// start goes on with the instance in a folder, and signs in. An owner without a password sets it.
func (d *desk) start(data string) {
	d.t.Helper()
	d.Team = instance.StartIn(d.t, data, d.env...).FirstTeam()
	if d.writer, d.owner = d.as("writer"), d.Instance.Visitor(); d.Link != "" {
		d.owner = d.Owner(d.t)
	} else {
		d.owner.Submit(d.t, "/sign-in", url.Values{"username": {d.Name}, "password": {instance.Password}})
	}
}

func (d *desk) as(role string) *instance.Agent {
	d.t.Helper()
	return d.Instance.Connect(d.t, map[string]string{"X-Pendra-Mcp-Key": d.key, "X-Pendra-Agent": role})
}

func (d *desk) fake(platform string) fakes.Platform {
	return d.platforms[slices.IndexFunc(d.platforms, func(p fakes.Platform) bool { return p.Name() == platform })]
}

func (d *desk) newRemote(platform string) fakes.Account {
	d.remotes[platform] = d.fake(platform).NewAccount(d.fake(platform).Ways()[0])
	return d.remotes[platform]
}

// connect adds accounts that are named after their platforms.
func (d *desk) connect(platforms ...string) {
	d.t.Helper()
	for _, platform := range platforms {
		d.AddConnected(d.t, d.world, platform, d.newRemote(platform))
	}
}

// shown gives the texts that an account has on its platform.
func (d *desk) shown(account string) (texts []string) {
	for _, post := range d.world.Posts(d.remotes[account].Identity) {
		texts = append(texts, post.Text)
	}
	return texts
}

func (d *desk) propose(account, text string) string {
	d.t.Helper()
	return d.writer.Call(d.t, "propose_post", args{"account": account, "text": text}).Text("proposalId")
}

func (d *desk) publish(id string) string {
	d.t.Helper()
	d.owner.Decide(d.t, id, "approve", nil)
	d.writer.WaitForState(d.t, id, "Published")
	return id
}

// checkPublishes sends a new post with each account.
func (d *desk) checkPublishes(text string, accounts ...string) {
	d.t.Helper()
	for _, account := range accounts {
		before := d.shown(account)
		d.publish(d.propose(account, text))
		same(d.t, "the posts of "+account, d.shown(account), append(before, text))
	}
}

// schedule approves a proposal for some time from now, which is written as an interval of PostgreSQL.
func (d *desk) schedule(id, wait string) string {
	d.t.Helper()
	d.sql("UPDATE teams SET undo_seconds = extract(epoch FROM $1::text::interval)", wait)
	d.owner.Decide(d.t, id, "approve", nil)
	d.SkipUndoDelay(d.t)
	return id
}

func (d *desk) state(id string) string {
	d.t.Helper()
	return d.writer.Proposal(d.t, id).Text("state")
}

func (d *desk) page(path string) string {
	d.t.Helper()
	return d.owner.Get(d.t, path).Body
}

func (d *desk) speak(language string) {
	d.t.Helper()
	d.sql("UPDATE members SET language = $1", language)
}

// sql moves time, which no interface can.
func (d *desk) sql(statement string, arguments ...any) {
	d.t.Helper()
	db := d.Instance.DB(d.t)
	defer db.Close()
	_, err := db.Exec(d.t.Context(), statement, arguments...)
	must(d.t, err)
}

// pendra runs a command that must work, and gives all that it printed.
func pendra(t *testing.T, data string, env []string, command ...string) string {
	t.Helper()
	printed, err := instance.Command(t, env, append(command, "--data", data)...).CombinedOutput()
	if err != nil {
		t.Fatalf("pendra %q: %v\n%s", command, err, printed)
	}
	return string(printed)
}

// refused runs a command that must fail, and gives all that it printed.
func refused(t *testing.T, data string, env []string, command ...string) string {
	t.Helper()
	env = append([]string{"PENDRA_MCP=127.0.0.1:0", "PENDRA_PANEL=127.0.0.1:0"}, env...)
	printed, err := instance.Command(t, env, append(command, "--data", data)...).CombinedOutput()
	if err == nil {
		t.Fatalf("pendra %q worked:\n%s", command, printed)
	}
	return string(printed)
}

func newPath(t *testing.T, name string) string { return filepath.Join(t.TempDir(), name) }

// inDatabase starts the private cluster of a stopped instance for as long as look takes.
func inDatabase(t *testing.T, data string, look func(*pgx.Conn)) {
	t.Helper()
	own, err := product.Folder(data).Secrets().Read()
	must(t, err)
	sockets, err := os.MkdirTemp("", "socket")
	must(t, err)
	defer os.RemoveAll(sockets)
	cluster, err := pgcluster.Prepare(t.Context(), pgcluster.Options{
		Dir: filepath.Join(data, "postgres"), SocketDir: sockets, Password: own.ClusterPassword, BinDir: os.Getenv("PENDRA_POSTGRES_BIN"), Disposable: true,
	})
	must(t, err)
	server := supervisor.New(slog.Default())
	defer server.Stop()
	must(t, server.Start(t.Context(), cluster.Process()))
	address, err := schema.CreateDatabase(t.Context(), cluster.URL(), "pendra")
	must(t, err)
	db, err := pgx.Connect(t.Context(), address)
	must(t, err)
	defer db.Close(t.Context())
	look(db)
}

// contents gives each table's rows as JSON, with no part of the backup's own code. A sealed value is only its length.
func contents(t *testing.T, db *pgx.Conn) map[string][]string {
	t.Helper()
	tables := map[string][]string{}
	for _, table := range column(t, db, "SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename NOT IN ('goose_db_version', 'moved')") {
		tables[table] = column(t, db, `
			SELECT (SELECT jsonb_object_agg(key, CASE WHEN key LIKE '%sealed%' THEN to_jsonb(length(value::text)) ELSE value END) FROM jsonb_each(to_jsonb(entire.*)))::text
			FROM `+table+` entire ORDER BY 1`)
	}
	return tables
}

func column(t *testing.T, db *pgx.Conn, query string) []string {
	t.Helper()
	rows, _ := db.Query(t.Context(), query)
	values, err := pgx.CollectRows(rows, pgx.RowTo[string])
	must(t, err)
	return values
}

func contentOf(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return content
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func says(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(html.UnescapeString(text), phrase) {
			t.Errorf("%q is not in:\n%s", phrase, text)
		}
	}
}

func lacks(t *testing.T, what, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			t.Errorf("%s has %q", what, phrase)
		}
	}
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
