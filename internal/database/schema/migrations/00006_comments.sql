-- +goose Up

-- What a person adds to the capabilities that the platform granted.
ALTER TABLE accounts
    -- Its comments arrive by mail.
    ADD COLUMN has_mailbox   boolean NOT NULL DEFAULT false,
    -- Its figures are read, though the platform charges for that.
    ADD COLUMN buys_figures  boolean NOT NULL DEFAULT false,
    -- A person has typed in the figures of one of its posts.
    ADD COLUMN typed_figures boolean NOT NULL DEFAULT false;

-- The calls that reading has made for a remote account in a UTC day. The platform counts by that
-- account, whichever teams connect it.
CREATE TABLE read_quotas (
    identity text NOT NULL,
    purpose  text NOT NULL,
    day      timestamptz NOT NULL,
    calls    integer NOT NULL,
    -- What the latest read was allowed.
    granted  integer NOT NULL,
    PRIMARY KEY (identity, purpose, day)
);

CREATE TABLE comments (
    id               uuid PRIMARY KEY DEFAULT new_id(),
    team_id          uuid NOT NULL,
    account_id       uuid NOT NULL REFERENCES accounts ON DELETE CASCADE,
    -- Who the account was when this was collected; empty if it was not connected. Nobody else may answer.
    identity         text NOT NULL,
    key              text NOT NULL CHECK (length(key) BETWEEN 1 AND 500),
    via              text NOT NULL CHECK (via IN ('api', 'mail')),
    -- What a reply must name.
    target           jsonb NOT NULL,
    visibility       text NOT NULL DEFAULT 'public' CHECK (visibility IN ('public', 'unlisted', 'private', 'direct')),
    url              text NOT NULL CHECK (url = '' OR url ~ '^https?://' AND length(url) <= 2048),
    author           text NOT NULL CHECK (length(author) <= 200),
    text             text NOT NULL CHECK (length(text) <= 5000),
    text_cut         boolean NOT NULL DEFAULT false,
    written_at       timestamptz NOT NULL CHECK (written_at BETWEEN '2000-01-01Z' AND '9999-01-01Z'),
    -- The conversation from its first post down to the comment's parent, as it was when this was collected.
    above            jsonb NOT NULL DEFAULT '[]' CHECK (jsonb_array_length(above) <= 10),
    -- The proposal of that first post, if Pendra published it and can tell.
    post_id          uuid,
    collected_at     timestamptz NOT NULL DEFAULT clock_timestamp(),
    -- When the platform's terms have its author, text and conversation erased, and whether they have been.
    forget_at        timestamptz,
    forgotten        boolean NOT NULL DEFAULT false,

    state            text NOT NULL DEFAULT 'New' CHECK (state IN ('New', 'Proposed', 'Answered', 'Rejected', 'Flagged', 'Dismissed', 'Expired')),
    state_changed_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    flag_reason      text NOT NULL DEFAULT '' CHECK (length(flag_reason) <= 1000),
    -- The proposal of its latest reply.
    reply_id         uuid,
    UNIQUE (team_id, identity, key)
);
CREATE INDEX comments_listed ON comments (account_id, state, written_at, id);
CREATE INDEX comments_flagged ON comments (team_id, state_changed_at) WHERE state = 'Flagged';
CREATE INDEX comments_to_forget ON comments (forget_at) WHERE forget_at IS NOT NULL AND NOT forgotten;

-- How far an account's comments have been listed on its platform.
CREATE TABLE comment_scans (
    account_id uuid PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
    team_id    uuid NOT NULL,
    -- Whose cursor this is.
    identity   text NOT NULL,
    cursor     bytea,
    scanned_at timestamptz,
    -- A say.Phrase: why the latest scan failed.
    problem    text NOT NULL DEFAULT '',
    -- When the timer scans next, and until when a replica is at it.
    due_at     timestamptz NOT NULL DEFAULT now(),
    held_until timestamptz NOT NULL DEFAULT now(),
    -- No scan begins before this. Each call moves it on by its share of the day, and so does a platform's wish for a wait.
    paced_to   timestamptz NOT NULL DEFAULT '2000-01-01Z'
);

CREATE INDEX accounts_with_comments ON accounts (id)
    WHERE mode = 'Live' AND connection = 'Active' AND pause_reason = '' AND (terms -> 'comments') = 'true';

CREATE UNIQUE INDEX proposals_one_reply ON proposals (comment_id) WHERE comment_id IS NOT NULL AND state NOT IN ('Rejected', 'Dropped', 'Simulated');

CREATE INDEX posts_by_remote_id ON posts (account_id, remote_id);

-- +goose StatementBegin
CREATE FUNCTION follow_reply() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
BEGIN
    UPDATE comments
    SET state = CASE NEW.state WHEN 'Published' THEN 'Answered' WHEN 'Rejected' THEN 'Rejected' ELSE 'Dismissed' END,
        state_changed_at = clock_timestamp()
    WHERE id = NEW.comment_id;
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER moves_comment AFTER UPDATE OF state ON proposals FOR EACH ROW
    WHEN (NEW.comment_id IS NOT NULL AND NEW.state IN ('Published', 'Simulated', 'Rejected', 'Dropped')) EXECUTE FUNCTION follow_reply();

-- A comment that the caller may see, locked. Its account is locked first, as everywhere.
-- +goose StatementBegin
CREATE FUNCTION lock_comment(caller tickets, wanted uuid) RETURNS comments LANGUAGE plpgsql AS $$
DECLARE
    locked comments;
BEGIN
    PERFORM FROM accounts a JOIN comments c ON c.account_id = a.id
    WHERE c.id = wanted AND a.team_id = caller.team_id AND (caller.account_ids IS NULL OR a.id = ANY (caller.account_ids))
    FOR KEY SHARE OF a;
    IF NOT FOUND THEN
        PERFORM refuse('NOT_FOUND', 'commentId', 'There is no such comment. Take commentId from list_notifications.');
    END IF;
    SELECT * INTO STRICT locked FROM comments WHERE id = wanted FOR NO KEY UPDATE;
    RETURN locked;
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE FUNCTION require_open_comment(c comments) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF c.state NOT IN ('New', 'Rejected') OR c.forgotten THEN
        PERFORM refuse('CONFLICT', 'commentId', CASE c.state
            WHEN 'Proposed' THEN 'A reply to this comment is already proposed, and a comment gets only one.'
            WHEN 'Answered' THEN 'This comment has been answered, and a comment gets only one reply.'
            WHEN 'Flagged' THEN 'This comment was handed to the person.'
            WHEN 'Dismissed' THEN 'The person chose to leave this comment unanswered.'
            ELSE 'This comment can no longer be answered.' END || ' Go on to the next.');
    END IF;
END $$;
-- +goose StatementEnd

-- A reply's parent and visibility come from the comment's row, so whoever drafts it can choose neither.
-- +goose StatementBegin
CREATE FUNCTION insert_reply(caller tickets, c comments, reply text, reviewer_note text) RETURNS uuid LANGUAGE plpgsql AS $$
DECLARE
    opened CONSTANT uuid := insert_proposal(caller, 'reply', c.account_id, reviewer_note, cited_comment => c.id);
BEGIN
    INSERT INTO revisions (proposal_id, number, team_id, parts, language, account_id, identity, mode, reply_parent, visibility)
    SELECT opened, 1, a.team_id, ARRAY[reply], a.language, a.id, a.identity, a.mode, c.target, c.visibility
    FROM accounts a WHERE a.id = c.account_id AND c.identity IN ('', a.identity);
    IF NOT FOUND THEN
        PERFORM refuse('CONFLICT', 'commentId', 'The account is now connected as someone else, who cannot answer this comment.');
    END IF;
    UPDATE comments SET state = 'Proposed', state_changed_at = clock_timestamp(), reply_id = opened WHERE id = c.id;
    RETURN opened;
END $$;
-- +goose StatementEnd

-- open_proposal for Responder.
-- +goose StatementBegin
CREATE FUNCTION open_reply(
    ticket_id uuid, client_key bytea, call_fingerprint bytea, max_pending integer, for_comment uuid, reply text, reviewer_note text
) RETURNS TABLE (applied boolean, id uuid, state text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    caller tickets := ticket_holder(ticket_id, 'Responder');
    answered comments := lock_comment(caller, for_comment);
    account accounts;
BEGIN
    id := earlier_write(caller, client_key, call_fingerprint);
    applied := id IS NULL;
    IF applied THEN
        SELECT * INTO STRICT account FROM accounts a WHERE a.id = answered.account_id;
        PERFORM require_open_comment(answered), require_room(account, max_pending);
        id := insert_reply(caller, answered, reply, reviewer_note);
    END IF;
    state := record_proposal(caller, 'propose_comment_reply', client_key, call_fingerprint, id, applied);
    RETURN NEXT;
END $$;
-- +goose StatementEnd

-- A member's own reply. It is Pending, and has no credential, role or mark. It is NULL if the comment has a reply.
-- +goose StatementBegin
CREATE FUNCTION write_reply(author uuid, for_comment uuid, reply text) RETURNS uuid
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    caller tickets;
    answered comments;
BEGIN
    SELECT m.team_id, m.id INTO STRICT caller.team_id, caller.member_id FROM members m WHERE m.id = author;
    answered := lock_comment(caller, for_comment);
    IF answered.state IN ('Proposed', 'Answered') THEN
        RETURN NULL;
    END IF;
    RETURN insert_reply(caller, answered, reply, '');
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE FUNCTION flag_comment(ticket_id uuid, client_key bytea, call_fingerprint bytea, for_comment uuid, reason text)
RETURNS TABLE (applied boolean, state text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    caller tickets := ticket_holder(ticket_id, 'Responder');
    flagged comments := lock_comment(caller, for_comment);
BEGIN
    applied := earlier_write(caller, client_key, call_fingerprint) IS NULL;
    state := flagged.state;
    IF applied THEN
        PERFORM require_open_comment(flagged);
        state := 'Flagged';
        UPDATE comments c SET state = 'Flagged', state_changed_at = clock_timestamp(), flag_reason = reason WHERE c.id = flagged.id;
    END IF;
    PERFORM record_write(caller, 'flag_comment', ARRAY[client_key, call_fingerprint], call_fingerprint, flagged.id, applied);
    RETURN NEXT;
END $$;
-- +goose StatementEnd
