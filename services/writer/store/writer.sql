-- name: OpenProposal :one
SELECT applied::boolean, id::uuid, state::text
FROM open_proposal(@ticket_id, sqlc.narg(client_key), @fingerprint, @max_pending, @account_id, @parts::text[],
                   sqlc.narg(finding_id), @note, sqlc.narg(suggested_at));
