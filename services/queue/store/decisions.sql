-- The interest profile is locked before any proposal to change it, as it is for an edit.
-- name: LockProposal :exec
SELECT 1 FROM proposals p WHERE p.team_id = $1 AND p.id = $2
  AND (p.kind <> 'interest_profile' OR (SELECT true FROM interest_profiles i WHERE i.team_id = p.team_id FOR NO KEY UPDATE))
FOR NO KEY UPDATE OF p;

-- name: IsOwner :one
SELECT EXISTS (SELECT FROM members WHERE id = $1 AND role = 'owner' AND removed_at IS NULL);

-- name: EditProposal :one
WITH edited AS (UPDATE proposals p SET revision = p.revision + 1 WHERE p.id = @proposal_id RETURNING p.id, p.revision)
INSERT INTO revisions (proposal_id, number, team_id, parts, language, images, card, reply_parent, visibility,
                       appended_address, document, account_id, identity, mode, edited_by)
SELECT r.proposal_id, edited.revision, r.team_id, @parts::text[], r.language, @images, sqlc.narg(card), r.reply_parent, r.visibility,
       @address, sqlc.narg(document), r.account_id, r.identity, r.mode, sqlc.narg(member_id)
FROM edited JOIN revisions r ON r.proposal_id = edited.id AND r.number = edited.revision - 1
RETURNING hash;

-- name: CreateDecision :one
INSERT INTO decisions (team_id, proposal_id, revision_hash, member_id, via, verdict, reason, note)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8) RETURNING id;

-- name: Approve :exec
UPDATE proposals p
SET state = 'Approved', state_reason = '', state_changed_at = clock_timestamp(), decision_id = @decision_id::uuid, tries = 0, in_doubt_since = NULL,
    due_at = due.at, held_until = CASE WHEN p.kind = 'post' AND p.article_id IS NOT NULL THEN due.at END
FROM teams t, LATERAL (SELECT greatest(sqlc.narg(at)::timestamptz, clock_timestamp() + t.undo_seconds * interval '1 second') AS at) due
WHERE p.id = @id AND t.id = p.team_id;

-- name: LockSlots :exec
SELECT pg_advisory_xact_lock(hashtextextended('slots ' || @account_id::uuid, 0));

-- name: GetSlotClock :one
SELECT time_zone, (clock_timestamp() + undo_seconds * interval '1 second')::timestamptz AS earliest FROM teams WHERE id = $1;

-- name: FirstFreeTime :one
SELECT c.at::timestamptz FROM unnest(@candidates::timestamptz[]) AS c (at)
WHERE NOT EXISTS (SELECT 1 FROM proposals p WHERE p.account_id = @account_id::uuid AND p.state = 'Approved' AND p.due_at = c.at)
ORDER BY c.at LIMIT 1;

-- name: Settle :exec
UPDATE proposals
SET state = $2, decision_id = $3, state_reason = $4, state_changed_at = clock_timestamp(), due_at = NULL,
    claim = NULL, claimed_until = NULL
WHERE id = $1;

-- name: CloseUnknownAttempt :exec
UPDATE attempts SET outcome = @outcome::text, message = @message WHERE proposal_id = @proposal_id AND outcome IS NULL;
