-- Each account, state and kind of warning is one range of an index, of which only the start is read.
-- name: ListQueued :many
SELECT q.id, q.position
FROM unnest(@account_ids::uuid[]) wanted_account, unnest(@states::text[]) wanted_state, unnest(@warned::boolean[]) wanted_warned
CROSS JOIN LATERAL (
    SELECT p.id, coalesce(p.due_at, p.created_at)::timestamptz AS position FROM proposals p
    WHERE p.listed_under = wanted_account AND p.state = wanted_state AND (p.external_content_read OR p.warnings <> '[]') = wanted_warned
      AND p.state IN ('Pending', 'Approved', 'Publishing', 'Failed', 'Unconfirmed')
      AND (coalesce(p.due_at, p.created_at), p.id) > (@after_time::timestamptz, @after_id::uuid)
    ORDER BY coalesce(p.due_at, p.created_at), p.id LIMIT @row_limit) q
ORDER BY q.position, q.id LIMIT @row_limit;

-- The subquery keeps this to one look-up for each id, however many other proposals match.
-- name: MatchWords :many
SELECT id::uuid FROM unnest(@ids::uuid[]) id
WHERE (SELECT w.words FROM queued_words w WHERE w.proposal_id = id) @@ sqlc.arg(query)::tsquery;

-- name: CountQueuedMatches :one
SELECT count(*) FROM (
    SELECT FROM queued_words w WHERE filed_under(w.team_id::text, w.words) @@ filed_under(sqlc.arg(team_id)::uuid::text, sqlc.arg(query)::tsquery)
    LIMIT @most) counted;

-- name: SearchQueued :many
SELECT p.id, coalesce(p.due_at, p.created_at)::timestamptz AS position
FROM queued_words w CROSS JOIN LATERAL (SELECT * FROM proposals found WHERE found.id = w.proposal_id OFFSET 0) p
WHERE filed_under(w.team_id::text, w.words) @@ filed_under(sqlc.arg(team_id)::uuid::text, sqlc.arg(query)::tsquery)
  AND p.listed_under = ANY (@account_ids::uuid[]) AND p.state = ANY (@states::text[])
  AND (p.external_content_read OR p.warnings <> '[]') = ANY (@warned::boolean[])
  AND (coalesce(p.due_at, p.created_at), p.id) > (@after_time::timestamptz, @after_id::uuid)
ORDER BY coalesce(p.due_at, p.created_at), p.id LIMIT @row_limit;

-- name: GetVersions :many
SELECT id, revision, state_changed_at FROM proposals WHERE team_id = @team_id AND id = ANY (@ids::uuid[]);

-- name: WritePost :one
SELECT applied::boolean, differs::boolean, id::uuid
FROM write_post(@author::uuid, @form_key::bytea, @fingerprint::bytea, @account_id::uuid, @parts::text[], @images::jsonb, sqlc.narg(card)::jsonb, sqlc.narg(suggested_at)::timestamptz);

-- name: CountProposals :many
SELECT wanted::text AS state,
       (SELECT count(*) FROM (SELECT 1 FROM proposals p WHERE p.team_id = @team_id AND p.state = wanted ORDER BY p.created_at, p.id LIMIT 1001) counted) AS count
FROM unnest(@states::text[]) wanted;

-- name: GetProposals :many
SELECT sqlc.embed(p), r.parts, r.images, r.card, r.reply_parent, r.visibility, r.appended_address, r.document,
       r.hash, r.mode AS revision_mode, r.identity AS revision_identity,
       first.parts AS proposed_parts, coalesce(c.name, '') AS key_name, coalesce(d.reason, '') AS rejection_reason,
       coalesce(d.note, '') AS decision_note, coalesce(posts.remote_url, '') AS remote_url,
       coalesce(author.username, '') AS author, coalesce(decider.username, '') AS decider,
       (SELECT count(*) FROM attempts t WHERE t.proposal_id = p.id AND t.outcome = 'sent') AS parts_sent,
       EXISTS (SELECT 1 FROM attempts t WHERE t.proposal_id = p.id AND t.outcome IS NULL) AS may_be_out
FROM proposals p
JOIN revisions r ON r.proposal_id = p.id AND r.number = p.revision
JOIN revisions first ON first.proposal_id = p.id AND first.number = 1
LEFT JOIN credentials c ON c.id = p.credential_id
LEFT JOIN decisions d ON d.id = p.decision_id
LEFT JOIN members author ON author.id = p.member_id
LEFT JOIN members decider ON decider.id = d.member_id
LEFT JOIN posts ON posts.proposal_id = p.id
WHERE p.team_id = @team_id AND p.id = ANY (@ids::uuid[]);

-- name: GetAccounts :many
SELECT * FROM accounts WHERE id = ANY (@ids::uuid[]);

-- name: GetCommentExcerpts :many
SELECT id, author, left(text, 100) AS text FROM comments WHERE team_id = @team_id AND id = ANY (@ids::uuid[]);

-- name: GetFindings :many
SELECT id, title, url, score, created_at FROM findings WHERE team_id = @team_id AND id = ANY (@ids::uuid[]);
