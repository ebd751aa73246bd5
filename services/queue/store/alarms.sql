-- name: ListListeningTeams :many
SELECT team_id FROM bots UNION SELECT team_id FROM webhooks;

-- name: LockAlarms :exec
SELECT pg_advisory_xact_lock(hashtextextended('alarms ' || @team_id::uuid, 0));

-- Forgets the alarms that are over, and gives those of the ripe ones that the listener has not been told.
-- name: TakeUntoldAlarms :many
WITH over AS (DELETE FROM told_alarms t WHERE t.listener_id = @listener_id AND t.key <> ALL (@standing::text[]))
INSERT INTO told_alarms (listener_id, team_id, key) SELECT @listener_id, @team_id, unnest(@ripe::text[])
ON CONFLICT DO NOTHING RETURNING key;

-- A thread whose rest a person held back has a reason too, but is no trouble.
-- name: ListTroubledProposals :many
SELECT p.id, p.state, p.state_changed_at, a.id AS account_id, a.name AS account
FROM proposals p JOIN accounts a ON a.id = p.account_id
WHERE p.team_id = @team_id AND p.state_changed_at > @after
  AND (p.state IN ('Failed', 'Unconfirmed') OR p.state = 'Pending' AND p.state_reason <> '')
  AND (p.state <> 'Pending'
       OR (SELECT d.verdict FROM decisions d WHERE d.proposal_id = p.id ORDER BY d.decided_at DESC LIMIT 1) IS DISTINCT FROM 'undo')
ORDER BY p.state_changed_at;

-- name: GetWebhook :one
SELECT * FROM webhooks WHERE team_id = $1;

-- name: PutWebhook :exec
INSERT INTO webhooks (team_id, url, sealed_secret) VALUES ($1, $2, $3)
ON CONFLICT (team_id) DO UPDATE SET url = excluded.url, sealed_secret = excluded.sealed_secret, tried_at = NULL, problem = '';

-- name: DeleteWebhook :one
DELETE FROM webhooks WHERE team_id = $1 RETURNING url;

-- name: RecordWebhookTry :exec
UPDATE webhooks SET tried_at = now(), problem = @problem WHERE team_id = @team_id AND sealed_secret = @sealed_secret;

-- name: AddWebhookEvent :exec
INSERT INTO webhook_events (team_id, body) VALUES ($1, $2);

-- For each webhook, the seconds until its next event is due, or the given longest wait.
-- name: ListWebhookWaits :many
SELECT w.team_id,
       least(@longest::float8, extract(epoch FROM (SELECT min(e.due_at) FROM webhook_events e WHERE e.team_id = w.team_id) - now()))::float8 AS seconds
FROM webhooks w WHERE NOT EXISTS (SELECT FROM moved);

-- Moving the time on keeps other replicas away, and brings the event back if this one stops.
-- name: ClaimWebhookEvent :one
UPDATE webhook_events SET tries = tries + 1, due_at = now() + interval '1 minute'
WHERE id = (SELECT e.id FROM webhook_events e WHERE e.team_id = $1 AND e.due_at <= now() ORDER BY e.due_at LIMIT 1 FOR UPDATE SKIP LOCKED)
RETURNING *;

-- name: PostponeWebhookEvent :exec
UPDATE webhook_events SET due_at = now() + sqlc.arg(wait_seconds)::float8 * interval '1 second' WHERE id = @id;

-- name: DeleteWebhookEvent :exec
DELETE FROM webhook_events WHERE id = $1;
