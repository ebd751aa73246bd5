// Package measure follows published posts' figures from the platforms' fakes to Analyst and the panel, on the real binary.
package measure

import (
	"html"
	"log/slog"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"uuid"

	"github.com/google/go-cmp/cmp"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/pendra/pendra/internal/database"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/services/queue/accounts"
	"github.com/pendra/pendra/services/queue/figures"
	"github.com/pendra/pendra/services/queue/store"
	"github.com/pendra/pendra/tests/fakes"
	"github.com/pendra/pendra/tests/fakes/all"
	"github.com/pendra/pendra/tests/instance"
)

func TestMain(m *testing.M) { instance.Main(m) }

type args = instance.Args

const day = 24 * time.Hour

// desk is an instance of its own that reaches only the fakes.
type desk struct {
	*instance.Team
	t               *testing.T
	world           *fakes.World
	platforms       []fakes.Platform
	env             []string
	db              *pgxpool.Pool
	owner           *instance.Person
	writer, analyst *instance.Agent
	// replica is another queue-svc's ledger, whose sweeps a test can start and wait for.
	replica *figures.Ledger
}

func newDesk(t *testing.T) *desk {
	t.Helper()
	t.Parallel()
	d := &desk{t: t, world: fakes.Start(t)}
	d.env = slices.Concat(instance.Open, []string{"PENDRA_PLATFORM_RELAY=" + d.world.URL})
	d.platforms, d.Team = all.Add(d.world), instance.Start(t, d.env...).FirstTeam()
	d.owner, d.writer, d.analyst, d.db = d.Owner(t), d.Agent(t, "Writer"), d.Agent(t, "Analyst"), d.Instance.DB(t)
	t.Cleanup(d.db.Close)
	d.SkipUndoDelay(t)

	secrets, err := d.Instance.Secrets().Load(reach.Queue)
	if err != nil {
		t.Fatal(err)
	}
	pool, err := database.Open(t.Context(), secrets.DatabaseURL)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(pool.Close)
	book := &accounts.Book{DB: store.NewDB(pool), Env: d.world.Env(), SealKey: secrets.SealKey, SealTo: secrets.SealTo[reach.Queue], Changed: func(uuid.UUID) {}}
	d.replica = &figures.Ledger{DB: book.DB, Accounts: book, Log: slog.New(slog.NewTextHandler(t.Output(), nil))}
	return d
}

// account is a connected one.
type account struct {
	*desk
	name, id string
	remote   fakes.Account
	fake     fakes.Measured
}

func (d *desk) connect(name, platform, way string) *account {
	d.t.Helper()
	fake := d.platforms[slices.IndexFunc(d.platforms, func(p fakes.Platform) bool { return p.Name() == platform })].(fakes.Measured)
	remote := fake.NewAccount(way)
	return &account{d, name, d.AddConnected(d.t, d.world, name, remote), remote, fake}
}

// post is a published one.
type post struct {
	*account
	id, urn string
}

func (a *account) publish(text string, thread ...string) post {
	a.t.Helper()
	draft := args{"account": a.name, "text": text}
	if len(thread) > 0 {
		draft["thread"] = thread
	}
	id := a.writer.Call(a.t, "propose_post", draft).Text("proposalId")
	a.owner.Decide(a.t, id, "approve", nil)
	instance.WaitFor(a.t, "the post to go out", func() bool { return len(column[bool](a.desk, "SELECT true FROM posts WHERE proposal_id = $1", id)) > 0 })
	return post{a, id, column[string](a.desk, "SELECT remote_id FROM posts WHERE proposal_id = $1", id)[0]}
}

func (p post) receives(figures fakes.Figures) { p.fake.SetFigures(p.remote.Identity, p.urn, figures) }

// ages moves a post and its readings into the past, which no interface can.
func (p post) ages(by time.Duration) {
	p.t.Helper()
	p.sql(`WITH f AS (UPDATE figures SET as_of = as_of - $2::interval WHERE post_id = $1),
		u AS (UPDATE unread_posts SET retry_at = retry_at - $2::interval WHERE post_id = $1)
		UPDATE posts SET published_at = published_at - $2::interval WHERE proposal_id = $1`, p.id, by)
}

func (p post) stats() instance.Result {
	p.t.Helper()
	return p.analyst.Call(p.t, "get_post_stats", args{"proposalId": p.id})
}

// snapshotHours gives the post's age at each of its snapshots.
func (p post) snapshotHours() []int {
	p.t.Helper()
	return column[int](p.desk, `SELECT round(extract(epoch FROM as_of - published_at) / 3600)::integer
		FROM readings WHERE post_id = $1 AND source = 'snapshot' ORDER BY as_of`, p.id)
}

// sweep takes every account's turn, as if its rest were over.
func (d *desk) sweep() {
	d.t.Helper()
	d.sql("UPDATE figure_turns SET due_at = now()")
	d.replica.Sweep(d.t.Context())
}

// countCalls counts the calls to any platform from now on, and spoils each with a fault.
func (d *desk) countCalls(fault fakes.Fault) *atomic.Int64 {
	calls := new(atomic.Int64)
	d.world.SetFaults(func(fakes.Call) fakes.Fault {
		calls.Add(1)
		return fault
	})
	return calls
}

func (d *desk) sql(statement string, arguments ...any) {
	d.t.Helper()
	if _, err := d.db.Exec(d.t.Context(), statement, arguments...); err != nil {
		d.t.Fatal(err)
	}
}

func column[T any](d *desk, query string, arguments ...any) []T {
	d.t.Helper()
	rows, _ := d.db.Query(d.t.Context(), query, arguments...) // Collecting gives the error.
	values, err := pgx.CollectRows(rows, pgx.RowTo[T])
	if err != nil {
		d.t.Fatal(err)
	}
	return values
}

func (d *desk) page(path string) string {
	d.t.Helper()
	return d.owner.Get(d.t, path).Body
}

func says(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(html.UnescapeString(text), phrase) {
			t.Errorf("%q is not in:\n%s", phrase, text)
		}
	}
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// counts gives a result's figures, less when they were taken.
func counts(stats instance.Result) instance.Result {
	figures := stats.Object("figures")
	delete(figures, "asOf")
	delete(figures, "ageHours")
	return figures
}

// comparison gives a result's, with the age in whole hours.
func comparison(stats instance.Result) instance.Result {
	compared := stats.Object("comparison")
	if compared != nil {
		compared["ageHours"] = float64(compared.Int("ageHours"))
	}
	return compared
}
