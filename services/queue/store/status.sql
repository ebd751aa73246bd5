-- name: ListServiceReports :many
SELECT service, ready, checked_at, extract(epoch FROM now() - checked_at)::float8 AS age_seconds FROM service_reports;

-- name: CountTeamTroubles :one
SELECT (SELECT count(*) FROM sources s WHERE s.team_id = @team_id AND s.last_error <> '') AS failing_sources,
       EXISTS (SELECT FROM bots b WHERE b.team_id = @team_id AND b.trouble <> '') AS bot_fails,
       EXISTS (SELECT FROM webhooks w WHERE w.team_id = @team_id AND w.problem <> '') AS webhook_fails;

-- The accounts whose mail, comments or figures could not be read the last time.
-- name: ListUnreadAccounts :many
SELECT id, name, mail_fails, comments_fail, figures_fail FROM (
    SELECT a.id, a.name,
           EXISTS (SELECT FROM mailboxes m WHERE m.account_id = a.id AND m.problem <> '') AS mail_fails,
           EXISTS (SELECT FROM comment_scans s WHERE s.account_id = a.id AND s.identity = a.identity AND s.problem <> '') AS comments_fail,
           EXISTS (SELECT FROM figure_turns f WHERE f.account_id = a.id AND f.problem <> '') AS figures_fail
    FROM accounts a WHERE a.team_id = $1 AND a.status = 'Active') reading
WHERE mail_fails OR comments_fail OR figures_fail ORDER BY name LIMIT 20;

-- Over all teams, for the metrics.
-- name: CountAllTroubles :one
SELECT waiting.pending, waiting.failed, waiting.unconfirmed, live.signed_out, live.paused, live.renewal_failed, live.expiring
FROM (
    SELECT count(*) FILTER (WHERE state = 'Pending') AS pending, count(*) FILTER (WHERE state = 'Failed') AS failed,
           count(*) FILTER (WHERE state = 'Unconfirmed') AS unconfirmed
    FROM proposals WHERE state IN ('Pending', 'Failed', 'Unconfirmed')
) waiting, (
    SELECT count(*) FILTER (WHERE a.connection = 'NeedsReauth') AS signed_out, count(*) FILTER (WHERE a.pause_reason <> '') AS paused,
           count(*) FILTER (WHERE a.connection = 'Active' AND s.renewal_error <> '') AS renewal_failed,
           count(*) FILTER (WHERE a.connection = 'Active' AND s.expires_at < @ending_before::timestamptz) AS expiring
    FROM accounts a LEFT JOIN account_secrets s ON s.account_id = a.id WHERE a.mode = 'Live'
) live;
