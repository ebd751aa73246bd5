-- name: WriteDraft :one
SELECT applied::boolean, id::uuid FROM write_draft(@author, @form_key, @account_id, @brief, sqlc.narg(finding_id), @plan);

-- name: WriteDrafted :one
SELECT applied::boolean, id::uuid FROM write_drafted(@author, @step_id, sqlc.narg(card_part));

-- It makes none while a chain is live, or for a slot that has had one.
-- name: InsertChainRun :one
INSERT INTO runs (team_id, kind, member_id, slot) VALUES (@team_id, 'chain', @member_id, sqlc.narg(slot)::text::date)
ON CONFLICT DO NOTHING RETURNING id;

-- name: AddSteps :exec
SELECT add_steps(@run_id, @plan);

-- name: EndRun :one
SELECT end_run(id, @state, @problem) FROM runs WHERE team_id = @team_id AND id = @id;

-- It opens none that has got further steps since the person looked.
-- name: ReopenDraft :execrows
UPDATE runs r SET member_id = @member_id, state = 'Running', problem = '', ended_at = NULL, started_at = clock_timestamp(), seconds = 0, tokens = 0, takeovers = 0
WHERE r.id = @id AND r.state <> 'Running' AND (SELECT count(*) FROM steps s WHERE s.run_id = r.id) = @steps::bigint;

-- name: LockHeldRun :one
SELECT r.id, r.team_id, r.kind, r.member_id, r.started_at,
       (m.removed_at IS NULL AND (c.id IS NULL OR c.revoked_at IS NULL OR r.started_at > c.revoked_at))::boolean AS allowed,
       EXISTS (SELECT FROM moved) AS moved
FROM runs r JOIN members m ON m.id = r.member_id LEFT JOIN credentials c ON c.id = r.credential_id
WHERE r.lease = @lease::uuid AND r.state = 'Running' FOR NO KEY UPDATE OF r;

-- name: GetCurrentStep :one
SELECT id, stage, role, account_id FROM steps WHERE run_id = $1 AND state IN ('Waiting', 'Running') ORDER BY number LIMIT 1;

-- The accounts for which a run has steps left.
-- name: ListRunAccounts :many
SELECT a.id, a.name, a.status,
       (SELECT count(*) FROM (SELECT FROM proposals p WHERE p.account_id = a.id AND p.state = 'Pending' LIMIT 1000) first) AS waiting
FROM accounts a WHERE a.id IN (SELECT s.account_id FROM steps s WHERE s.run_id = $1 AND s.state IN ('Waiting', 'Running'));

-- This revokes the credential of an earlier holder.
-- name: StartStep :exec
UPDATE steps SET state = 'Running', started_at = coalesce(started_at, clock_timestamp()) WHERE id = $1;

-- name: CreateStageToken :exec
INSERT INTO credentials (team_id, member_id, kind, name, secret_hash, roles, account_ids, tools, run_id, expires_at)
VALUES (@team_id, @member_id, 'stage', @name, @secret_hash, ARRAY[@role::text], @account_ids::uuid[], @tools::text[], @run_id::uuid,
        now() + (sqlc.arg(minutes)::integer + 1) * interval '1 minute');

-- name: ListRuns :many
SELECT r.id, r.kind, r.state, r.problem, r.created_at, left(r.brief, 201) AS brief, r.finding_title, coalesce(a.name, '') AS account,
       (SELECT count(*) FROM proposals p WHERE p.run_id = r.id) AS proposals
FROM runs r LEFT JOIN accounts a ON a.id = r.account_id
WHERE r.team_id = @team_id AND (r.created_at, r.id) < (@before::timestamptz, @before_id::uuid)
ORDER BY r.created_at DESC, r.id DESC LIMIT @row_limit;

-- name: ListRunEvents :many
SELECT e.* FROM steps s JOIN step_events e ON e.step_id = s.id WHERE s.run_id = $1 ORDER BY s.number, e.id;

-- name: ListRunProposals :many
SELECT p.id, p.account_id::uuid AS account_id, p.state, left(r.parts[1], 201) AS text
FROM proposals p JOIN revisions r ON r.proposal_id = p.id AND r.number = p.revision WHERE p.run_id = @run_id::uuid ORDER BY p.created_at;

-- name: GetLastChainRun :one
SELECT id, state, problem, ended_at, EXISTS (SELECT FROM studios s WHERE s.team_id = @team_id AND s.due_at IS NOT NULL) AS is_on
FROM runs r WHERE r.team_id = @team_id AND r.kind = 'chain' ORDER BY r.created_at DESC LIMIT 1;

-- name: ListFindingsToDraft :many
SELECT * FROM (SELECT id, title, score, created_at FROM findings WHERE team_id = $1 ORDER BY created_at DESC LIMIT 100) newest
ORDER BY score DESC NULLS LAST, created_at DESC LIMIT 50;

-- name: GetDraftOrigins :many
SELECT id, left(brief, 101) AS brief, finding_title FROM runs WHERE team_id = @team_id AND id = ANY (@ids::uuid[]);
