-- name: PutAccountSecret :exec
INSERT INTO account_secrets (account_id, team_id, identity, host, sealed, sealed_form, renew_at, expires_at)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
ON CONFLICT (account_id) DO UPDATE
SET identity = excluded.identity, host = excluded.host, sealed = excluded.sealed, sealed_form = excluded.sealed_form,
    renew_at = excluded.renew_at, expires_at = excluded.expires_at, renewing_until = NULL, renewal_error = '';

-- name: GetAccountSecret :one
SELECT * FROM account_secrets WHERE account_id = $1;

-- name: BeginRenewal :execrows
UPDATE account_secrets SET renewing_until = now() + sqlc.arg(lease_seconds)::float8 * interval '1 second'
WHERE account_id = @account_id AND sealed = @stale AND (renewing_until IS NULL OR renewing_until < now()) AND NOT EXISTS (SELECT FROM moved);

-- Writes nothing if a person has reconnected meanwhile.
-- name: FinishRenewal :exec
UPDATE account_secrets SET sealed = @sealed, renew_at = @renew_at, expires_at = @expires_at, renewing_until = NULL, renewal_error = ''
WHERE account_id = @account_id AND sealed = @stale;

-- name: AbandonRenewal :exec
UPDATE account_secrets SET renewing_until = NULL WHERE account_id = @account_id AND sealed = @stale;

-- Moving the time on is what keeps other replicas away, and what brings a failed renewal back.
-- name: TakeDueRenewals :many
UPDATE account_secrets s SET renew_at = now() + interval '1 hour'
FROM accounts a
WHERE a.id = s.account_id AND a.connection = 'Active' AND s.renew_at <= now() AND NOT EXISTS (SELECT FROM moved)
RETURNING sqlc.embed(a), s.sealed;

-- name: RecordRenewalError :exec
UPDATE account_secrets SET renewal_error = @message WHERE account_id = @account_id AND sealed = @stale;

-- name: ListExpiredAccounts :many
SELECT a.* FROM accounts a JOIN account_secrets s ON s.account_id = a.id WHERE a.connection = 'Active' AND s.expires_at < now();

-- name: CreateConsent :exec
INSERT INTO consents (state_hash, team_id, member_id, account_id, sealed, expires_at) VALUES ($1, $2, $3, $4, $5, now() + interval '1 hour');

-- name: TakeConsent :one
DELETE FROM consents WHERE state_hash = $1 AND member_id = $2 AND expires_at > now() RETURNING account_id, sealed;
