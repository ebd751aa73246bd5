-- name: CreateKey :one
INSERT INTO credentials (team_id, member_id, kind, name, secret_hash, roles, account_ids, expires_at)
VALUES ($1, $2, 'key', $3, $4, $5, $6, $7)
RETURNING id, created_at;

-- name: ListKeys :many
SELECT id, name, roles, account_ids, created_at, last_used_at FROM credentials
WHERE team_id = $1 AND kind = 'key' AND revoked_at IS NULL AND (expires_at IS NULL OR expires_at > now())
ORDER BY created_at DESC, id DESC;

-- name: RevokeKey :one
UPDATE credentials SET revoked_at = coalesce(revoked_at, now()) WHERE team_id = $1 AND id = $2 AND kind = 'key' RETURNING name;
