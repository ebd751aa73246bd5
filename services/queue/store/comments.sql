-- name: GetComments :many
SELECT sqlc.embed(c), p.text AS post_text, p.published_at AS post_published_at
FROM comments c LEFT JOIN posts p ON p.proposal_id = c.post_id
WHERE c.team_id = @team_id AND c.id = ANY (@ids::uuid[]) ORDER BY c.written_at DESC, c.id DESC;

-- Each account and state is one range of an index, of which only the start is read.
-- name: ListCommentIDs :many
SELECT page.id FROM unnest(@account_ids::uuid[]) wanted_account, unnest(@states::text[]) wanted_state
CROSS JOIN LATERAL (
    SELECT c.id, c.written_at FROM comments c
    WHERE c.account_id = wanted_account AND c.state = wanted_state AND (c.written_at, c.id) < (@before_time::timestamptz, @before_id::uuid)
    ORDER BY c.written_at DESC, c.id DESC LIMIT @row_limit) page
ORDER BY page.written_at DESC, page.id DESC LIMIT @row_limit;

-- name: CountComments :many
SELECT wanted::text AS state, (
    SELECT count(*) FROM (
        SELECT FROM unnest(@account_ids::uuid[]) account, LATERAL (
            SELECT FROM comments c WHERE c.account_id = account AND c.state = wanted ORDER BY c.written_at, c.id LIMIT 1001) run
        LIMIT 1001) counted) AS count
FROM unnest(@states::text[]) wanted;

-- name: CountFlagged :one
SELECT count(*) FROM (SELECT 1 FROM comments WHERE team_id = $1 AND state = 'Flagged' LIMIT 1000) counted;

-- name: ListNewlyFlagged :many
SELECT c.id, c.account_id, a.name AS account, c.author, left(c.text, 1001) AS text, c.text_cut, c.flag_reason, c.state_changed_at
FROM comments c JOIN accounts a ON a.id = c.account_id
WHERE c.team_id = $1 AND c.state = 'Flagged' AND c.state_changed_at > now() - interval '7 days'
ORDER BY c.state_changed_at LIMIT 200;

-- name: MoveComment :execrows
UPDATE comments SET state = @state, state_changed_at = clock_timestamp() WHERE team_id = @team_id AND id = @id AND state = @seen_state;

-- name: WriteReply :one
SELECT coalesce(write_reply(@author::uuid, @comment_id::uuid, @text::text), '00000000-0000-0000-0000-000000000000')::uuid;

-- name: ForgetComments :exec
UPDATE comments
SET forgotten = true, author = '', text = '', above = '[]', state = CASE WHEN state IN ('New', 'Rejected') THEN 'Expired' ELSE state END
WHERE forget_at < now() AND NOT forgotten;
