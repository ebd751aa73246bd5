package upkeep_test

import (
	"context"
	"crypto/rand"
	"os"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/pendra/pendra/internal/database"
	"github.com/pendra/pendra/internal/database/schema"
	"github.com/pendra/pendra/internal/pgcluster/pgtest"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/services/queue/store"
)

var clusterURL string

func TestMain(m *testing.M) {
	var stop func()
	var err error
	if clusterURL, stop, err = pgtest.Start(context.Background()); err != nil {
		panic(err)
	}
	code := m.Run()
	stop()
	os.Exit(code)
}

// bench is a database of its own. db has queue-svc's real grants.
type bench struct {
	t     *testing.T
	owner *pgxpool.Pool
	db    *store.DB
}

func newBench(t *testing.T) *bench {
	t.Parallel()
	b, passwords := &bench{t: t}, map[reach.Name]string{}
	for _, s := range reach.Table {
		if s.Database {
			passwords[s.Name] = rand.Text()
		}
	}
	open := func(url string) *pgxpool.Pool {
		pool, err := database.Open(t.Context(), url)
		b.ok(err)
		t.Cleanup(pool.Close)
		return pool
	}
	ownerURL, err := schema.CreateDatabase(t.Context(), clusterURL, rand.Text())
	b.ok(err)
	urls, err := schema.Prepare(t.Context(), ownerURL, passwords)
	b.ok(err)
	b.owner, b.db = open(ownerURL), store.NewDB(open(urls[reach.Queue]))
	return b
}

func (b *bench) ok(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *bench) exec(sql string, arguments ...any) {
	b.t.Helper()
	if _, err := b.owner.Exec(b.t.Context(), sql, arguments...); err != nil {
		b.t.Fatalf("%v\n%s", err, sql)
	}
}

func (b *bench) texts(sql string) []string {
	b.t.Helper()
	rows, _ := b.owner.Query(b.t.Context(), sql) // The error comes with the rows.
	texts, err := pgx.CollectRows(rows, pgx.RowTo[string])
	b.ok(err)
	return texts
}
