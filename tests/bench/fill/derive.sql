-- All that goes with the rows of drafts. Triggers are off, so their work is done here too.

CREATE TEMPORARY VIEW d AS
SELECT drafts.*, a.id AS account_id, a.mode, c.member_id, c.id AS credential_id
FROM drafts JOIN accounts a ON a.team_id = drafts.team_id AND a.name = drafts.account
JOIN credentials c ON c.team_id = drafts.team_id AND c.name = 'earlier key';

-- A proposal's id also serves for its decision, its attempt and its comment. What is approved is due from tomorrow on.
INSERT INTO proposals (id, team_id, kind, account_id, member_id, credential_id, agent_role, created_at, state_changed_at, state,
                       checked_revision, decision_id, due_at, finding_id, comment_id, drew_on, external_content_read)
SELECT id, team_id, kind, account_id, member_id, credential_id, CASE kind WHEN 'post' THEN 'Writer' ELSE 'Responder' END, at, at, state,
       1, CASE WHEN state NOT IN ('Pending', 'Dropped') THEN id END, CASE state WHEN 'Approved' THEN now() + interval '1 day' + (now() - at) END,
       CASE kind WHEN 'post' THEN cited END, CASE kind WHEN 'reply' THEN id END, ARRAY[CASE kind WHEN 'post' THEN cited ELSE id END], random() < 0.1
FROM d ORDER BY id;

ALTER TABLE revisions ENABLE ALWAYS TRIGGER hashed;
INSERT INTO revisions (proposal_id, number, team_id, parts, language, account_id, identity, mode, created_at)
SELECT id, 1, team_id, ARRAY[text], 'en', account_id, '', mode, at FROM d;
ALTER TABLE revisions ENABLE TRIGGER hashed;

INSERT INTO decisions (id, team_id, proposal_id, revision_hash, member_id, via, verdict, reason, note, decided_at)
SELECT p.id, p.team_id, p.id, r.hash, p.member_id, 'panel', CASE state WHEN 'Rejected' THEN 'reject' ELSE 'approve' END,
       CASE state WHEN 'Rejected' THEN 'off_topic' END, CASE state WHEN 'Rejected' THEN left(r.parts[1], 30) ELSE '' END, p.created_at
FROM proposals p JOIN revisions r ON r.proposal_id = p.id WHERE p.decision_id = p.id;

INSERT INTO attempts (id, team_id, proposal_id, decision_id, part, identity, intent_key, intent_record, started_at, outcome, remote_id, remote_url)
SELECT id, team_id, id, id, 0, account_id, id, '', at, 'sent', 'urn:uuid:' || id, 'https://example.com/' || id FROM d WHERE state = 'Published';

INSERT INTO posts (proposal_id, team_id, account_id, simulated, is_reply, text, finding_id, remote_id, remote_url, published_at, words)
SELECT id, team_id, account_id, state = 'Simulated', kind = 'reply', text, CASE kind WHEN 'post' THEN cited END,
       'urn:uuid:' || id, 'https://example.com/' || id, at, words::tsvector
FROM d WHERE state IN ('Published', 'Simulated');

INSERT INTO queued_words (proposal_id, team_id, words)
SELECT id, team_id, words::tsvector FROM d WHERE state IN ('Pending', 'Approved', 'Failed');

INSERT INTO settled_words (proposal_id, team_id, listed_under, state, settled_at, words)
SELECT id, team_id, account_id, state, at, words::tsvector FROM d WHERE state IN ('Published', 'Simulated', 'Rejected', 'Dropped');

INSERT INTO comments (id, team_id, account_id, identity, key, via, target, url, author, text, written_at, collected_at, state_changed_at,
                      state, above, post_id, reply_id)
SELECT id, team_id, account_id, '', id, 'api', '{"id": "1"}', '', '@' || left(md5(text), 8), reverse(left(text, 90)), at, at, at,
       comment, jsonb_build_array(jsonb_build_object('own', true, 'text', text)), CASE kind WHEN 'post' THEN id END, CASE kind WHEN 'reply' THEN id END
FROM d WHERE comment <> '';

INSERT INTO figures (id, team_id, account_id, post_id, source, as_of, impressions, likes, replies, reposts)
SELECT encode(set_byte(uuid_send(proposal_id), 15, hours % 256), 'hex')::uuid, team_id, account_id, proposal_id,
       CASE hours WHEN 1 THEN 'typed' ELSE 'snapshot' END, published_at + hours * interval '1 hour',
       500 + random() * 5000, random() * 80, random() * 10, random() * 15
FROM posts CROSS JOIN LATERAL unnest(ARRAY[1, 24, 72, 168, 720]) hours
WHERE NOT simulated AND NOT is_reply AND published_at + hours * interval '1 hour' < now();

INSERT INTO audit_log (team_id, at, via, member_id, credential_id, role, action, outcome, subject_id, detail)
SELECT team_id, at, via, CASE WHEN via <> 'pendra' THEN member_id END, CASE via WHEN 'mcp' THEN credential_id END, role, action, outcome, id, detail
FROM d CROSS JOIN LATERAL (VALUES
    (state = 'Rejected', 'mcp', 'Writer', 'propose_post', 'TOO_LONG', ''),
    (true, 'mcp', 'Writer', 'propose_post', 'ok', ''),
    (state NOT IN ('Pending', 'Dropped'), 'panel', '', CASE state WHEN 'Rejected' THEN 'reject' ELSE 'approve' END, 'ok', ''),
    (state IN ('Published', 'Simulated', 'Failed'), 'pendra', '', 'publish', 'ok', state)
) entry (happened, via, role, action, outcome, detail) WHERE happened;

DROP TABLE drafts CASCADE;
