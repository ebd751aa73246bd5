-- name: AppendAudit :exec
INSERT INTO audit_log (team_id, via, member_id, action, outcome, subject_id, detail) VALUES ($1, $2, $3, $4, $5, $6, $7);

-- One branch runs, on its own index.
-- name: ListAudit :many
SELECT l.id, l.at, l.via, l.role, l.action, l.outcome, l.subject_id, l.detail,
       coalesce((SELECT m.username FROM members m WHERE m.id = l.member_id), '')::text AS username,
       coalesce((SELECT c.name FROM credentials c WHERE c.id = l.credential_id), '')::text AS key_name
FROM (
    (SELECT * FROM audit_log e WHERE @filter::text NOT IN ('changes', 'refusals') AND (@filter::text <> 'calls' OR e.via = 'mcp')
       AND e.team_id = @team_id AND (e.at, e.id) < (@before_time::timestamptz, @before_id::bigint)
     ORDER BY e.at DESC, e.id DESC LIMIT @row_limit)
    UNION ALL
    (SELECT * FROM audit_log e WHERE @filter::text = 'changes' AND e.via <> 'mcp'
       AND e.team_id = @team_id AND (e.at, e.id) < (@before_time::timestamptz, @before_id::bigint)
     ORDER BY e.at DESC, e.id DESC LIMIT @row_limit)
    UNION ALL
    (SELECT * FROM audit_log e WHERE @filter::text = 'refusals' AND e.outcome NOT IN ('ok', 'repeat')
       AND e.team_id = @team_id AND (e.at, e.id) < (@before_time::timestamptz, @before_id::bigint)
     ORDER BY e.at DESC, e.id DESC LIMIT @row_limit)
) l ORDER BY l.at DESC, l.id DESC;

-- name: GetAuditDays :one
SELECT audit_days FROM teams WHERE id = $1;

-- name: SetAuditDays :exec
UPDATE teams SET audit_days = $2 WHERE id = $1;

-- name: PruneAuditLog :one
SELECT prune_audit_log()::boolean;
