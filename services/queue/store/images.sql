-- name: KeepImage :one
SELECT keep_image(@team_id, @data, @media_type, @width, @height, 1)::jsonb;

-- name: GetImage :one
SELECT media_type, data FROM images WHERE team_id = $1 AND hash = $2;

-- An image is public only while it is being sent to a platform that fetches it, and once it is on a feed's page.
-- name: GetPublicImage :one
SELECT i.media_type, i.data
FROM proposals p
JOIN accounts a ON a.id = p.account_id
JOIN revisions r ON r.proposal_id = p.id AND r.number = p.revision
JOIN decisions d ON d.id = p.decision_id AND d.revision_hash = r.hash
JOIN images i ON i.team_id = p.team_id AND i.hash = @hash
WHERE p.id = @proposal_id AND r.mode = 'Live'
  AND r.images @> jsonb_build_array(jsonb_build_object('picture', jsonb_build_object('hash', i.hash)))
  AND (p.state = 'Publishing' AND a.platform = ANY (@fetchers::text[]) OR p.state = 'Published' AND a.platform = 'feed');
