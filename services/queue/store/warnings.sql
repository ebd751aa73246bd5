-- name: ListUnchecked :many
SELECT id, team_id FROM proposals WHERE checked_revision < revision AND state = 'Pending' ORDER BY created_at LIMIT $1;

-- name: GetOrigins :many
SELECT url, title, summary FROM findings WHERE team_id = @team_id AND id = ANY (@ids::uuid[]);

-- name: ListSourceURLs :many
SELECT url FROM sources WHERE team_id = $1;

-- The team's posts that share some words with a draft, and the drafts ahead of it for the same account.
-- name: ListLikelyCopies :many
(SELECT o.proposal_id, a.name AS account, o.text
 FROM posts o JOIN accounts a ON a.id = o.account_id
 WHERE o.team_id = @team_id AND o.words @@ (@query::text)::tsquery AND (NOT o.simulated OR o.account_id = @account_id::uuid)
 ORDER BY o.published_at DESC LIMIT 50)
UNION ALL
(SELECT p.id, a.name, array_to_string(r.parts, E'\n\n')
 FROM unnest(ARRAY['Pending', 'Approved', 'Publishing']) wanted
 CROSS JOIN LATERAL (
     SELECT w.id, w.revision, w.account_id FROM proposals w
     WHERE w.account_id = @account_id::uuid AND w.state = wanted AND w.created_at < @created_at
     ORDER BY w.created_at DESC LIMIT 50) p
 JOIN accounts a ON a.id = p.account_id
 JOIN revisions r ON r.proposal_id = p.id AND r.number = p.revision);

-- name: StoreWarnings :exec
UPDATE proposals SET warnings = $3, checked_revision = revision
WHERE id = $1 AND revision = $2 AND checked_revision < revision AND state IN ('Pending', 'Failed');
