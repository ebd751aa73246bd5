-- name: DeleteExpired :one
SELECT delete_expired()::boolean;

-- name: DeleteOldRecords :one
SELECT delete_old_records(@team_id)::boolean;

-- name: GetRetention :one
SELECT finding_days, comment_days, run_days, upload_days FROM teams WHERE id = $1;

-- name: SetRetention :exec
UPDATE teams SET finding_days = $2, comment_days = $3, run_days = $4, upload_days = $5 WHERE id = $1;
