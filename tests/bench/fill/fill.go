// Package fill gives an instance the history on which the benchmark measures it.
package fill

import (
	"cmp"
	"context"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"
	"uuid"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/errgroup"

	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/tests/instance"
)

// Samples are the ids of some of what the first team was given.
type Samples struct {
	// Post is published to "feed" and has figures, Proposal is Pending, and Comment is New.
	Finding, Comment, Post, Proposal string
	// Small is a team that holds what the first team of a new instance does, however large the instance is.
	Small *instance.Team
}

// Instance fills one that has just started for the first time. Scale 0 makes the new instance, and 1 the large one.
// The first team gets the accounts "busy", "second", "third" and "quiet" beside "feed", and no sources.
func Instance(t testing.TB, i *instance.Instance, scale float64) Samples {
	t.Helper()
	s, first := Samples{Small: i.NewTeam(t)}, i.FirstTeam().Name
	p := &plan{author: newAuthor(1), now: time.Now().Truncate(time.Millisecond)}
	p.addEnough(first)
	p.addEnough(s.Small.Name)
	half := int(scale * largeProposals / 2)
	p.addHistory(first, half)
	others := make([]string, int(math.Ceil(scale*(largeTeams-2))))
	for n := range others {
		others[n] = fmt.Sprint("team-", n)
		p.addHistory(others[n], (half+n)/len(others))
	}
	p.sort()

	db := i.DB(t)
	defer db.Close()
	if err := p.store(t.Context(), db, others); err != nil {
		t.Fatal(err)
	}
	if err := db.QueryRow(t.Context(), findSamples, first).Scan(&s.Finding, &s.Comment, &s.Post, &s.Proposal); err != nil {
		t.Fatal(err)
	}
	return s
}

const findSamples = `
SELECT (SELECT id FROM findings WHERE team_id = t.id ORDER BY created_at DESC LIMIT 1),
       (SELECT id FROM comments WHERE account_id = busy.id AND state = 'New' ORDER BY written_at DESC LIMIT 1),
       (SELECT proposal_id FROM posts WHERE account_id = feed.id AND NOT simulated AND NOT is_reply ORDER BY published_at DESC OFFSET 20 LIMIT 1),
       (SELECT id FROM proposals WHERE account_id = busy.id AND state = 'Pending' ORDER BY created_at DESC LIMIT 1)
FROM teams t JOIN accounts feed ON feed.team_id = t.id AND feed.name = 'feed' JOIN accounts busy ON busy.team_id = t.id AND busy.name = 'busy'
WHERE t.name = $1`

// addTeams makes the other teams, whose sources nothing fetches, since they have no key that works.
const addTeams = `
WITH team AS (INSERT INTO teams (name) SELECT unnest($1::text[]) RETURNING id),
     profile AS (INSERT INTO interest_profiles (team_id) SELECT id FROM team),
     source AS (INSERT INTO sources (team_id, url) SELECT id, 'https://example.com/feeds/' || n FROM team, generate_series(1, 20) n)
INSERT INTO members (team_id, role) SELECT id, 'owner' FROM team`

const equipTeams = `
INSERT INTO accounts (team_id, name, platform, language, mode, connection, typed_figures)
SELECT t.id, a.name, a.platform, 'en', a.mode, a.connection, true FROM teams t, (VALUES
    ('feed', 'feed', 'Live', 'Active'), ('busy', 'bluesky', 'DryRun', 'NotConnected'), ('second', 'mastodon', 'DryRun', 'NotConnected'),
    ('third', 'linkedin', 'DryRun', 'NotConnected'), ('quiet', 'x', 'DryRun', 'NotConnected')) a (name, platform, mode, connection)
ON CONFLICT (team_id, name) DO UPDATE SET typed_figures = true;
INSERT INTO credentials (team_id, member_id, kind, name, secret_hash, roles, revoked_at)
SELECT team_id, id, 'key', 'earlier key', sha256(uuid_send(gen_random_uuid())), '{Writer}', now() FROM members`

// bulkIndexes are quicker to build afterwards than to keep up.
const bulkIndexes = `
SELECT indexrelid::regclass::text, pg_get_indexdef(indexrelid) FROM pg_index
WHERE NOT indisunique AND indrelid = ANY ('{findings,proposals,posts,attempts,decisions,comments,figures,audit_log,queued_words,settled_words}'::regclass[])
ORDER BY indexprs IS NULL`

func (p *plan) store(ctx context.Context, db *pgxpool.Pool, otherTeams []string) error {
	if _, err := db.Exec(ctx, addTeams, otherTeams); err != nil {
		return err
	}
	if _, err := db.Exec(ctx, equipTeams); err != nil {
		return err
	}
	var name, definition string
	var id uuid.UUID
	teams := map[string]uuid.UUID{}
	rows, _ := db.Query(ctx, "SELECT name, id FROM teams")
	if _, err := pgx.ForEachRow(rows, []any{&name, &id}, func() error { teams[name] = id; return nil }); err != nil {
		return err
	}
	var drops, builds []step
	rows, _ = db.Query(ctx, bulkIndexes)
	if _, err := pgx.ForEachRow(rows, []any{&name, &definition}, func() error {
		drops, builds = append(drops, execute("DROP INDEX "+name)), append(builds, execute(definition))
		return nil
	}); err != nil {
		return err
	}
	loads := []step{
		func(ctx context.Context, conn *pgx.Conn) error { return p.storeFindings(ctx, conn, teams) },
		func(ctx context.Context, conn *pgx.Conn) error { return p.storeDrafts(ctx, conn, teams) },
	}
	for _, stage := range [][]step{drops, loads, builds, {execute("VACUUM ANALYZE")}, {execute("CHECKPOINT")}} {
		if err := inPairs(ctx, db, stage); err != nil {
			return err
		}
	}
	return nil
}

type step func(context.Context, *pgx.Conn) error

func execute(sql string) step {
	return func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, sql)
		return err
	}
}

// inPairs runs steps two at a time, with no triggers or checks of foreign keys.
func inPairs(ctx context.Context, db *pgxpool.Pool, steps []step) error {
	hurry := execute(`SET session_replication_role = replica; SET synchronous_commit = off; SET work_mem = '256MB';
		SET maintenance_work_mem = '512MB'; SET max_parallel_maintenance_workers = 0`)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(2)
	for _, run := range steps {
		group.Go(func() error {
			return db.AcquireFunc(ctx, func(conn *pgxpool.Conn) error {
				if err := hurry(ctx, conn.Conn()); err != nil {
					return err
				}
				return run(ctx, conn.Conn())
			})
		})
	}
	return group.Wait()
}

// afterFindings adds what saving them would have left behind, and what has not yet expired.
const afterFindings = `
INSERT INTO audit_log (team_id, at, role, action, outcome, subject_id) SELECT team_id, created_at, 'Scout', 'save_finding', 'ok', id FROM findings;
INSERT INTO finding_cards (finding_id, team_id, title, description, expires_at)
SELECT id, team_id, title, summary, created_at + interval '30 days' FROM findings WHERE created_at > now() - interval '30 days';
INSERT INTO readable_addresses (team_id, url_hash, expires_at)
SELECT team_id, story_hash, created_at + interval '8 days' FROM findings WHERE created_at > now() - interval '8 days';
INSERT INTO idempotency (team_id, key, fingerprint, record_id, created_at)
SELECT team_id, story_hash, story_hash, id, created_at FROM findings WHERE created_at > now() - interval '1 day'`

func (p *plan) storeFindings(ctx context.Context, conn *pgx.Conn, teams map[string]uuid.UUID) error {
	columns, write := strings.Fields("id team_id story_hash url title summary credential_id created_at score"), newAuthor(2)
	if _, err := conn.CopyFrom(ctx, pgx.Identifier{"findings"}, columns, pgx.CopyFromSlice(len(p.findings), func(n int) ([]any, error) {
		f := p.findings[n]
		address, team := fmt.Sprint("https://example.com/story/", n), [16]byte(teams[f.team])
		story := sha256.Sum256([]byte(address))
		return []any{[16]byte(f.id), team, story[:], address, write.sentence(5), write.sentence(15), team, f.at, f.score}, nil
	})); err != nil {
		return err
	}
	return execute(afterFindings)(ctx, conn)
}

//go:embed derive.sql
var deriveFromDrafts string

func (p *plan) storeDrafts(ctx context.Context, conn *pgx.Conn, teams map[string]uuid.UUID) error {
	if _, err := conn.Exec(ctx, `CREATE TEMPORARY TABLE drafts (
		id uuid, team_id uuid, account text, kind text, state text, at timestamptz, comment text, cited uuid, text text, words text)`); err != nil {
		return err
	}
	columns, write := strings.Fields("id team_id account kind state at comment cited text words"), newAuthor(3)
	if _, err := conn.CopyFrom(ctx, pgx.Identifier{"drafts"}, columns, pgx.CopyFromSlice(len(p.drafts), func(n int) ([]any, error) {
		d := p.drafts[n]
		text := strings.TrimSpace(write.post() + " " + d.planted)
		return []any{
			[16]byte(d.id), [16]byte(teams[d.team]), d.account, cmp.Or(d.kind, proposal.KindPost), d.state, d.at, d.comment, [16]byte(d.cited),
			text, strings.Join(prose.Words(text), " "),
		}, nil
	})); err != nil {
		return err
	}
	return execute("ANALYZE drafts, accounts, credentials;"+deriveFromDrafts)(ctx, conn)
}
