-- name: ListProviders :many
SELECT * FROM providers WHERE team_id = $1 ORDER BY id;

-- name: ListStages :many
SELECT * FROM stages WHERE team_id = $1 ORDER BY created_at;

-- name: ListAccountInstructions :many
SELECT * FROM account_instructions WHERE team_id = $1;

-- name: GetRun :one
SELECT * FROM runs WHERE team_id = $1 AND id = $2;

-- name: ListSteps :many
SELECT * FROM steps WHERE run_id = $1 ORDER BY number;
