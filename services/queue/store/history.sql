-- Merges one short run of the index for each account and state, so that a rare one is found as fast as a common one.
-- name: ListHistoryIDs :many
SELECT p.id
FROM unnest(@account_ids::uuid[]) account, unnest(@states::text[]) wanted
CROSS JOIN LATERAL (
    SELECT h.id, h.state_changed_at FROM proposals h
    WHERE h.listed_under = account AND h.state = wanted AND h.state NOT IN ('Pending', 'Approved', 'Publishing')
      AND h.state_changed_at >= @since AND (h.state_changed_at, h.id) < (@before_time::timestamptz, @before_id::uuid)
    ORDER BY h.state_changed_at DESC, h.id DESC LIMIT @row_limit) p
ORDER BY p.state_changed_at DESC, p.id DESC LIMIT @row_limit;

-- A common word fills the page from the team's latest rows. Only if it does not is the index of words asked,
-- which gives every match at once. The planner cannot choose, since it knows nothing of a rare prefix.
-- name: SearchHistoryIDs :many
WITH recent AS (
    SELECT latest.proposal_id, latest.settled_at FROM (
        SELECT s.proposal_id, s.settled_at, s.listed_under, s.state, s.words FROM settled_words s
        WHERE s.team_id = @team_id AND s.settled_at >= @since AND (s.settled_at, s.proposal_id) < (@before_time::timestamptz, @before_id::uuid)
        ORDER BY s.settled_at DESC, s.proposal_id DESC LIMIT 2000) latest
    WHERE latest.listed_under = ANY (@account_ids::uuid[]) AND latest.state = ANY (@states::text[]) AND latest.words @@ sqlc.arg(query)::tsquery
    ORDER BY latest.settled_at DESC, latest.proposal_id DESC LIMIT @row_limit::integer
), matching AS (
    SELECT found.proposal_id, found.settled_at FROM unnest(@account_ids::uuid[]) account, unnest(@states::text[]) wanted, LATERAL (
        SELECT m.proposal_id, m.settled_at, m.listed_under, m.state FROM settled_words m
        WHERE filed_under(m.listed_under::text || m.state, m.words) @@ filed_under(account::text || wanted, sqlc.arg(query)::tsquery) OFFSET 0) found
    WHERE wanted NOT IN ('Failed', 'Unconfirmed') AND found.listed_under = account AND found.state = wanted
      AND found.settled_at >= @since AND (found.settled_at, found.proposal_id) < (@before_time::timestamptz, @before_id::uuid)
    ORDER BY found.settled_at DESC, found.proposal_id DESC LIMIT @row_limit::integer
), queued AS (
    -- What is Failed or Unconfirmed is still in the queue, and so are its words. The same choice is made there.
    SELECT w.proposal_id FROM queued_words w
    WHERE filed_under(w.team_id::text, w.words) @@ filed_under(sqlc.arg(team_id)::uuid::text, sqlc.arg(query)::tsquery) LIMIT 300
), troubled_rare AS (
    SELECT p.id, p.state_changed_at FROM queued, LATERAL (SELECT * FROM proposals t WHERE t.id = queued.proposal_id OFFSET 0) p
    WHERE p.state IN ('Failed', 'Unconfirmed') AND p.listed_under = ANY (@account_ids::uuid[]) AND p.state = ANY (@states::text[])
      AND p.state_changed_at >= @since AND (p.state_changed_at, p.id) < (@before_time::timestamptz, @before_id::uuid)
), troubled_common AS (
    SELECT run.id, run.state_changed_at FROM unnest(@account_ids::uuid[]) account, unnest(@states::text[]) wanted, LATERAL (
        SELECT t.id, t.state_changed_at FROM proposals t
        WHERE t.listed_under = account AND t.state = wanted AND t.state NOT IN ('Pending', 'Approved', 'Publishing')
          AND t.state_changed_at >= greatest(@since, (SELECT min(r.settled_at) FROM recent r HAVING count(*) = @row_limit::integer))
          AND (t.state_changed_at, t.id) < (@before_time::timestamptz, @before_id::uuid)
          AND (SELECT w.words FROM queued_words w WHERE w.proposal_id = t.id) @@ sqlc.arg(query)::tsquery
        ORDER BY t.state_changed_at DESC, t.id DESC LIMIT @row_limit::integer) run
    WHERE wanted IN ('Failed', 'Unconfirmed')
), choice AS (
    SELECT (SELECT count(*) FROM recent) = @row_limit::integer OR (SELECT count(*) FROM queued) = 300 AS common
)
SELECT page.id FROM (
    SELECT r.proposal_id AS id, r.settled_at AS at FROM recent r WHERE (SELECT count(*) FROM recent) = @row_limit::integer
    UNION ALL
    SELECT * FROM matching WHERE (SELECT count(*) FROM recent) < @row_limit::integer
    UNION ALL
    SELECT * FROM troubled_common WHERE (SELECT common FROM choice)
    UNION ALL
    SELECT * FROM troubled_rare WHERE NOT (SELECT common FROM choice)
) page ORDER BY page.at DESC, page.id DESC LIMIT @row_limit::integer;

-- name: GetRecords :many
SELECT p.id, p.kind, p.state, p.state_reason, p.state_changed_at, p.created_at, p.note, p.external_content_read,
       coalesce(p.agent_role, '')::text AS agent_role, coalesce(c.name, '') AS key_name, coalesce(proposer.username, '') AS proposer,
       p.account_id, coalesce(a.name, '') AS account_name, coalesce(a.platform, '') AS platform,
       r.parts, r.images, r.card, r.document, r.language, r.mode, first.parts AS proposed_parts,
       d.decided_at, coalesce(d.verdict, '') AS verdict, coalesce(d.via, '') AS via, coalesce(decider.username, '') AS decider,
       coalesce(d.reason, '') AS rejection, coalesce(d.note, '') AS decision_note,
       coalesce(o.remote_id, '') AS remote_id, coalesce(o.remote_url, '') AS remote_url
FROM proposals p
LEFT JOIN accounts a ON a.id = p.account_id
JOIN revisions r ON r.proposal_id = p.id AND r.number = p.revision
JOIN revisions first ON first.proposal_id = p.id AND first.number = 1
LEFT JOIN credentials c ON c.id = p.credential_id
LEFT JOIN members proposer ON proposer.id = p.member_id
LEFT JOIN decisions d ON d.id = p.decision_id
LEFT JOIN members decider ON decider.id = d.member_id
LEFT JOIN posts o ON o.proposal_id = p.id
WHERE p.team_id = @team_id AND p.id = ANY (@ids::uuid[])
ORDER BY p.state_changed_at DESC, p.id DESC;

-- Stopping a thread also makes a revision, of the parts that are out. That is no edit.
-- name: ListTrailEdits :many
SELECT r.created_at, coalesce(m.username, '') AS username
FROM revisions r
JOIN revisions earlier ON earlier.proposal_id = r.proposal_id AND earlier.number = r.number - 1
LEFT JOIN members m ON m.id = r.edited_by
WHERE r.proposal_id = $1 AND r.edited_by IS NOT NULL
  AND NOT (cardinality(r.parts) < cardinality(earlier.parts) AND EXISTS (
      SELECT 1 FROM decisions d WHERE d.proposal_id = r.proposal_id AND d.revision_hash = r.hash AND d.verdict IN ('stop', 'confirm')))
ORDER BY r.number DESC LIMIT $2;

-- name: ListTrailDecisions :many
SELECT d.decided_at, d.verdict, d.via, coalesce(d.reason, '') AS rejection, d.note, coalesce(m.username, '') AS username
FROM decisions d LEFT JOIN members m ON m.id = d.member_id
WHERE d.proposal_id = $1 ORDER BY d.decided_at DESC LIMIT $2;

-- name: ListTrailAttempts :many
SELECT started_at, part, coalesce(outcome, 'unknown')::text AS outcome, message, remote_url FROM attempts
WHERE proposal_id = $1 ORDER BY started_at DESC LIMIT $2;

-- The states in which the publisher left a proposal. Only the audit log keeps the earlier ones.
-- name: ListTrailOutcomes :many
SELECT at, (CASE action WHEN 'return_late' THEN 'late' ELSE detail END)::text AS outcome FROM audit_log
WHERE subject_id = @proposal_id::uuid AND via = 'pendra' AND action IN ('publish', 'return_late') ORDER BY at DESC LIMIT @row_limit;
