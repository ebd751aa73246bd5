-- name: GetFeedAccount :one
SELECT a.id, a.name, a.language, a.created_at, t.name AS team_name, t.time_zone
FROM accounts a JOIN teams t ON t.id = a.team_id WHERE a.id = $1 AND a.platform = 'feed';

-- name: ListFeedPosts :many
SELECT o.proposal_id, o.text, o.published_at, r.images FROM posts o
CROSS JOIN LATERAL (
    SELECT v.images FROM proposals p JOIN revisions v ON v.proposal_id = p.id AND v.number = p.revision WHERE p.id = o.proposal_id OFFSET 0) r
WHERE o.account_id = @account_id AND NOT o.simulated AND NOT o.is_reply AND (o.published_at, o.proposal_id) < (@before_time::timestamptz, @before_id::uuid)
ORDER BY o.published_at DESC, o.proposal_id DESC LIMIT @row_limit;

-- name: GetFeedPost :one
SELECT o.proposal_id, o.text, o.published_at, r.images
FROM posts o JOIN proposals p ON p.id = o.proposal_id JOIN revisions r ON r.proposal_id = p.id AND r.number = p.revision
WHERE o.account_id = $1 AND o.proposal_id = $2 AND NOT o.simulated;
