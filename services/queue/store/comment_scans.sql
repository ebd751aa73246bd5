-- name: ListDueCommentScans :many
SELECT a.* FROM accounts a LEFT JOIN comment_scans s ON s.account_id = a.id AND s.identity = a.identity
WHERE a.mode = 'Live' AND a.connection = 'Active' AND a.pause_reason = '' AND (a.terms -> 'comments') = 'true'
  AND coalesce(greatest(s.due_at, s.held_until, s.paced_to) <= now(), true) AND NOT EXISTS (SELECT FROM moved)
ORDER BY s.due_at NULLS FIRST LIMIT @most;

-- Gives no row while another scan is under way, or none may begin yet. A new identity starts afresh.
-- name: BeginCommentScan :one
INSERT INTO comment_scans AS s (account_id, team_id, identity, held_until)
VALUES (@account_id, @team_id, @identity, now() + sqlc.arg(lease_seconds)::float8 * interval '1 second')
ON CONFLICT (account_id) DO UPDATE
SET held_until = excluded.held_until, identity = excluded.identity,
    cursor = CASE WHEN s.identity = excluded.identity THEN s.cursor END,
    scanned_at = CASE WHEN s.identity = excluded.identity THEN s.scanned_at END
WHERE s.held_until <= now() AND (s.identity <> excluded.identity OR s.paced_to <= now() AND (sqlc.arg(asked)::boolean OR s.due_at <= now()))
RETURNING *;

-- name: EndCommentScan :one
UPDATE comment_scans
SET cursor = sqlc.narg(cursor), problem = @problem, scanned_at = CASE WHEN @worked::boolean THEN now() ELSE scanned_at END, held_until = now(),
    due_at = now() + sqlc.arg(next_seconds)::float8 * interval '1 second',
    paced_to = greatest(
        greatest(paced_to, now() - sqlc.arg(burst_seconds)::float8 * interval '1 second') + sqlc.arg(spent_seconds)::float8 * interval '1 second',
        now() + nullif(sqlc.arg(wait_seconds)::float8, 0) * interval '1 second')
WHERE account_id = @account_id AND held_until = @held_until
RETURNING *;

-- name: ListCommentScans :many
SELECT sqlc.embed(s), (s.held_until > now())::boolean AS under_way
FROM comment_scans s JOIN accounts a ON a.id = s.account_id AND a.identity = s.identity WHERE s.account_id = ANY (@account_ids::uuid[]);

-- name: ListWatchedPosts :many
SELECT o.remote_id, o.text, o.published_at FROM posts o
WHERE o.account_id = @account_id AND o.published_at > now() - interval '30 days' AND NOT o.simulated AND NOT o.is_reply AND o.remote_id <> ''
  AND EXISTS (SELECT 1 FROM attempts t WHERE t.proposal_id = o.proposal_id AND t.identity = @identity AND t.outcome = 'sent')
ORDER BY o.published_at DESC LIMIT 200;

-- The account may have become someone else during the scan. The lock makes a later change wait, so that it sees these.
-- name: KeepComments :execrows
INSERT INTO comments (team_id, account_id, identity, via, key, target, visibility, url, author, text, text_cut, written_at, above, post_id, forget_at, state)
SELECT @team_id, @account_id, @identity, 'api', c.key, c.target, c.visibility, c.url, c.author, c.text, c.cut, c.at, c.above,
       (SELECT o.proposal_id FROM posts o WHERE o.account_id = @account_id AND o.remote_id = c.post AND c.post <> '' AND NOT o.is_reply LIMIT 1),
       now() + nullif(sqlc.arg(keep_seconds)::float8, 0) * interval '1 second',
       CASE (SELECT a.identity FROM accounts a WHERE a.id = @account_id FOR KEY SHARE) WHEN @identity THEN 'New' ELSE 'Expired' END
FROM jsonb_to_recordset(@heard::jsonb) AS c (
    key text, target jsonb, visibility text, url text, author text, text text, cut boolean, at timestamptz, above jsonb, post text)
ON CONFLICT (team_id, identity, key) DO NOTHING;
