-- name: CountBelongings :one
SELECT count(*) FILTER (WHERE p.state IN ('Pending', 'Failed')) AS undecided,
       count(*) FILTER (WHERE p.state IN ('Approved', 'Publishing')) AS approved,
       count(*) FILTER (WHERE p.state = 'Unconfirmed') AS unconfirmed,
       count(*) FILTER (WHERE p.state IN ('Published', 'Simulated', 'Rejected', 'Dropped')) AS settled,
       (SELECT count(*) FROM credentials c
        WHERE c.team_id = @team_id AND c.revoked_at IS NULL AND c.account_ids <@ ARRAY[@account_id::uuid]) AS keys
FROM proposals p WHERE p.account_id = @account_id::uuid;

-- name: LockSamples :exec
SELECT FROM accounts WHERE team_id = $1 AND sample <> '' ORDER BY id FOR UPDATE;

-- name: RemoveAccount :one
SELECT remove_account(@team_id, @account_id)::boolean;

-- name: CountHoldings :one
SELECT (SELECT count(*) FROM members m WHERE m.team_id = @team_id AND m.removed_at IS NULL AND m.username IS NOT NULL) AS members,
       (SELECT count(*) FROM accounts a WHERE a.team_id = @team_id) AS accounts,
       count(*) AS proposals, count(*) FILTER (WHERE p.state IN ('Approved', 'Publishing')) AS approved
FROM proposals p WHERE p.team_id = @team_id;

-- name: RemoveTeam :one
SELECT remove_team(@team_id)::boolean;
