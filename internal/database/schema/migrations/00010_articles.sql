-- +goose Up

-- An article as it is live, or else as it is proposed. It is known by its first proposal.
CREATE TABLE articles (
    id         uuid PRIMARY KEY REFERENCES proposals ON DELETE CASCADE,
    team_id    uuid NOT NULL,
    account_id uuid NOT NULL,
    key        text NOT NULL,
    state      text NOT NULL DEFAULT 'Proposed' CHECK (state IN ('Proposed', 'Live', 'Removed', 'Rejected', 'Dropped', 'Simulated')),
    content    jsonb NOT NULL,
    addresses  jsonb NOT NULL,
    -- The site's mark of the pages as Pendra left them.
    stamp      text NOT NULL DEFAULT '',
    live_at    timestamptz,
    changed_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE UNIQUE INDEX articles_key ON articles (account_id, key) WHERE state IN ('Proposed', 'Live');
CREATE INDEX articles_by_key ON articles (team_id, key);

ALTER TABLE proposals
    -- The article that it opens, changes or announces, and for a post the language whose address it carries.
    ADD COLUMN article_id       uuid,
    ADD COLUMN article_language text NOT NULL DEFAULT '',
    -- Set while an Approved post waits for that address: when it is next looked at.
    ADD COLUMN held_until       timestamptz;
CREATE INDEX proposals_of_article ON proposals (article_id) WHERE article_id IS NOT NULL;
CREATE INDEX proposals_held ON proposals (held_until) WHERE state = 'Approved' AND held_until IS NOT NULL;
CREATE INDEX proposals_by_kind ON proposals (account_id, kind, state, created_at, id) WHERE kind <> 'post';

-- Says that an approved post must wait for a removal of its article: one that is under way,
-- or one for later whose reviewer was told that it drops this post.
-- +goose StatementBegin
CREATE FUNCTION awaits_removal(article uuid, approval uuid) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (
        SELECT FROM proposals o JOIN teams ON teams.id = o.team_id
        WHERE o.article_id = article AND o.kind = 'article_removal' AND (o.state IN ('Publishing', 'Unconfirmed') OR o.state = 'Approved' AND (
            o.due_at <= clock_timestamp() + teams.undo_seconds * interval '1 second'
            OR o.state_changed_at > (SELECT decided_at FROM decisions WHERE id = approval))))
$$;
-- +goose StatementEnd

-- Ties a post that open_proposal has just opened to its article.
-- +goose StatementBegin
CREATE FUNCTION link_article(team uuid, post uuid, wanted uuid, language text, card_part integer, parts text[], OUT address text, OUT card jsonb)
LANGUAGE plpgsql AS $$
DECLARE
    article articles;
BEGIN
    -- The lock makes a change of the article wait, so that it sees this post.
    SELECT * INTO article FROM articles a WHERE a.id = wanted AND a.team_id = team FOR SHARE;
    address := article.addresses ->> language;
    IF article.state NOT IN ('Proposed', 'Live')
       AND NOT (article.state = 'Simulated' AND (SELECT a.mode FROM proposals p JOIN accounts a ON a.id = p.account_id WHERE p.id = post) = 'DryRun') THEN
        PERFORM refuse('CONFLICT', 'articleProposalId', format('That article is %s, so there is no page to announce.', article.state));
    END IF;
    IF coalesce(strpos(array_to_string(parts, ' '), address), 0) = 0 THEN
        PERFORM refuse('CONFLICT', 'articleProposalId', 'The article has just changed. Read get_article, and propose the post again.');
    END IF;
    UPDATE proposals SET article_id = article.id, article_language = language WHERE id = post;
    SELECT jsonb_build_object('part', card_part, 'url', address, 'title', v ->> 'title', 'description', v ->> 'description') INTO card
    FROM jsonb_array_elements(article.content -> 'versions') v WHERE v ->> 'language' = language AND card_part BETWEEN 0 AND cardinality(parts) - 1;
END $$;
-- +goose StatementEnd

-- open_proposal for an article, an update or a removal, which queue-svc calls with Writer's ticket once the site has checked it.
-- Without a change it only looks for a repeat, and gives no row if there is none.
-- +goose StatementBegin
CREATE FUNCTION open_article(
    ticket_id uuid, client_key bytea, call_fingerprint bytea, max_pending integer, article_kind text,
    for_account uuid, changed uuid, change jsonb, cited_finding uuid, reviewer_note text
) RETURNS TABLE (applied boolean, id uuid, state text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    caller tickets := ticket_holder(ticket_id, 'Writer');
    account accounts := lock_account(caller, for_account);
    article articles;
    original CONSTANT jsonb := change #> '{article,versions,0}';
BEGIN
    id := earlier_write(caller, client_key, call_fingerprint);
    applied := id IS NULL;
    IF applied AND change IS NULL THEN
        RETURN;
    ELSIF applied THEN
        PERFORM require_room(account, max_pending), require_finding(caller, cited_finding);
        id := insert_proposal(caller, article_kind, account.id, reviewer_note, cited_finding);
        IF article_kind = 'article' THEN
            INSERT INTO articles (id, team_id, account_id, key, content, addresses)
            VALUES (open_article.id, account.team_id, account.id, change #>> '{article,key}', change -> 'article', change -> 'addresses');
        ELSE
            SELECT * INTO STRICT article FROM articles a WHERE a.id = changed AND a.account_id = account.id FOR NO KEY UPDATE;
            IF EXISTS (
                SELECT FROM proposals p WHERE p.article_id = article.id AND p.kind = article_kind
                  AND p.state NOT IN ('Published', 'Simulated', 'Rejected', 'Dropped')) THEN
                PERFORM refuse('CONFLICT', 'articleProposalId', 'The article already has such a proposal, which is not settled. See openProposalIds in get_article.');
            END IF;
            IF article.state <> 'Live' OR article.content <> coalesce(change -> 'before', change -> 'article') THEN
                PERFORM refuse('CONFLICT', 'articleProposalId', 'The article has just changed. Read get_article again.');
            END IF;
        END IF;
        UPDATE proposals p SET article_id = coalesce(article.id, p.id) WHERE p.id = open_article.id;
        INSERT INTO revisions (proposal_id, number, team_id, parts, language, account_id, identity, mode, document)
        VALUES (id, 1, account.team_id, ARRAY[original ->> 'title'], original ->> 'language', account.id, account.identity, account.mode,
                jsonb_build_object('article', change));
    END IF;
    state := record_proposal(caller, 'propose_' || article_kind, client_key, call_fingerprint, id, applied);
    RETURN NEXT;
END $$;
-- +goose StatementEnd
