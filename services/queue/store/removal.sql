-- What may be without number is counted to just past 1,000.
-- name: CountBelongings :one
SELECT (SELECT count(*) FROM (
            SELECT FROM unnest('{Pending,Failed}'::text[]) wanted, LATERAL (
                SELECT FROM proposals p WHERE p.account_id = @account_id::uuid AND p.state = wanted ORDER BY p.created_at LIMIT 1001) run
            LIMIT 1001) counted) AS undecided,
       (SELECT count(*) FROM unnest('{Approved,Publishing}'::text[]) wanted, LATERAL (
            SELECT FROM proposals p WHERE p.account_id = @account_id::uuid AND p.state = wanted OFFSET 0) run) AS approved,
       (SELECT count(*) FROM proposals p WHERE p.account_id = @account_id::uuid AND p.state = 'Unconfirmed') AS unconfirmed,
       (SELECT count(*) FROM (
            SELECT FROM unnest('{Published,Simulated,Rejected,Dropped}'::text[]) wanted, LATERAL (
                SELECT FROM proposals p WHERE p.account_id = @account_id::uuid AND p.state = wanted ORDER BY p.created_at LIMIT 1001) run
            LIMIT 1001) counted) AS settled,
       (SELECT count(*) FROM credentials c
        WHERE c.team_id = @team_id AND c.revoked_at IS NULL AND c.account_ids <@ ARRAY[@account_id::uuid]) AS keys;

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
