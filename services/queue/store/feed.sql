-- name: GetFeedAccount :one
SELECT a.id, a.name, a.language, a.created_at, t.name AS team_name, t.time_zone
FROM accounts a JOIN teams t ON t.id = a.team_id WHERE a.id = $1 AND a.platform = 'feed';

-- name: ListFeedPosts :many
SELECT proposal_id, text, published_at FROM posts
WHERE account_id = @account_id AND NOT simulated AND (published_at, proposal_id) < (@before_time::timestamptz, @before_id::uuid)
ORDER BY published_at DESC, proposal_id DESC LIMIT @row_limit;

-- name: GetFeedPost :one
SELECT proposal_id, text, published_at FROM posts WHERE account_id = $1 AND proposal_id = $2 AND NOT simulated;
