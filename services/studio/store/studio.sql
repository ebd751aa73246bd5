-- name: GetSetup :one
SELECT * FROM setups WHERE team_id = $1;

-- The roles for which a member has a key or a grant that works.
-- name: ListHeldRoles :many
SELECT DISTINCT unnest(roles)::text FROM credentials
WHERE team_id = $1 AND member_id = $2 AND run_id IS NULL AND NOT demo
  AND revoked_at IS NULL AND (expires_at IS NULL OR expires_at > now());

-- name: GetProvider :one
SELECT kind, base_url, sealed_key, model FROM providers WHERE team_id = $1 AND id = $2;

-- name: GetLimits :one
SELECT * FROM studios WHERE team_id = $1;

-- name: GetAccount :one
SELECT name, platform, terms FROM accounts WHERE id = $1;

-- name: OpenDraft :one
SELECT applied::boolean, id::uuid FROM open_draft(@ticket_id, sqlc.narg(client_key), @fingerprint, @account_id, @brief, sqlc.narg(finding_id), @plan);

-- name: OpenDrafted :one
SELECT applied::boolean, id::uuid, state::text
FROM open_drafted(@ticket_id, sqlc.narg(client_key), @fingerprint, @step_id, @max_pending, @note, sqlc.narg(suggested_at), sqlc.narg(card_part));

-- name: ClaimRun :one
SELECT id::uuid, team_id::uuid FROM claim_run(@lease);

-- The seconds until a live run's lease ends, or the given longest wait.
-- name: NextLeaseEnd :one
SELECT least(@longest::float8, extract(epoch FROM min(held_at) + lease_length() - now()))::float8 FROM runs WHERE state = 'Running';

-- name: HoldRun :exec
SELECT hold_run(@lease);

-- name: ReleaseRun :exec
SELECT release_run(@lease);

-- name: ReserveTurn :one
SELECT output::integer, reached::text, now()::timestamptz AS at FROM reserve_turn(@lease, @step_id, @reading, @least_output, @most_output);

-- name: SettleTurn :exec
SELECT settle_turn(@step_id, @reserved_at, @reserved, @tokens_in, @tokens_out);

-- name: AddStepEvent :exec
SELECT add_step_event(@lease, @step_id, @kind, @tool, @arguments, @code, @problem);

-- name: EndStep :exec
SELECT end_step(@lease, @step_id, @state, @result::text[], @problem);

-- name: EndRun :exec
SELECT end_run(hold_run(@lease), @state, @problem);

-- name: HasProposed :one
SELECT EXISTS (SELECT FROM proposals WHERE run_id = @run_id::uuid AND account_id = @account_id::uuid);

-- name: GetChainStanding :one
SELECT EXISTS (SELECT FROM studios s WHERE s.team_id = @team_id AND s.due_at IS NOT NULL) AS is_on,
       coalesce((SELECT r.state = 'Failed' FROM runs r WHERE r.team_id = @team_id AND r.kind = 'chain' ORDER BY r.created_at DESC LIMIT 1), false)::boolean AS last_failed;
