package bench

import (
	"fmt"
	"testing"

	"github.com/pendra/pendra/tests/instance"
)

// history gives the first team findings and proposals, and as many comments as proposals, a minute apart, with varied text.
// A third each are published to "feed", and rejected or pending for "busy". "quiet" has only the oldest sixty.
const history = `
SELECT setseed(0.5);
CREATE FUNCTION pg_temp.sentence(integer) RETURNS text LANGUAGE sql AS
    $$ SELECT string_agg('w' || floor(random() * 20000), ' ') FROM generate_series(1, 25) $$;

INSERT INTO findings (team_id, story_hash, url, title, summary, credential_id, created_at, score)
SELECT t.id, int4send(n), 'https://example.com/story/' || n, md5(n::text), repeat(md5(n::text), 10), t.id, now() - n * interval '1 minute', n %% 101
FROM teams t, generate_series(%[1]d, 1, -1) n;

INSERT INTO proposals (team_id, kind, account_id, member_id, credential_id, agent_role, created_at, state_changed_at, state, checked_revision, decision_id)
SELECT a.team_id, 'post', a.id, c.member_id, c.id, 'Writer', now() - n * interval '1 minute', now() - n * interval '1 minute',
       (ARRAY['Published', 'Rejected', 'Pending'])[n %% 3 + 1], 1, CASE WHEN n %% 3 = 1 THEN new_id() END
FROM credentials c, generate_series(%[2]d, 1, -1) n
JOIN accounts a ON a.name = CASE WHEN n %% 3 = 0 THEN 'feed' WHEN n > %[2]d - 60 THEN 'quiet' ELSE 'busy' END
ORDER BY n DESC;

INSERT INTO revisions (proposal_id, number, team_id, parts, language, account_id, identity, mode)
SELECT p.id, 1, p.team_id, ARRAY[pg_temp.sentence(p.revision)], 'en', a.id, '', a.mode FROM proposals p JOIN accounts a ON a.id = p.account_id;

INSERT INTO decisions (id, team_id, proposal_id, revision_hash, member_id, via, verdict, reason, decided_at)
SELECT decision_id, team_id, id, '', member_id, 'panel', 'reject', 'other', created_at FROM proposals WHERE state = 'Rejected';

INSERT INTO posts (proposal_id, team_id, account_id, simulated, text, remote_id, remote_url, published_at, words)
SELECT p.id, p.team_id, p.account_id, false, r.parts[1], 'urn:uuid:' || p.id, 'https://example.com/' || p.id, p.created_at,
       array_to_tsvector(string_to_array(r.parts[1], ' '))
FROM proposals p JOIN revisions r ON r.proposal_id = p.id WHERE p.state = 'Published';

INSERT INTO queued_words (proposal_id, team_id, words)
SELECT p.id, p.team_id, array_to_tsvector(string_to_array(r.parts[1], ' '))
FROM proposals p JOIN revisions r ON r.proposal_id = p.id WHERE p.state = 'Pending';

INSERT INTO comments (team_id, account_id, identity, key, via, target, url, author, text, written_at, state, above)
SELECT a.team_id, a.id, '', n, 'api', '{"id":"1"}', '', '@someone', pg_temp.sentence(n), now() - n * interval '1 minute',
       (ARRAY['New', 'Dismissed'])[n %% 2 + 1], jsonb_build_array(jsonb_build_object('own', true, 'text', pg_temp.sentence(n)))
FROM accounts a, generate_series(%[2]d, 1, -1) n WHERE a.name = 'busy';

INSERT INTO figures (team_id, account_id, post_id, source, as_of, impressions, likes, replies, reposts)
SELECT team_id, account_id, proposal_id, 'typed', published_at + hours * interval '1 hour', 500 + random() * 5000, random() * 80, random() * 10, random() * 15
FROM posts, unnest(ARRAY[0, 1, 24, 72, 168, 720]) hours WHERE published_at + hours * interval '1 hour' < now();
UPDATE accounts SET typed_figures = true WHERE name = 'feed';

INSERT INTO audit_log (team_id, at, action, outcome) SELECT team_id, created_at, 'save_finding', 'ok' FROM findings;`

// samples are the ids of some of what fill made.
type samples struct{ finding, comment, post string }

func fill(b testing.TB, i *instance.Instance, findings, proposals int) (s samples) {
	db := i.DB(b)
	defer db.Close()
	for _, sql := range []string{fmt.Sprintf(history, findings, proposals), "VACUUM ANALYZE", "CHECKPOINT"} {
		if _, err := db.Exec(b.Context(), sql); err != nil {
			b.Fatal(err)
		}
	}
	if err := db.QueryRow(b.Context(), `SELECT (SELECT id FROM findings LIMIT 1), (SELECT id FROM comments LIMIT 1),
		(SELECT proposal_id FROM posts ORDER BY published_at DESC OFFSET 20 LIMIT 1)`).Scan(&s.finding, &s.comment, &s.post); err != nil {
		b.Fatal(err)
	}
	return s
}
