-- A try is counted before the password is checked, so that guesses sent together are throttled
-- too. A browser that the member has signed in with has ten of its own.
-- name: CountKnownBrowserTry :one
UPDATE known_browsers b SET failed_sign_ins = b.failed_sign_ins + 1
FROM members m
WHERE b.token_hash = @token_hash AND b.failed_sign_ins < 10 AND m.id = b.member_id AND m.username = @username::text AND m.removed_at IS NULL
RETURNING m.id, m.team_id, m.password_hash;

-- All other browsers share one count. From the fifth failure in a row the wait doubles, up to a minute.
-- name: CountSignInTry :one
UPDATE members
SET failed_sign_ins = failed_sign_ins + 1,
    next_sign_in_at = CASE WHEN failed_sign_ins < 4 THEN '-infinity'
                           ELSE now() + least(power(2, least(failed_sign_ins - 3, 6)), 60) * interval '1 second' END
WHERE username = @username::text AND removed_at IS NULL AND next_sign_in_at <= now()
RETURNING id, team_id, password_hash;

-- It finds no row if the password changed, or the member was removed, while the old one was being checked.
-- name: ClearSignInTries :execrows
UPDATE members SET failed_sign_ins = 0, next_sign_in_at = '-infinity' WHERE id = $1 AND password_hash = $2;

-- The new token takes the place of the browser's last, and a member keeps twenty.
-- name: RememberBrowser :exec
WITH forgotten AS (
    DELETE FROM known_browsers b
    WHERE b.token_hash = @last_hash OR b.token_hash IN (
        SELECT old.token_hash FROM known_browsers old WHERE old.member_id = @member_id ORDER BY old.created_at DESC OFFSET 19)
)
INSERT INTO known_browsers (token_hash, team_id, member_id) VALUES (@token_hash, @team_id, @member_id);

-- name: CreateSignIn :exec
INSERT INTO sign_ins (token_hash, team_id, member_id, expires_at, browser, host, proof_hash) VALUES ($1, $2, $3, $4, $5, $6, $7);

-- name: GetSignIn :one
SELECT s.id AS sign_in_id, s.proof_hash, m.id, m.team_id, m.role, m.username, m.language, m.theme,
       t.name AS team_name, t.time_zone, t.undo_seconds, t.late_seconds, moved.moved_at
FROM sign_ins s JOIN members m ON m.id = s.member_id JOIN teams t ON t.id = m.team_id LEFT JOIN moved ON true
WHERE s.token_hash = $1 AND s.expires_at > now() AND m.removed_at IS NULL;

-- name: ListSignIns :many
SELECT id, browser, created_at, expires_at FROM sign_ins
WHERE member_id = @member_id AND expires_at > now() ORDER BY id = @first DESC, created_at DESC LIMIT 100;

-- name: DeleteSignIn :exec
DELETE FROM sign_ins WHERE token_hash = $1;

-- name: DeleteSignInsAt :exec
DELETE FROM sign_ins WHERE member_id = $1 AND host = $2;

-- name: RevokeSignIn :one
DELETE FROM sign_ins WHERE member_id = $1 AND id = $2 RETURNING browser;

-- name: RevokeOtherSignIns :execrows
DELETE FROM sign_ins WHERE member_id = $1 AND id <> $2;

-- name: EndAccess :exec
WITH browsers AS (DELETE FROM known_browsers b WHERE b.member_id = $1),
     links AS (DELETE FROM member_links l WHERE l.member_id = $1)
DELETE FROM sign_ins s WHERE s.member_id = $1;
