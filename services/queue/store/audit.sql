-- name: AppendAudit :exec
INSERT INTO audit_log (team_id, via, member_id, action, outcome, subject_id, detail) VALUES ($1, $2, $3, $4, $5, $6, $7);

-- name: ListAudit :many
SELECT l.id, l.at, l.via, l.role, l.action, l.outcome, l.subject_id, l.detail,
       coalesce(m.username, '') AS username, coalesce(c.name, '') AS key_name
FROM audit_log l
LEFT JOIN members m ON m.id = l.member_id
LEFT JOIN credentials c ON c.id = l.credential_id
WHERE l.team_id = @team_id AND (l.at, l.id) < (@before_time::timestamptz, @before_id::bigint)
  AND (@filter::text <> 'calls' OR l.via = 'mcp')
  AND (@filter::text <> 'changes' OR l.via <> 'mcp')
  AND (@filter::text <> 'refusals' OR l.outcome NOT IN ('ok', 'repeat'))
ORDER BY l.at DESC, l.id DESC LIMIT @row_limit;

-- name: GetAuditDays :one
SELECT audit_days FROM teams WHERE id = $1;

-- name: SetAuditDays :exec
UPDATE teams SET audit_days = $2 WHERE id = $1;

-- name: PruneAuditLog :one
SELECT prune_audit_log()::boolean;
