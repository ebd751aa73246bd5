-- name: GetBot :one
SELECT * FROM bots WHERE team_id = $1;

-- The pairings go with it, since a person who started one bot has not started another.
-- name: DeleteOtherBot :exec
DELETE FROM bots WHERE team_id = $1 AND telegram_id <> $2;

-- name: PutBot :exec
INSERT INTO bots (team_id, telegram_id, username, sealed_token) VALUES ($1, $2, $3, $4)
ON CONFLICT (team_id) DO UPDATE SET username = excluded.username, sealed_token = excluded.sealed_token, trouble = '';

-- name: DeleteBot :one
DELETE FROM bots WHERE team_id = $1 RETURNING username;

-- Takes the bots that nobody runs, renews the leases of which a third is spent, and lists every bot that can be run.
-- name: HoldBots :many
WITH taken AS (
    UPDATE bots SET holder = @holder::uuid, held_until = now() + sqlc.arg(lease_seconds)::float8 * interval '1 second'
    WHERE bots.team_id IN (
        SELECT due.team_id FROM bots due
        WHERE due.trouble <> 'revoked' AND NOT EXISTS (SELECT FROM moved) AND (due.held_until < now()
           OR due.holder = @holder::uuid AND due.held_until < now() + sqlc.arg(lease_seconds)::float8 * interval '2 seconds' / 3)
        ORDER BY due.team_id FOR NO KEY UPDATE)
    RETURNING bots.team_id
)
SELECT b.team_id, b.sealed_token,
       (b.team_id IN (SELECT taken.team_id FROM taken) OR b.holder IS NOT DISTINCT FROM @holder::uuid AND b.held_until >= now())::boolean AS ours
FROM bots b WHERE b.trouble <> 'revoked' AND NOT EXISTS (SELECT FROM moved);

-- name: ReleaseBots :exec
UPDATE bots SET holder = NULL, held_until = DEFAULT WHERE holder = @holder::uuid;

-- name: RecordPoll :one
UPDATE bots b SET heard_at = now(), trouble = '' FROM bots before
WHERE b.team_id = @team_id AND b.sealed_token = @sealed_token AND before.team_id = b.team_id
RETURNING (before.heard_at IS NULL)::boolean AS is_first, coalesce(extract(epoch FROM now() - before.heard_at), 0)::float8 AS silent_seconds;

-- name: RecordBotTrouble :exec
UPDATE bots SET trouble = @trouble WHERE team_id = @team_id AND sealed_token = @sealed_token;

-- name: WasUpdateHandled :one
SELECT EXISTS (SELECT 1 FROM handled_updates WHERE team_id = $1 AND update_id = $2);

-- name: RecordUpdate :exec
INSERT INTO handled_updates (team_id, update_id) VALUES ($1, $2) ON CONFLICT DO NOTHING;

-- name: PutPairingLink :exec
INSERT INTO pairing_links (member_id, team_id, code_hash, expires_at) VALUES ($1, $2, $3, $4)
ON CONFLICT (member_id) DO UPDATE SET code_hash = excluded.code_hash, expires_at = excluded.expires_at;

-- name: TakePairingLink :one
DELETE FROM pairing_links l USING members m
WHERE l.team_id = $1 AND l.code_hash = $2 AND l.expires_at > now() AND m.id = l.member_id AND m.removed_at IS NULL
RETURNING l.member_id;

-- name: CreateChat :exec
INSERT INTO chats (team_id, member_id, user_id, user_name, user_language) VALUES ($1, $2, $3, $4, $5);

-- name: DeleteChat :one
WITH link AS (DELETE FROM pairing_links l WHERE l.team_id = @team_id AND l.member_id = @member_id)
DELETE FROM chats c WHERE c.team_id = @team_id AND c.member_id = @member_id RETURNING c.user_name;

-- name: ListChats :many
SELECT * FROM member_chats WHERE team_id = $1 ORDER BY member_name;

-- name: GetChat :one
SELECT * FROM member_chats WHERE id = $1;

-- name: FindChat :one
SELECT * FROM member_chats WHERE team_id = $1 AND user_id = $2;

-- name: DescribeChatUser :exec
UPDATE chats SET user_name = $2, user_language = $3 WHERE id = $1;

-- What came while the bot was blocked is a backlog.
-- name: SetChatBlocked :exec
UPDATE chats SET blocked = @blocked, follows_from = now() WHERE id = @id AND blocked <> @blocked;

-- A note that is not sent yet stays, since it may be an alarm that is raised only once.
-- name: PruneNotifications :exec
WITH notes AS (DELETE FROM chat_notes WHERE message_id IS NOT NULL AND chat_notes.created_at < now() - interval '7 days')
DELETE FROM told_alarms WHERE listener_id NOT IN (SELECT chats.id FROM chats UNION ALL SELECT webhooks.id FROM webhooks);

-- name: IsBotTaken :one
SELECT EXISTS (SELECT 1 FROM bots WHERE team_id <> $1 AND telegram_id = $2);
