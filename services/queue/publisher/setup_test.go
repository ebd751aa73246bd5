package publisher_test

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"log/slog"
	"os"
	"sync"
	"testing"
	"time"
	"uuid"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/pendra/pendra/internal/database"
	"github.com/pendra/pendra/internal/database/schema"
	"github.com/pendra/pendra/internal/pgcluster/pgtest"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/services/queue/accounts"
	"github.com/pendra/pendra/services/queue/articles"
	"github.com/pendra/pendra/services/queue/delivery"
	"github.com/pendra/pendra/services/queue/members"
	"github.com/pendra/pendra/services/queue/publisher"
	"github.com/pendra/pendra/services/queue/review"
	"github.com/pendra/pendra/services/queue/store"
)

var clusterURL string

func TestMain(m *testing.M) {
	url, stop, err := pgtest.Start(context.Background())
	if err != nil {
		panic(err)
	}
	clusterURL = url
	code := m.Run()
	stop()
	os.Exit(code)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var brisk = publisher.Timing{
	Prepare: time.Minute, Call: time.Minute, Lease: time.Minute, Settle: time.Minute, FirstRetry: time.Millisecond, Tries: 4, Sweep: 20 * time.Millisecond,
}

// desk is a database of its own with one team, used under queue-svc's real grants.
type desk struct {
	t        *testing.T
	owner    *pgxpool.Pool
	db       *store.DB
	by       store.Actor
	book     *accounts.Book
	review   *review.Queue
	platform *platform
}

func newDesk(t *testing.T) *desk {
	t.Parallel()
	ctx, passwords := t.Context(), map[reach.Name]string{}
	for _, s := range reach.Table {
		if s.Database {
			passwords[s.Name] = rand.Text()
		}
	}
	ownerURL := must(schema.CreateDatabase(ctx, clusterURL, rand.Text()))
	pool := must(database.Open(ctx, must(schema.Prepare(ctx, ownerURL, passwords))[reach.Queue]))
	d := &desk{t: t, owner: must(database.Open(ctx, ownerURL)), db: store.NewDB(pool), platform: &platform{}}
	t.Cleanup(pool.Close)
	t.Cleanup(d.owner.Close)
	d.by = must(members.NewRoster(d.db, "").CreateTeam(ctx, "team")).Owner
	d.book = &accounts.Book{DB: d.db, Changed: func(uuid.UUID) {}}
	d.review = review.NewQueue(d.db, proposal.Rulebook{}, nil, articles.Checker{}, d.book.Changed)
	d.exec("UPDATE teams SET undo_seconds = 0")
	return d
}

func (d *desk) exec(sql string, arguments ...any) {
	must(d.owner.Exec(d.t.Context(), sql, arguments...))
}

func (d *desk) ok(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

// startPublisher runs one replica until the test ends.
func (d *desk) startPublisher() {
	var running sync.WaitGroup
	p := d.newPublisher()
	running.Go(func() { p.Run(d.t.Context()) })
	d.t.Cleanup(running.Wait)
}

func (d *desk) newPublisher() *publisher.Publisher {
	return publisher.New(d.db, d.platform, "", slog.New(slog.DiscardHandler), brisk)
}

func (d *desk) account(name string) uuid.UUID {
	id := must(d.book.Add(d.t.Context(), d.by, accounts.New{Name: name, Platform: "bluesky"})).ID
	d.exec("UPDATE accounts SET connection = 'Active', identity = name WHERE id = $1", id)
	return id
}

func (d *desk) propose(account uuid.UUID, parts ...string) uuid.UUID {
	id := uuid.New()
	d.exec(`WITH p AS (INSERT INTO proposals (id, team_id, kind, account_id, member_id) VALUES ($1, $2, 'post', $3, $4))
		INSERT INTO revisions (proposal_id, number, team_id, parts, language, account_id, identity, mode)
		SELECT $1, 1, team_id, $5, language, id, identity, mode FROM accounts WHERE id = $3`, id, d.by.Team, account, d.by.Member, parts)
	return id
}

func (d *desk) get(id uuid.UUID) review.Proposal {
	return must(d.review.Get(d.t.Context(), d.by.Team, id))
}

func (d *desk) approved(account uuid.UUID, parts ...string) uuid.UUID {
	id := d.propose(account, parts...)
	d.ok(d.review.Approve(d.t.Context(), d.by, d.get(id).Seen(), nil, review.When{}))
	return id
}

func (d *desk) waitFor(what string, done func() bool) {
	d.t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			d.t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (d *desk) waitForState(id uuid.UUID, state string) (found review.Proposal) {
	d.t.Helper()
	d.waitFor(state, func() bool {
		found = d.get(id)
		return found.State == state
	})
	return found
}

// platform is the least forgiving receiver: every send that it takes is a new post.
type platform struct {
	sync.Mutex
	posts []delivery.Intent
	sends int
	// before may stop a send from being taken; after may spoil the answer to one that was.
	before, after func(text string) error
	// sighting, if set, is what a look-up that does not find the post says. A Blind one never finds it.
	sighting delivery.Sighting
	// unreachable makes look-ups fail.
	unreachable bool
	prepared    int
}

func (p *platform) Client(store.Account) delivery.Client { return p }

func (p *platform) set(change func()) {
	p.Lock()
	defer p.Unlock()
	change()
}

func (p *platform) texts() (texts []string) {
	p.Lock()
	defer p.Unlock()
	for _, post := range p.posts {
		texts = append(texts, string(post.Record))
	}
	return texts
}

func (p *platform) Prepare(_ context.Context, part delivery.Part) (delivery.Intent, error) {
	p.set(func() { p.prepared++ })
	intent := delivery.Intent{Key: rand.Text(), Record: []byte(part.Text)}
	if part.Parent != nil {
		intent.Record = []byte(part.Text + " after " + part.Parent.Version)
	}
	return intent, nil
}

func receipt(intent delivery.Intent) delivery.Receipt {
	return delivery.Receipt{ID: intent.Key, URL: "https://example.com/" + intent.Key, Version: string(intent.Record[:1])}
}

func (p *platform) Send(_ context.Context, _ delivery.Part, intent delivery.Intent) (delivery.Receipt, error) {
	var before, after func(string) error
	p.set(func() { before, after, p.sends = p.before, p.after, p.sends+1 })
	if before != nil {
		if err := before(string(intent.Record)); err != nil {
			return delivery.Receipt{}, err
		}
	}
	p.set(func() { p.posts = append(p.posts, intent) })
	if after != nil {
		return receipt(intent), after(string(intent.Record))
	}
	return receipt(intent), nil
}

func (p *platform) Lookup(_ context.Context, _ delivery.Part, attempt delivery.Attempt) (delivery.Sighting, delivery.Receipt, error) {
	p.Lock()
	defer p.Unlock()
	if p.unreachable {
		return "", delivery.Receipt{}, fails(delivery.NotSent)
	}
	for _, post := range p.posts {
		if p.sighting != delivery.Blind && bytes.Equal(post.Record, attempt.Record) && attempt.CouldBe(post.Key, time.Now()) {
			return delivery.Found, receipt(post), nil
		}
	}
	return cmp.Or(p.sighting, delivery.Absent), delivery.Receipt{}, nil
}

func fails(outcome delivery.Outcome) error {
	return delivery.Fail(outcome, "The platform said %s.", outcome)
}

func always(outcome delivery.Outcome) func(string) error {
	return func(string) error { return fails(outcome) }
}
