-- name: ReturnLateProposals :exec
WITH late AS (
    UPDATE proposals p
    SET state = 'Pending', state_reason = @reason, state_changed_at = clock_timestamp(), decision_id = NULL, due_at = NULL
    FROM teams t
    WHERE p.state = 'Approved' AND p.held_until IS NULL AND p.due_at < now() AND t.id = p.team_id AND p.due_at < now() - t.late_seconds * interval '1 second'
    RETURNING p.id, p.team_id
)
INSERT INTO audit_log (team_id, via, action, outcome, subject_id) SELECT team_id, 'pendra', 'return_late', 'ok', id FROM late;

-- Takes the longest-due proposal of accounts that are sending nothing. Two publishers can pick the same
-- account; proposals_one_at_a_time then stops the second, and the advisory lock keeps them from a deadlock.
-- name: ClaimDue :many
UPDATE proposals
SET state = 'Publishing', state_changed_at = clock_timestamp(), claim = @claim::uuid, tries = tries + 1,
    claimed_until = now() + sqlc.arg(lease_seconds)::float8 * interval '1 second'
WHERE (SELECT pg_advisory_xact_lock(hashtextextended('claims', 0))::text) = '' AND id = ANY (ARRAY(
    SELECT DISTINCT ON (due.account_id) due.id FROM (
        SELECT p.id, p.account_id, p.due_at FROM proposals p
        JOIN accounts a ON a.id = p.account_id
        JOIN teams t ON t.id = p.team_id
        WHERE p.state = 'Approved' AND p.held_until IS NULL AND p.due_at <= now() AND p.due_at >= now() - t.late_seconds * interval '1 second'
          AND a.status = 'Active'
          AND NOT EXISTS (SELECT 1 FROM proposals busy WHERE busy.account_id = p.account_id AND busy.state = 'Publishing')
        ORDER BY p.due_at LIMIT @most FOR NO KEY UPDATE OF p SKIP LOCKED
    ) due ORDER BY due.account_id, due.due_at, due.id))
RETURNING id;

-- Takes proposals whose wait between tries is over, or whose publisher stopped.
-- name: ClaimLapsed :many
UPDATE proposals
SET claim = @claim::uuid, tries = tries + 1, claimed_until = now() + sqlc.arg(lease_seconds)::float8 * interval '1 second'
WHERE id = ANY (ARRAY(
    SELECT p.id FROM proposals p WHERE p.state = 'Publishing' AND p.claimed_until <= now()
    ORDER BY p.claimed_until LIMIT @most FOR NO KEY UPDATE SKIP LOCKED))
RETURNING id;

-- Seconds until the next proposal can be claimed, or the given longest wait.
-- name: SecondsUntilWork :one
SELECT least(
    @longest::float8,
    extract(epoch FROM (
        SELECT p.due_at FROM proposals p WHERE p.state = 'Approved' AND p.due_at > @checked_at::timestamptz ORDER BY p.due_at LIMIT 1
    ) - clock_timestamp()),
    extract(epoch FROM (SELECT min(p.claimed_until) FROM proposals p WHERE p.state = 'Publishing') - clock_timestamp())
)::float8;

-- name: Now :one
SELECT now()::timestamptz;

-- The hash is computed again from the revision's content, not read from its column.
-- name: GetClaimed :one
SELECT p.id, p.team_id, p.tries, d.id AS decision_id, r.parts, r.images, r.card, r.reply_parent, r.visibility,
       r.appended_address, r.document, r.language, r.identity, r.mode, sqlc.embed(a),
       (d.verdict = 'approve' AND d.proposal_id = p.id AND d.revision_hash = revision_hash(r)
        AND r.account_id = a.id AND r.identity = a.identity AND r.mode = a.mode)::boolean AS as_approved,
       now()::timestamptz AS claimed_at, (p.due_at + t.late_seconds * interval '1 second')::timestamptz AS late_at
FROM proposals p
JOIN teams t ON t.id = p.team_id
JOIN accounts a ON a.id = p.account_id
JOIN revisions r ON r.proposal_id = p.id AND r.number = p.revision
JOIN decisions d ON d.id = p.decision_id
WHERE p.id = @id AND p.claim = @claim::uuid;

-- name: ExtendClaim :execrows
UPDATE proposals SET claimed_until = now() + sqlc.arg(lease_seconds)::float8 * interval '1 second'
WHERE id = @id AND claim = @claim::uuid AND state = 'Publishing';

-- With no claim, a late ExtendClaim cannot cut the wait short.
-- name: WaitToRetry :execrows
UPDATE proposals
SET claim = NULL, claimed_until = now() + sqlc.arg(wait_seconds)::float8 * interval '1 second', state_reason = @reason, tries = @tries
WHERE id = @id AND claim = @claim::uuid AND state = 'Publishing';

-- name: ReleaseClaim :execrows
UPDATE proposals
SET state = @state, state_reason = @reason, state_changed_at = clock_timestamp(), claim = NULL, claimed_until = NULL, tries = 0,
    decision_id = CASE WHEN @state = 'Pending' THEN NULL ELSE decision_id END,
    due_at = CASE WHEN @state = 'Approved' THEN due_at END
WHERE id = @id AND claim = @claim::uuid AND state = 'Publishing';

-- name: ListAttempts :many
SELECT * FROM attempts WHERE proposal_id = $1 ORDER BY started_at, id;

-- Writes nothing unless the claim is still held and the account is Active.
-- name: BeginAttempt :one
WITH held AS (
    UPDATE proposals p SET claimed_until = now() + sqlc.arg(lease_seconds)::float8 * interval '1 second', state_reason = ''
    WHERE p.id = @proposal_id AND p.claim = @claim::uuid AND p.state = 'Publishing'
      AND EXISTS (SELECT 1 FROM accounts a WHERE a.id = p.account_id AND a.status = 'Active')
    RETURNING p.id, p.team_id, p.decision_id
)
INSERT INTO attempts (team_id, proposal_id, decision_id, part, identity, intent_key, intent_record)
SELECT held.team_id, held.id, held.decision_id, @part, @identity, @intent_key, @intent_record FROM held
RETURNING *;

-- name: EndAttempt :one
UPDATE attempts
SET outcome = @outcome::text, message = @message, remote_id = @remote_id, remote_url = @remote_url, remote_version = @remote_version
WHERE id = @id AND outcome IS NULL
RETURNING *;

-- What else is out, or may be, on the same remote account.
-- name: ListOtherAttempts :many
SELECT t.remote_id, coalesce(r.parts[t.part + 1] = @text::text, false)::boolean AS same_text
FROM attempts t JOIN proposals p ON p.id = t.proposal_id JOIN revisions r ON r.proposal_id = p.id AND r.number = p.revision
WHERE t.identity = @identity AND (t.outcome IS NULL OR t.outcome = 'sent') AND t.started_at > @since AND t.id <> @id;

-- A slow publisher can learn the outcome after another has put the post to a person.
-- name: ResumeIfKnown :exec
UPDATE proposals p SET state = 'Approved', state_reason = '', state_changed_at = clock_timestamp(), due_at = clock_timestamp()
WHERE p.id = $1 AND p.state = 'Unconfirmed' AND p.decision_id IS NOT NULL
  AND NOT EXISTS (SELECT 1 FROM attempts t WHERE t.proposal_id = p.id AND t.outcome IS NULL);

-- Posts that nothing but a missing or stalled publisher holds up, of one team or of all.
-- name: CountOverdue :one
SELECT count(*) FROM (
    SELECT p.team_id FROM proposals p JOIN accounts a ON a.id = p.account_id
    WHERE p.state = 'Approved' AND p.held_until IS NULL AND p.due_at < now() - interval '2 minutes' AND a.status = 'Active'
      AND NOT EXISTS (SELECT 1 FROM proposals busy WHERE busy.account_id = p.account_id AND busy.state = 'Publishing'
                      AND busy.claimed_until >= now() - interval '2 minutes')
    UNION ALL
    SELECT p.team_id FROM proposals p WHERE p.state = 'Publishing' AND p.claimed_until < now() - interval '2 minutes'
) overdue WHERE (sqlc.narg(team_id)::uuid IS NULL OR overdue.team_id = sqlc.narg(team_id)::uuid) AND NOT EXISTS (SELECT FROM moved);

-- A post is dated by its first part, though a person may confirm that days later.
-- name: CreatePost :exec
INSERT INTO posts (proposal_id, team_id, account_id, simulated, is_reply, text, proposed_text, finding_id, remote_id, remote_url, published_at, words)
SELECT p.id, p.team_id, p.account_id, p.state = 'Simulated', p.kind = 'reply', array_to_string(r.parts, E'\n\n'),
       CASE WHEN p.agent_role IS NOT NULL AND first.parts <> r.parts THEN array_to_string(first.parts, E'\n\n') END,
       p.finding_id, coalesce(t.remote_id, ''), coalesce(t.remote_url, ''), coalesce(t.started_at, clock_timestamp()), array_to_tsvector(@words::text[])
FROM proposals p
JOIN revisions r ON r.proposal_id = p.id AND r.number = p.revision
JOIN revisions first ON first.proposal_id = p.id AND first.number = 1
LEFT JOIN attempts t ON t.proposal_id = p.id AND t.part = 0 AND t.outcome = 'sent'
WHERE p.id = @proposal_id AND p.kind IN ('post', 'reply', 'article');
