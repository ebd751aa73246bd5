-- name: HasMoved :one
SELECT EXISTS (SELECT FROM moved);

-- name: ListRecentGaps :many
SELECT * FROM gaps WHERE ended_at > now() - interval '3 days' ORDER BY ended_at DESC LIMIT 1;
