package upkeep_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pendra/pendra/services/queue/members"
	"github.com/pendra/pendra/services/queue/store"
	"github.com/pendra/pendra/services/queue/upkeep"
)

func (b *bench) team(name string) store.Actor {
	team, err := members.NewRoster(b.db, "").CreateTeam(b.t.Context(), name)
	b.ok(err)
	return team.Owner
}

func (b *bench) want(query string, want ...string) {
	b.t.Helper()
	if diff := cmp.Diff(want, b.texts(query)); diff != "" {
		b.t.Errorf("%s (-want +got):\n%s", query, diff)
	}
}

func TestRetentionDeletesOnlyWhatIsOldAndUnused(t *testing.T) {
	b := newBench(t)
	brief, sweeper := b.team("brief"), upkeep.Sweeper{DB: b.db}
	b.team("usual")
	b.ok(sweeper.SetRetention(t.Context(), brief, "", upkeep.TypedRetention{Findings: " 30 ", Comments: "60", Runs: "7", Uploads: "1"}))
	b.exec(`
		INSERT INTO findings (team_id, story_hash, url, title, summary, credential_id, created_at)
		SELECT t.id, uuid_send(gen_random_uuid()), '', t.name || ' ' || f.title, '', t.id, now() - f.days * interval '1 day'
		FROM teams t, (VALUES ('new', 29, 1), ('old', 31, 2500), ('ancient', 366, 1), ('cited', 400, 1), ('open', 400, 1)) f (title, days, n), generate_series(1, f.n);
		INSERT INTO comments (team_id, account_id, identity, key, via, target, url, author, text, written_at, state, state_changed_at, reply_id)
		SELECT t.id, a.id, '', c.text, 'api', '{}', '', '', t.name || ' ' || c.text, now(), c.state, now() - c.days * interval '1 day',
		       CASE WHEN c.state = 'Answered' THEN gen_random_uuid() END
		FROM teams t JOIN accounts a ON a.team_id = t.id, (VALUES
			('new', 59, 'New'), ('old', 61, 'Dismissed'), ('ancient', 366, 'New'), ('flagged', 400, 'Flagged'), ('answered', 400, 'Answered'), ('cited', 400, 'New')) c (text, days, state);
		INSERT INTO proposals (team_id, kind, member_id, state, drew_on)
		SELECT team_id, 'source', team_id, 'Pending', ARRAY[id] FROM findings WHERE title LIKE '% cited'
		UNION ALL SELECT team_id, 'source', team_id, 'Published', ARRAY[gen_random_uuid(), id] FROM comments WHERE key = 'cited';
		INSERT INTO opened_records SELECT team_id, id, team_id, now() FROM findings WHERE title LIKE '% open'`)

	more, err := b.db.DeleteOldRecords(t.Context(), brief.Team)
	if b.ok(err); !more {
		t.Error("one batch says that it left nothing")
	}
	b.want("SELECT count(*)::text FROM findings WHERE title LIKE 'brief %'", "1504")

	b.ok(sweeper.DeleteOld(t.Context()))
	b.want("SELECT DISTINCT title FROM findings ORDER BY 1", "brief cited", "brief new", "brief open", "usual cited", "usual new", "usual old", "usual open")
	b.want("SELECT text FROM comments ORDER BY 1",
		"brief answered", "brief cited", "brief flagged", "brief new", "usual answered", "usual cited", "usual flagged", "usual new", "usual old")
}

func TestAFindingThatIsBeingCitedIsNotDeleted(t *testing.T) {
	b := newBench(t)
	b.team("team")
	b.exec("INSERT INTO findings (team_id, story_hash, url, title, summary, credential_id, created_at) SELECT id, '', '', 'old', '', id, '2001-01-01Z' FROM teams")
	proposing, err := b.owner.Begin(t.Context())
	b.ok(err)
	_, err = proposing.Exec(t.Context(), "SELECT require_finding(jsonb_populate_record(NULL::tickets, jsonb_build_object('team_id', team_id)), id) FROM findings")
	b.ok(err)
	b.ok(upkeep.Sweeper{DB: b.db}.DeleteOld(t.Context()))
	b.ok(proposing.Rollback(t.Context()))
	b.want("SELECT title FROM findings", "old")
}

func TestExpiredRowsGoInBatchesAndLiveOnesStay(t *testing.T) {
	b := newBench(t)
	b.team("team")
	b.exec(`
		INSERT INTO idempotency SELECT t.id, int4send(n), '', t.id, now() - CASE n WHEN 0 THEN 23 ELSE 25 END * interval '1 hour' FROM teams t, generate_series(0, 2100) n;
		INSERT INTO images SELECT t.id, i.name, 'image/png', '', i.expires
		FROM teams t, (VALUES ('held', NULL), ('uploaded', now() + interval '1 hour'), ('orphaned', now() - interval '1 hour')) i (name, expires);
		INSERT INTO audit_log (team_id, at, action, outcome) SELECT t.id, now() - interval '366 days', 'old', 'ok' FROM teams t, generate_series(1, 10001);
		INSERT INTO audit_log (team_id, action, outcome) VALUES (gen_random_uuid(), 'of a deleted team', 'ok')`)
	_, err := b.db.DeleteExpired(t.Context())
	b.ok(err)
	b.want("SELECT count(*)::text FROM idempotency", "1101")

	b.ok(upkeep.Sweeper{DB: b.db}.DeleteExpired(t.Context()))
	b.want("SELECT count(*)::text FROM idempotency", "1")
	b.want("SELECT hash FROM images ORDER BY 1", "held", "uploaded")
	b.want("SELECT DISTINCT action FROM audit_log ORDER BY 1", "add_account", "create_team")
}

func TestAnOldRunGoesOnceItsProposalsAreSettled(t *testing.T) {
	b := newBench(t)
	b.team("team")
	b.exec(`
		INSERT INTO runs (team_id, kind, member_id, brief, state, created_at, ended_at)
		SELECT m.team_id, 'chain', m.id, r.brief, r.state, now() - interval '400 days', now() - r.days * interval '1 day'
		FROM members m, (VALUES ('recent', 'Done', 89, 1), ('old', 'Failed', 91, 150), ('running', 'Running', NULL, 1), ('Pending', 'Done', 91, 1),
			('Unconfirmed', 'Done', 91, 1), ('Published', 'Done', 91, 1)) r (brief, state, days, n), generate_series(1, r.n);
		INSERT INTO credentials (team_id, member_id, kind, name, secret_hash, roles, run_id)
		SELECT team_id, member_id, 'stage', brief, uuid_send(id), '{Writer}', id FROM runs;
		INSERT INTO findings (team_id, story_hash, url, title, summary, credential_id, created_at)
		SELECT team_id, uuid_send(id), '', brief, '', id, created_at FROM runs WHERE brief IN ('recent', 'old');
		UPDATE runs r SET drew_on = ARRAY[f.id] FROM findings f WHERE f.credential_id = r.id;
		SET LOCAL session_replication_role = replica;
		INSERT INTO proposals (team_id, kind, member_id, state, run_id, credential_id)
		SELECT team_id, 'source', member_id, name, run_id, id FROM credentials WHERE name IN ('Pending', 'Unconfirmed', 'Published')`)
	b.ok(upkeep.Sweeper{DB: b.db}.DeleteOld(t.Context()))
	b.want("SELECT brief FROM runs ORDER BY lower(brief)", "Pending", "recent", "running", "Unconfirmed")
	b.want("SELECT name FROM credentials ORDER BY lower(name)", "Pending", "Published", "recent", "running", "Unconfirmed")
	b.want("SELECT title FROM findings", "recent")
}
