-- name: ListUnchecked :many
SELECT id, team_id FROM proposals WHERE checked_revision < revision AND state = 'Pending' ORDER BY created_at LIMIT $1;

-- name: GetOrigins :many
SELECT f.id, f.url, (f.title || E'\n' || f.summary)::text AS text FROM findings f WHERE f.team_id = @team_id AND f.id = ANY (@ids::uuid[])
UNION ALL
SELECT c.id, c.url, concat_ws(E'\n', c.text, c.above -> 0 ->> 'text') FROM comments c WHERE c.team_id = @team_id AND c.id = ANY (@ids::uuid[])
UNION ALL
-- A link in a brief is known only if a person wrote that.
SELECT r.id, r.finding_url, concat_ws(E'\n', r.finding_summary, CASE WHEN r.credential_id IS NULL THEN r.brief END)
FROM runs r WHERE r.team_id = @team_id AND r.id = ANY (@ids::uuid[]);

-- name: ListSourceURLs :many
SELECT url FROM sources WHERE team_id = $1;

-- The team's posts that share some words with a draft.
-- name: ListLikelyCopies :many
SELECT o.proposal_id, a.name AS account, left(o.text, 20000) AS text
FROM (SELECT * FROM posts m WHERE filed_under(m.team_id::text, m.words) @@ filed_under(sqlc.arg(team_id)::uuid::text, sqlc.arg(query)::tsquery) OFFSET 0) o
JOIN accounts a ON a.id = o.account_id
WHERE o.team_id = @team_id::uuid AND (NOT o.simulated OR o.account_id = @account_id::uuid)
ORDER BY o.published_at DESC LIMIT 50;

-- An account's latest drafts in each open state, the newest first.
-- name: ListDraftsAhead :many
SELECT p.id, p.state, p.created_at,
       (SELECT left(array_to_string(r.parts, E'\n\n'), 20000) FROM revisions r WHERE r.proposal_id = p.id AND r.number = p.revision)::text AS text
FROM unnest(ARRAY['Pending', 'Approved', 'Publishing']) wanted
CROSS JOIN LATERAL (
    SELECT w.id, w.state, w.created_at, w.revision FROM proposals w
    WHERE w.account_id = @account_id::uuid AND w.state = wanted AND w.created_at < @created_at
    ORDER BY w.created_at DESC LIMIT @each_state) p
ORDER BY p.created_at DESC;

-- A row that another transaction holds is passed over: a decision stores its own warnings.
-- name: StoreWarnings :exec
WITH free AS (SELECT f.id FROM proposals f WHERE f.id = ANY (@ids::uuid[]) FOR NO KEY UPDATE SKIP LOCKED),
checked AS (
    UPDATE proposals p SET warnings = found.warnings::jsonb, checked_revision = p.revision
    FROM (SELECT unnest(@ids::uuid[]) AS id, unnest(@revisions::integer[]) AS revision,
                 unnest(@warnings::text[]) AS warnings, unnest(@words::text[]) AS words) found
    WHERE p.id = found.id AND p.id IN (SELECT id FROM free)
      AND p.revision = found.revision AND p.checked_revision < p.revision AND p.state IN ('Pending', 'Failed', 'Unconfirmed')
    RETURNING p.id, p.team_id, found.words)
INSERT INTO queued_words (proposal_id, team_id, words)
SELECT c.id, c.team_id, array_to_tsvector(string_to_array(c.words, ' ')) FROM checked c
ON CONFLICT (proposal_id) DO UPDATE SET words = excluded.words;
