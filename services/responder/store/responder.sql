-- Each account and state is one range of an index, of which only the start is read. Each row carries the total.
-- name: ListComments :many
SELECT c.id, c.account_id, c.state, c.author, left(c.text, 1000) AS text, c.text_cut, c.written_at, c.post_id, (
    SELECT count(*) FROM (
        SELECT FROM unnest(@account_ids::uuid[]) wanted_account, unnest(@states::text[]) wanted_state, LATERAL (
            SELECT FROM comments n WHERE n.account_id = wanted_account AND n.state = wanted_state ORDER BY n.written_at, n.id LIMIT 1001) run
        LIMIT 1001) counted) AS total
FROM (
    SELECT run.id, run.written_at FROM unnest(@account_ids::uuid[]) wanted_account, unnest(@states::text[]) wanted_state, LATERAL (
        SELECT r.id, r.written_at FROM comments r
        WHERE r.account_id = wanted_account AND r.state = wanted_state AND (r.written_at, r.id) < (@before_time::timestamptz, @before_id::uuid)
        ORDER BY r.written_at DESC, r.id DESC LIMIT @row_limit) run
    ORDER BY run.written_at DESC, run.id DESC LIMIT @row_limit) page
CROSS JOIN LATERAL (SELECT * FROM comments w WHERE w.id = page.id OFFSET 0) c
ORDER BY page.written_at DESC, page.id DESC;

-- name: GetComment :one
SELECT sqlc.embed(c), p.text AS post_text, p.published_at AS post_published_at
FROM comments c LEFT JOIN posts p ON p.proposal_id = c.post_id WHERE c.team_id = $1 AND c.id = $2;

-- name: OpenReply :one
SELECT applied::boolean, id::uuid, state::text
FROM open_reply(@ticket_id, sqlc.narg(client_key), @fingerprint, @max_pending, @comment_id, @text, @note);

-- name: FlagComment :one
SELECT applied::boolean, state::text FROM flag_comment(@ticket_id, sqlc.narg(client_key), @fingerprint, @comment_id, @reason);
