-- Of replicas that claim at once, each account goes to one.
-- name: ClaimFigureTurns :many
INSERT INTO figure_turns AS t (account_id, team_id, due_at)
SELECT a.id, a.team_id, now() + make_interval(secs => @lease_seconds::float8)
FROM accounts a LEFT JOIN figure_turns seen ON seen.account_id = a.id
WHERE a.terms @> '{"metrics": true}' AND a.mode = 'Live' AND a.connection = 'Active' AND a.pause_reason = ''
  AND coalesce(greatest(seen.due_at, seen.held_until) <= now(), true) AND NOT EXISTS (SELECT FROM moved)
ORDER BY a.id
ON CONFLICT (account_id) DO UPDATE SET due_at = excluded.due_at WHERE greatest(t.due_at, t.held_until) <= now()
RETURNING t.account_id, t.team_id;

-- name: EndFigureTurn :exec
UPDATE figure_turns SET due_at = now() + make_interval(secs => @wait_seconds::float8), problem = @problem WHERE account_id = @account_id;

-- name: HoldFigureTurns :exec
INSERT INTO figure_turns AS t (account_id, team_id, held_until) VALUES (@account_id, @team_id, now() + make_interval(secs => @wait_seconds::float8))
ON CONFLICT (account_id) DO UPDATE SET held_until = greatest(t.held_until, excluded.held_until);

-- name: GetFigureTurn :one
SELECT EXISTS (SELECT FROM figure_turns t WHERE t.account_id = @account_id AND t.held_until > now()) AS held,
       coalesce((SELECT t.problem FROM figure_turns t WHERE t.account_id = @account_id), '')::text AS problem;

-- Each snapshot that is still to be taken within some time, the newest post's first. A post that
-- has passed several ages unread is listed for each, and one reading settles them all.
-- name: ListOwedSnapshots :many
SELECT p.proposal_id, greatest(p.published_at + make_interval(secs => age), u.retry_at)::timestamptz AS due_at
FROM posts p
LEFT JOIN unread_posts u ON u.post_id = p.proposal_id
CROSS JOIN LATERAL (SELECT max(f.as_of) AS as_of FROM figures f WHERE f.post_id = p.proposal_id AND f.source = 'snapshot') latest
CROSS JOIN unnest(@ages::float8[]) age
WHERE p.account_id = @account_id AND p.published_at > @published_after AND NOT p.simulated AND NOT p.is_reply AND p.remote_id <> ''
  AND u.gone IS NOT TRUE
  AND p.published_at + make_interval(secs => age) > coalesce(latest.as_of, '-infinity')
  AND greatest(p.published_at + make_interval(secs => age), u.retry_at) <= @due_by::timestamptz
  AND EXISTS (SELECT FROM attempts t WHERE t.proposal_id = p.proposal_id AND t.part = 0 AND t.outcome = 'sent' AND t.identity = @identity)
ORDER BY p.published_at DESC, p.proposal_id;

-- name: ListMeasuredPosts :many
SELECT p.proposal_id, p.team_id, p.account_id, p.simulated, p.text, p.remote_id, p.remote_url, p.published_at,
       coalesce(t.identity, '')::text AS identity, coalesce(u.gone, false)::boolean AS gone
FROM posts p
LEFT JOIN attempts t ON t.proposal_id = p.proposal_id AND t.part = 0 AND t.outcome = 'sent'
LEFT JOIN unread_posts u ON u.post_id = p.proposal_id
WHERE p.team_id = @team_id AND p.proposal_id = ANY (@ids::uuid[]) AND NOT p.is_reply
ORDER BY p.published_at DESC, p.proposal_id DESC;

-- name: ListPublishedSince :many
SELECT proposal_id FROM posts
WHERE account_id = @account_id AND published_at >= @since AND NOT simulated AND NOT is_reply
ORDER BY published_at DESC, proposal_id DESC LIMIT @row_limit;

-- name: ListMeasuredPeers :many
SELECT DISTINCT post_id FROM figures WHERE account_id = @account_id AND post_id <> @post_id ORDER BY post_id DESC LIMIT @peers;

-- name: ListReadings :many
SELECT * FROM readings WHERE post_id = ANY (@ids::uuid[]) ORDER BY as_of, id;

-- name: CountOwnReplies :one
SELECT (SELECT count(*) FROM attempts t WHERE t.proposal_id = @post_id AND t.part > 0 AND t.outcome = 'sent')::integer AS later_parts,
       (SELECT count(*) FROM comments c WHERE c.post_id = @post_id AND c.state = 'Answered' AND c.state_changed_at <= @as_of)::integer AS answers;

-- name: AddFigures :exec
INSERT INTO figures (id, team_id, account_id, post_id, source, as_of, impressions, likes, replies, reposts, quotes, bookmarks, clicks, followers, own_replies)
VALUES (coalesce(sqlc.narg(id)::uuid, new_id()), @team_id, @account_id, @post_id, @source, @as_of, sqlc.narg(impressions), sqlc.narg(likes), sqlc.narg(replies),
        sqlc.narg(reposts), sqlc.narg(quotes), sqlc.narg(bookmarks), sqlc.narg(clicks), sqlc.narg(followers), @own_replies)
ON CONFLICT DO NOTHING;

-- name: DeleteAskedFigures :exec
DELETE FROM figures WHERE post_id = $1 AND source = 'asked';

-- name: DeleteTypedFigures :execrows
DELETE FROM figures WHERE post_id = $1 AND id = $2 AND source = 'typed';

-- name: NoteUnreadPost :exec
INSERT INTO unread_posts AS u (post_id, team_id, gone, retry_at) VALUES ($1, $2, $3, $4)
ON CONFLICT (post_id) DO UPDATE SET gone = u.gone OR excluded.gone, retry_at = excluded.retry_at;

-- name: NoteTypedFigures :exec
UPDATE accounts a SET typed_figures = EXISTS (SELECT FROM figures f WHERE f.account_id = a.id AND f.source = 'typed') WHERE a.id = $1;

-- name: SetBuysFigures :exec
WITH hastened AS (UPDATE figure_turns SET due_at = now() WHERE account_id = @id AND due_at > now() + make_interval(secs => @lease_seconds::float8))
UPDATE accounts SET buys_figures = @buys WHERE id = @id;

-- name: CountCallsToday :one
SELECT coalesce(sum(calls), 0)::integer FROM read_quotas WHERE identity = $1 AND purpose = $2 AND day = date_trunc('day', now(), 'UTC');

-- It goes by who published the post, since its account may be connected as someone else by now.
-- name: ForgetPageFigures :exec
DELETE FROM figures f USING accounts a, attempts t
WHERE a.platform = 'linkedin' AND f.account_id = a.id AND f.source <> 'typed' AND f.as_of < now() - interval '1 year'
  AND t.proposal_id = f.post_id AND t.part = 0 AND t.outcome = 'sent' AND t.identity LIKE 'urn:li:organization:%';

-- name: ListStyleProfiles :many
SELECT * FROM style_profiles WHERE account_id = @account_id ORDER BY measured_at DESC LIMIT @row_limit;

-- name: FindLatestMeasuredAccount :many
SELECT a.id FROM accounts a
CROSS JOIN LATERAL (SELECT f.post_id FROM figures f WHERE f.account_id = a.id ORDER BY f.post_id DESC LIMIT 1) latest
WHERE a.team_id = $1 ORDER BY latest.post_id DESC LIMIT 1;
