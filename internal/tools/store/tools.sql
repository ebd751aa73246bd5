-- A list's page starts after a (before_time, before_id) position. Each row carries the total, which stops just past 1,000.
-- A page merges the starts of some ranges of an index, and then looks its rows up. A total counts the oldest rows,
-- for which the index alone answers. See "Queries" in docs/development.md.

-- name: GetInterestProfile :one
SELECT sectors, topics, audience, avoid FROM interest_profiles WHERE team_id = $1;

-- name: ListSources :many
SELECT s.id, s.url, s.title, s.last_read_at, s.last_error,
       (SELECT count(*) FROM (SELECT FROM sources c WHERE c.team_id = @team_id ORDER BY c.id LIMIT 1001) counted) AS total
FROM sources s WHERE s.team_id = @team_id AND s.id > @after_id ORDER BY s.id LIMIT @row_limit;

-- name: ListAccounts :many
SELECT id, name, platform, language, mode, status, terms, has_mailbox, buys_figures, typed_figures
FROM accounts WHERE team_id = $1 ORDER BY name;

-- name: GetStyleProfile :one
SELECT min_length, max_length, hours, opening, sample_size, measured_at FROM style_profiles
WHERE team_id = $1 AND account_id = $2 ORDER BY measured_at DESC LIMIT 1;

-- name: GetFinding :one
SELECT f.id, f.title, f.url, f.summary, f.score, f.score_reason, f.created_at, (c.picture IS NOT NULL)::boolean AS has_picture
FROM findings f LEFT JOIN finding_cards c ON c.finding_id = f.id WHERE f.team_id = $1 AND f.id = $2;

-- name: ListFindings :many
SELECT f.id, f.title, f.url, f.score, f.created_at, (
    SELECT count(*) FROM (
        SELECT FROM findings c WHERE c.team_id = @team_id AND c.created_at >= @from_time AND c.created_at < @to_time
        ORDER BY c.created_at, c.id LIMIT 1001) counted) AS total
FROM findings f
WHERE f.team_id = @team_id AND f.created_at >= @from_time AND (f.created_at, f.id) < (@before_time::timestamptz, @before_id::uuid)
ORDER BY f.created_at DESC, f.id DESC LIMIT @row_limit;

-- An unscored finding counts as -1.
-- name: ListFindingsByScore :many
SELECT f.id, f.title, f.url, f.score, f.created_at, (
    SELECT count(*) FROM (
        SELECT FROM generate_series((sqlc.arg(min_score)::integer + 5) / 5, (sqlc.arg(max_score)::integer + 5) / 5) band, LATERAL (
            SELECT FROM findings c
            WHERE c.team_id = @team_id AND coalesce(c.score + 5, 0) / 5 = band AND coalesce(c.score, -1) >= @min_score::integer
              AND c.created_at >= @from_time AND c.created_at < @to_time
            ORDER BY c.created_at, c.id LIMIT 1001) run
        LIMIT 1001) counted) AS total
FROM (
    SELECT run.id, run.created_at FROM generate_series((sqlc.arg(min_score)::integer + 5) / 5, (sqlc.arg(max_score)::integer + 5) / 5) band, LATERAL (
        SELECT r.id, r.created_at FROM findings r
        WHERE r.team_id = @team_id AND coalesce(r.score + 5, 0) / 5 = band AND coalesce(r.score, -1) >= @min_score::integer
          AND r.created_at >= @from_time AND (r.created_at, r.id) < (@before_time::timestamptz, @before_id::uuid)
        ORDER BY r.created_at DESC, r.id DESC LIMIT @row_limit) run
    ORDER BY run.created_at DESC, run.id DESC LIMIT @row_limit) page
CROSS JOIN LATERAL (SELECT w.id, w.title, w.url, w.score, w.created_at FROM findings w WHERE w.id = page.id OFFSET 0) f
ORDER BY page.created_at DESC, page.id DESC;

-- name: ListPosts :many
SELECT p.proposal_id, p.account_id, p.simulated, p.text, p.proposed_text, p.finding_id, p.remote_id, p.remote_url, p.published_at, (
    SELECT count(*) FROM (
        SELECT FROM unnest(@account_ids::uuid[]) account, unnest(@simulated::boolean[]) dry, LATERAL (
            SELECT FROM posts c WHERE c.account_id = account AND c.simulated = dry AND NOT c.is_reply
            ORDER BY c.published_at, c.proposal_id LIMIT 1001) run
        LIMIT 1001) counted) AS total
FROM (
    SELECT run.proposal_id, run.published_at FROM unnest(@account_ids::uuid[]) account, unnest(@simulated::boolean[]) dry, LATERAL (
        SELECT r.proposal_id, r.published_at FROM posts r
        WHERE r.account_id = account AND r.simulated = dry AND NOT r.is_reply
          AND (r.published_at, r.proposal_id) < (@before_time::timestamptz, @before_id::uuid)
        ORDER BY r.published_at DESC, r.proposal_id DESC LIMIT @row_limit) run
    ORDER BY run.published_at DESC, run.proposal_id DESC LIMIT @row_limit) page
CROSS JOIN LATERAL (SELECT * FROM posts w WHERE w.proposal_id = page.proposal_id OFFSET 0) p
ORDER BY page.published_at DESC, page.proposal_id DESC;

-- A common word fills the page from the team's latest posts, and the total from those of the accounts that use it most.
-- Only if it does not is the index of words asked, whose cost is in the number of matches.
-- name: SearchPosts :many
WITH recent AS (
    SELECT latest.proposal_id, latest.published_at FROM (
        SELECT r.proposal_id, r.published_at, r.account_id, r.simulated, r.is_reply, r.words FROM posts r
        WHERE r.team_id = @team_id AND (r.published_at, r.proposal_id) < (@before_time::timestamptz, @before_id::uuid)
        ORDER BY r.published_at DESC, r.proposal_id DESC LIMIT 600) latest
    WHERE latest.account_id = ANY (@account_ids::uuid[]) AND latest.simulated = ANY (@simulated::boolean[]) AND NOT latest.is_reply
      AND latest.words @@ sqlc.arg(query)::tsquery
    ORDER BY latest.published_at DESC, latest.proposal_id DESC LIMIT @row_limit::integer
), matching AS MATERIALIZED (
    SELECT found.proposal_id, found.published_at FROM unnest(@account_ids::uuid[]) account, unnest(@simulated::boolean[]) dry, LATERAL (
        SELECT m.proposal_id, m.published_at, m.account_id, m.simulated FROM posts m
        WHERE filed_under(m.account_id::text || m.simulated::text, m.words) @@ filed_under(account::text || dry::text, sqlc.arg(query)::tsquery)
          AND NOT m.is_reply OFFSET 0) found
    WHERE found.account_id = account AND found.simulated = dry
)
SELECT p.proposal_id, p.account_id, p.simulated, p.text, p.proposed_text, p.finding_id, p.remote_id, p.remote_url, p.published_at,
    (SELECT CASE WHEN EXISTS (
        SELECT FROM unnest(@account_ids::uuid[]) account, unnest(@simulated::boolean[]) dry, LATERAL (
            SELECT c.words FROM posts c WHERE c.account_id = account AND c.simulated = dry AND NOT c.is_reply AND EXISTS (
                SELECT FROM (
                    SELECT s.words FROM posts s WHERE s.account_id = account AND s.simulated = dry AND NOT s.is_reply
                    ORDER BY s.published_at DESC, s.proposal_id DESC LIMIT 20) sample
                WHERE sample.words @@ sqlc.arg(query)::tsquery OFFSET 4)
            ORDER BY c.published_at DESC, c.proposal_id DESC LIMIT 4000) run
        WHERE run.words @@ sqlc.arg(query)::tsquery OFFSET 1000)
    THEN 1001 ELSE (SELECT count(*) FROM (SELECT FROM matching LIMIT 1001) counted) END)::bigint AS total
FROM (
    SELECT r.proposal_id, r.published_at FROM recent r WHERE (SELECT count(*) FROM recent) = @row_limit::integer
    UNION ALL
    SELECT m.proposal_id, m.published_at FROM matching m
    WHERE (SELECT count(*) FROM recent) < @row_limit::integer AND (m.published_at, m.proposal_id) < (@before_time::timestamptz, @before_id::uuid)
    ORDER BY 2 DESC, 1 DESC LIMIT @row_limit::integer) page
CROSS JOIN LATERAL (SELECT * FROM posts w WHERE w.proposal_id = page.proposal_id OFFSET 0) p
ORDER BY page.published_at DESC, page.proposal_id DESC;

-- name: ListRejections :many
SELECT j.proposal_id, j.kind, j.listed_under, j.finding_id, j.comment_id, j.parts, j.reason, j.note, j.decided_at, (
    SELECT count(*) FROM (
        SELECT FROM unnest(@account_ids::uuid[]) account, LATERAL (
            SELECT FROM rejections c WHERE c.listed_under = account ORDER BY c.decided_at, c.proposal_id LIMIT 1001) run
        LIMIT 1001) counted) AS total
FROM (
    SELECT run.proposal_id, run.decided_at FROM unnest(@account_ids::uuid[]) account, LATERAL (
        SELECT r.proposal_id, r.decided_at FROM rejections r
        WHERE r.listed_under = account AND (r.decided_at, r.proposal_id) < (@before_time::timestamptz, @before_id::uuid)
        ORDER BY r.decided_at DESC, r.proposal_id DESC LIMIT @row_limit) run
    ORDER BY run.decided_at DESC, run.proposal_id DESC LIMIT @row_limit) page
CROSS JOIN LATERAL (SELECT * FROM rejections w WHERE w.proposal_id = page.proposal_id OFFSET 0) j
ORDER BY page.decided_at DESC, page.proposal_id DESC;

-- Nearly all proposals are posts, so the other kinds have an index of their own. One branch of each union runs.
-- name: ListProposals :many
SELECT p.id, p.kind, p.account_id, p.state, p.state_reason, p.finding_id, p.comment_id, p.article_id, p.external_content_read, p.created_at,
       p.due_at, p.held_until, (SELECT v.parts FROM revisions v WHERE v.proposal_id = p.id AND v.number = p.revision) AS parts,
       coalesce(CASE WHEN p.state IN ('Published', 'Simulated') THEN (SELECT o.remote_url FROM posts o WHERE o.proposal_id = p.id) END, '')::text AS remote_url, (
    SELECT count(*) FROM (
        SELECT FROM unnest(@account_ids::uuid[]) account, unnest(@states::text[]) wanted, LATERAL (
            SELECT FROM proposals c WHERE c.account_id = account AND c.state = wanted AND (@kind::text = '' OR c.kind = 'post')
            ORDER BY c.created_at, c.id LIMIT 1001) run
        WHERE @kind::text IN ('', 'post')
        UNION ALL
        SELECT FROM unnest(@account_ids::uuid[]) account, unnest(@states::text[]) wanted, LATERAL (
            SELECT FROM proposals c WHERE c.account_id = account AND c.state = wanted AND c.kind = @kind::text AND c.kind <> 'post'
            ORDER BY c.created_at, c.id LIMIT 1001) run
        WHERE @kind::text NOT IN ('', 'post')
        LIMIT 1001) counted) AS total
FROM (
    SELECT run.id, run.created_at FROM unnest(@account_ids::uuid[]) account, LATERAL (
        SELECT r.id, r.created_at FROM proposals r
        WHERE r.account_id = account AND (@kind::text = '' OR r.kind = 'post') AND (r.created_at, r.id) < (@before_time::timestamptz, @before_id::uuid)
        ORDER BY r.created_at DESC, r.id DESC LIMIT @row_limit) run
    WHERE @kind::text IN ('', 'post') AND @every_state::boolean
    UNION ALL
    SELECT run.id, run.created_at FROM unnest(@account_ids::uuid[]) account, unnest(@states::text[]) wanted, LATERAL (
        SELECT r.id, r.created_at FROM proposals r
        WHERE r.account_id = account AND r.state = wanted AND (@kind::text = '' OR r.kind = 'post')
          AND (r.created_at, r.id) < (@before_time::timestamptz, @before_id::uuid)
        ORDER BY r.created_at DESC, r.id DESC LIMIT @row_limit) run
    WHERE @kind::text IN ('', 'post') AND NOT @every_state::boolean
    UNION ALL
    SELECT run.id, run.created_at FROM unnest(@account_ids::uuid[]) account, unnest(@states::text[]) wanted, LATERAL (
        SELECT r.id, r.created_at FROM proposals r
        WHERE r.account_id = account AND r.state = wanted AND r.kind = @kind::text AND r.kind <> 'post'
          AND (r.created_at, r.id) < (@before_time::timestamptz, @before_id::uuid)
        ORDER BY r.created_at DESC, r.id DESC LIMIT @row_limit) run
    WHERE @kind::text NOT IN ('', 'post')
    ORDER BY 2 DESC, 1 DESC LIMIT @row_limit) page
CROSS JOIN LATERAL (
    SELECT w.id, w.kind, w.account_id, w.state, w.state_reason, w.finding_id, w.comment_id, w.article_id, w.external_content_read,
           w.created_at, w.due_at, w.held_until, w.revision
    FROM proposals w WHERE w.id = page.id OFFSET 0) p
ORDER BY page.created_at DESC, page.id DESC;
