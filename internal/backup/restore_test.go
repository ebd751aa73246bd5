package backup

import (
	"bytes"
	"fmt"
	"net/url"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/database/schema"
	"github.com/pendra/pendra/internal/pgcluster/pgtest"
	"github.com/pendra/pendra/internal/reseal"
	"github.com/pendra/pendra/internal/secrets"
)

// server has databases whose owner is no superuser, and whose settings would garble a careless dump.
type server struct {
	url  string
	own  *secrets.Instance
	made int
}

type database struct {
	*schema.Owner
	t *testing.T
}

func (s *server) database(t *testing.T, format int64) database {
	t.Helper()
	superuser, err := pgx.Connect(t.Context(), s.url)
	must(t, err)
	defer superuser.Close(t.Context())
	s.made++
	name := fmt.Sprint("db", s.made)
	for _, statement := range []string{
		"CREATE ROLE %s LOGIN CREATEROLE PASSWORD 'password'", "CREATE DATABASE %s OWNER %[1]s",
		"ALTER DATABASE %s SET DateStyle = 'SQL, " + []string{"DMY", "MDY"}[s.made%2] + "'",
	} {
		_, err := superuser.Exec(t.Context(), fmt.Sprintf(statement, name))
		must(t, err)
	}
	address, err := url.Parse(s.url)
	must(t, err)
	address.User, address.Path = url.UserPassword(name, "password"), "/"+name
	owner, err := schema.Connect(t.Context(), address.String())
	must(t, err)
	t.Cleanup(func() { _ = owner.Close(t.Context()) })
	if format > 0 {
		must(t, pgx.BeginFunc(t.Context(), owner, func(tx pgx.Tx) error { return schema.Advance(t.Context(), tx, 0, format) }))
	}
	return database{owner, t}
}

func (d database) do(script string) {
	d.t.Helper()
	_, err := d.Exec(d.t.Context(), script)
	must(d.t, err)
}

func (d database) want(query string, want ...string) {
	d.t.Helper()
	if got := d.values(query); !slices.Equal(got, want) {
		d.t.Errorf("%s\ngave %q; want %q", query, got, want)
	}
}

func (d database) values(query string) []string {
	d.t.Helper()
	rows, _ := d.Query(d.t.Context(), query)
	values, err := pgx.CollectRows(rows, pgx.RowTo[string])
	must(d.t, err)
	return values
}

func (d database) saved(options Options) []byte {
	d.t.Helper()
	var file bytes.Buffer
	must(d.t, Save(d.t.Context(), d.Owner, &file, options))
	return file.Bytes()
}

func (s *server) restore(into database, content []byte) (Restored, error) {
	file, err := Open(bytes.NewReader(content), "")
	must(into.t, err)
	return file.Restore(into.t.Context(), into.Owner, s.own)
}

const (
	// structure lists what a restore takes down and puts up again.
	structure = `
		SELECT conrelid::regclass || conname || pg_get_constraintdef(oid) FROM pg_constraint WHERE connamespace = 'public'::regnamespace
		UNION ALL SELECT tgrelid::regclass || tgname || tgenabled::text FROM pg_trigger WHERE NOT tgisinternal ORDER BY 1`
	aTeam = `
		INSERT INTO teams (name, created_at) VALUES ('main', '2027-01-02T03:04:05.678901Z');
		INSERT INTO audit_log (team_id, action, outcome) SELECT id, 'first', 'ok' FROM teams`
)

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestOnADatabase(t *testing.T) {
	cluster, stop, err := pgtest.Start(t.Context())
	must(t, err)
	defer stop()
	s := &server{url: cluster}
	s.own, err = secrets.Dir(t.TempDir()).Ensure()
	must(t, err)

	t.Run("an older format is migrated on, after a try that failed and left nothing", func(t *testing.T) {
		old, target, fresh := s.database(t, 5), s.database(t, 0), s.database(t, 0)
		old.do(aTeam)
		content := old.saved(Options{})
		_, err := s.restore(target, content[:len(content)-1])
		wantError(t, err, "cut short")
		target.want("SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace")

		_, err = s.restore(target, content)
		must(t, err)
		target.want("SELECT name FROM teams WHERE created_at = '2027-01-02T03:04:05.678901Z'", "main")
		target.want("SELECT id || action FROM audit_log ORDER BY id", "1first", "2restore")
		_, err = fresh.Prepare(t.Context(), s.own.DatabasePasswords)
		must(t, err)
		for _, query := range []string{structure, "SELECT version_id::text FROM goose_db_version ORDER BY id"} {
			target.want(query, fresh.values(query)...)
		}
		_, err = s.restore(target, content)
		wantError(t, err, "not empty")
	})

	t.Run("a new table is found, and a sealed column must be listed", func(t *testing.T) {
		source := s.database(t, schema.Latest())
		resealAll := func(tx pgx.Tx) error {
			_, err := reseal.All(t.Context(), tx, nil, s.own.SealKeys)
			return err
		}
		must(t, pgx.BeginFunc(t.Context(), source, resealAll))
		// Whoever adds a column that may hold a secret decides here whether a backup without a passphrase may have it.
		for _, column := range source.values(`
			SELECT table_name || '.' || column_name FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
			WHERE table_schema = 'public' AND table_type = 'BASE TABLE' AND column_name ~ 'secret|password|token$' AND column_name !~ 'sealed|secret_hash'`) {
			if withheld[column] == "" {
				t.Errorf("%s is not withheld from a backup without a passphrase", column)
			}
		}
		for column := range withheld {
			source.want("SELECT table_name || '.' || column_name FROM information_schema.columns WHERE table_name || '.' || column_name = '"+column+"'", column)
		}

		source.do("CREATE TABLE novel (team_id uuid, sealed_key bytea)")
		wantError(t, pgx.BeginFunc(t.Context(), source, resealAll), "novel.sealed_key holds sealed secrets")
		_, err := s.restore(s.database(t, 0), source.saved(Options{}))
		wantError(t, err, "table novel is not as format")
	})

	t.Run("it is one snapshot", func(t *testing.T) {
		source, target := s.database(t, schema.Latest()), s.database(t, 0)
		source.do(aTeam + `; INSERT INTO images (team_id, hash, media_type, data)
			SELECT id, n, 'image/png', (SELECT string_agg(uuid_send(gen_random_uuid()), '') FROM generate_series(n, 100000)) FROM teams, generate_series(1, 2) n`)
		other, err := pgx.ConnectConfig(t.Context(), source.Config())
		must(t, err)
		defer other.Close(t.Context())
		// The images fill the buffers, so some of these come before teams is read.
		var file bytes.Buffer
		must(t, Save(t.Context(), source.Owner, writerFunc(func(p []byte) (int, error) {
			_, err := other.Exec(t.Context(), "INSERT INTO teams (name) VALUES (gen_random_uuid())")
			must(t, err)
			return file.Write(p)
		}), Options{}))
		_, err = s.restore(target, file.Bytes())
		must(t, err)
		target.want("SELECT name FROM teams", "main")
		const images = "SELECT md5(data) FROM images ORDER BY hash"
		target.want(images, source.values(images)...)
	})

	t.Run("a move keeps only what cannot have been sent", func(t *testing.T) {
		source := s.database(t, schema.Latest())
		source.do(aTeam + `;
			INSERT INTO accounts (team_id, name, platform, language, mode, connection) SELECT id, 'feed', 'feed', 'en', 'Live', 'Active' FROM teams;
			INSERT INTO proposals (team_id, kind, account_id, member_id, note, state, decision_id, due_at)
			SELECT a.team_id, 'post', a.id, a.id, note, state, a.id, now() + wait::interval FROM accounts a,
			(VALUES ('ahead', 'Approved', '1 hour'), ('due', 'Approved', '-1 second'), ('failed', 'Failed', NULL), ('out', 'Published', NULL)) v (note, state, wait)`)
		_, err := StopPublishing(t.Context(), source.Owner)
		must(t, err)
		const states = "SELECT concat_ws(' ', note, state, CASE WHEN in_doubt_since IS NOT NULL THEN 'in doubt' END) FROM proposals ORDER BY note"
		for age, want := range map[string][]string{
			"23 hours": {"ahead Approved", "due Pending in doubt", "failed Failed", "out Published"},
			"25 hours": {"ahead Pending in doubt", "due Pending in doubt", "failed Failed in doubt", "out Published"},
		} {
			source.do("UPDATE moved SET moved_at = now() - interval '" + age + "'")
			target := s.database(t, 0)
			_, err := s.restore(target, source.saved(Options{Move: true}))
			must(t, err)
			target.want(states, want...)
			target.want("SELECT 'moved' FROM moved")
		}
	})
}
