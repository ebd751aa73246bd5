-- name: LockTeams :exec
SELECT pg_advisory_xact_lock(hashtextextended('teams', 0));

-- name: CreateTeam :one
WITH team AS (INSERT INTO teams (name) VALUES ($1) RETURNING id),
     profile AS (INSERT INTO interest_profiles (team_id) SELECT id FROM team)
INSERT INTO members (team_id, role) SELECT id, 'owner' FROM team
RETURNING team_id, id AS member_id;

-- name: ListTeams :many
SELECT t.id, t.name, owner.id AS owner_id, coalesce(owner.username, '') AS owner_name, (owner.password_hash IS NOT NULL)::boolean AS owner_has_password
FROM teams t
JOIN LATERAL (
    SELECT m.id, m.username, m.password_hash FROM members m WHERE m.team_id = t.id AND m.role = 'owner' AND m.removed_at IS NULL
    ORDER BY m.username IS NULL, m.created_at LIMIT 1
) owner ON true
ORDER BY t.created_at;

-- name: SetTimeZone :exec
UPDATE teams SET time_zone = $2 WHERE id = $1;

-- name: LockTeamSettings :one
SELECT time_zone, undo_seconds, late_seconds, audit_days FROM teams WHERE id = $1 FOR NO KEY UPDATE;

-- name: SetDelays :exec
UPDATE teams SET undo_seconds = $2, late_seconds = $3 WHERE id = $1;

-- name: ListSeats :many
SELECT m.id, m.role, coalesce(m.username, m.invited_as) AS name, (m.username IS NOT NULL)::boolean AS joined,
       l.expires_at AS link_expires_at,
       (SELECT count(*) FROM credentials c
        WHERE c.team_id = m.team_id AND c.member_id = m.id AND c.revoked_at IS NULL AND (c.expires_at IS NULL OR c.expires_at > now())) AS keys
FROM members m
LEFT JOIN member_links l ON l.token_hash = (
    SELECT newest.token_hash FROM member_links newest WHERE newest.member_id = m.id AND newest.expires_at > now() ORDER BY newest.expires_at DESC LIMIT 1)
WHERE m.team_id = $1 AND m.removed_at IS NULL
ORDER BY m.created_at, m.id;

-- name: InviteMember :one
INSERT INTO members (team_id, role, invited_as) VALUES ($1, $2, $3) RETURNING id;

-- name: SetMemberRole :exec
UPDATE members SET role = $2 WHERE id = $1;

-- name: RemoveMember :exec
SELECT remove_member(@team_id, @id);

-- name: SetPreferences :exec
UPDATE members SET language = $2, theme = $3 WHERE id = $1;

-- name: CreateMemberLink :exec
INSERT INTO member_links (token_hash, team_id, member_id, expires_at, made_by) VALUES ($1, $2, $3, $4, $5);

-- name: GetMemberLink :one
SELECT l.team_id, l.member_id, t.name AS team_name, m.username, m.invited_as, m.role
FROM member_links l JOIN members m ON m.id = l.member_id JOIN teams t ON t.id = l.team_id
WHERE l.token_hash = $1 AND l.expires_at > now() AND m.removed_at IS NULL;

-- name: DeleteMemberLinks :exec
DELETE FROM member_links WHERE member_id = $1;

-- name: DeleteLinksMadeBy :exec
DELETE FROM member_links WHERE made_by = @member_id::uuid;

-- name: UsernameTaken :one
SELECT EXISTS (SELECT 1 FROM members WHERE username = @username::text AND removed_at IS NULL);

-- name: SetPassword :exec
UPDATE members
SET username = @username::text, password_hash = @password_hash::text, failed_sign_ins = 0, next_sign_in_at = '-infinity'
WHERE id = @id;
