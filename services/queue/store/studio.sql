-- name: GetStudio :one
SELECT sqlc.embed(s), coalesce(s.due_at <= now(), false)::boolean AS is_due, ARRAY(SELECT c.account_id FROM chain_accounts c WHERE c.team_id = s.team_id ORDER BY 1)::uuid[] AS accounts,
       coalesce(u.turns, 0)::integer AS turns_today, coalesce(u.seconds, 0)::float8 AS seconds_today, coalesce(u.tokens, 0)::bigint AS tokens_today
FROM studios s LEFT JOIN model_use u ON u.team_id = s.team_id AND u.day = (now() AT TIME ZONE 'UTC')::date
WHERE s.team_id = $1;

-- name: OpenStudio :exec
INSERT INTO studios (team_id) VALUES ($1) ON CONFLICT DO NOTHING;

-- name: SetStudioLimits :exec
UPDATE studios SET stage_turns = $2, run_minutes = $3, run_tokens = $4, day_turns = $5, day_minutes = $6, day_tokens = $7 WHERE team_id = $1;

-- name: SetChain :exec
WITH dropped AS (DELETE FROM chain_accounts c WHERE c.team_id = @team_id AND c.account_id <> ALL (@accounts::uuid[])),
     added AS (INSERT INTO chain_accounts (account_id, team_id) SELECT unnest(@accounts::uuid[]), @team_id ON CONFLICT DO NOTHING)
UPDATE studios s SET chain_minute = @chain_minute, min_score = @min_score, most_posts = @most_posts, most_waiting = @most_waiting
WHERE s.team_id = @team_id;

-- name: SetChainDue :exec
UPDATE studios SET due_at = $2, due_zone = $3 WHERE team_id = $1;

-- The chains that are due or whose team has changed its zone, and the next one after them.
-- name: ListDueChains :many
(SELECT s.team_id, s.due_at::timestamptz AS due_at, true AS now FROM studios s JOIN teams t ON t.id = s.team_id
 WHERE (s.due_at <= now() OR s.due_at IS NOT NULL AND s.due_zone <> t.time_zone) AND NOT EXISTS (SELECT FROM moved))
UNION ALL
(SELECT s.team_id, s.due_at::timestamptz, false FROM studios s WHERE s.due_at > now() ORDER BY s.due_at LIMIT 1);

-- name: GetChainOwner :one
SELECT m.id, t.time_zone, now()::timestamptz AS now,
       coalesce((SELECT to_char(max(r.slot), 'YYYY-MM-DD') FROM runs r WHERE r.team_id = t.id), '')::text AS last_slot
FROM teams t JOIN members m ON m.team_id = t.id
WHERE t.id = $1 AND m.role = 'owner' AND m.removed_at IS NULL ORDER BY m.created_at LIMIT 1;

-- name: PutProvider :exec
INSERT INTO providers (id, team_id, name, kind, base_url, sealed_key, model) VALUES ($1, $2, $3, $4, $5, $6, $7)
ON CONFLICT (id) DO UPDATE SET name = excluded.name, kind = excluded.kind, base_url = excluded.base_url,
    sealed_key = excluded.sealed_key, model = excluded.model, tested_at = NULL, problem = '';

-- It records nothing over a provider that changed during the test.
-- name: RecordProviderTest :exec
UPDATE providers SET tested_at = now(), problem = @problem, offered = coalesce(@offered::text[], '{}')
WHERE id = @id AND base_url = @base_url AND sealed_key = @sealed_key AND model = @model;

-- A model's name means nothing at the provider that its stage falls back to.
-- name: DeleteProvider :one
WITH freed AS (
    UPDATE stages s SET model = '' WHERE s.team_id = @team_id
      AND coalesce(s.provider_id, (SELECT f.id FROM providers f WHERE f.team_id = @team_id ORDER BY f.id LIMIT 1)) = @id::uuid)
DELETE FROM providers p WHERE p.team_id = @team_id AND p.id = @id RETURNING p.name;

-- name: PutStage :exec
INSERT INTO stages (team_id, name, role, gives, follows, optional, provider_id, model, instruction) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
ON CONFLICT (team_id, name) DO UPDATE SET role = excluded.role, gives = excluded.gives, follows = excluded.follows,
    optional = excluded.optional, provider_id = excluded.provider_id, model = excluded.model, instruction = excluded.instruction;

-- name: DeleteStage :exec
WITH instructions AS (DELETE FROM account_instructions i WHERE i.team_id = @team_id AND i.stage = @name)
DELETE FROM stages s WHERE s.team_id = @team_id AND s.name = @name;

-- name: PutAccountInstruction :exec
INSERT INTO account_instructions (team_id, stage, account_id, instruction) VALUES ($1, $2, $3, $4)
ON CONFLICT (team_id, stage, account_id) DO UPDATE SET instruction = excluded.instruction;

-- name: DeleteAccountInstruction :exec
DELETE FROM account_instructions WHERE team_id = $1 AND stage = $2 AND account_id = $3;
