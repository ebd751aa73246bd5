-- +goose Up

-- A version 7 UUID, with the microseconds in its first random bits, so that new rows
-- land together in every index.
-- +goose StatementBegin
CREATE FUNCTION new_id() RETURNS uuid LANGUAGE plpgsql AS $$
DECLARE
    micros bigint := extract(epoch FROM clock_timestamp()) * 1000000;
BEGIN
    RETURN encode(
        int8send((micros / 1000) << 16 | 28672 | (micros % 1000 * 4)) || substr(uuid_send(gen_random_uuid()), 9),
        'hex');
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'this row of % is final', TG_TABLE_NAME;
END $$;
-- +goose StatementEnd

-- Puts a tag for its owner before each word of a tsvector or a tsquery. An index of such words is searched
-- for one owner without a look at the others'. Tags can collide, so a query still checks the owner.
-- +goose StatementBegin
CREATE FUNCTION filed_under(owner text, words anyelement) RETURNS anyelement LANGUAGE plpgsql IMMUTABLE STRICT COST 10000 AS $$
BEGIN
    RETURN replace(' ' || words::text, ' ''', ' ''' || right(to_hex(hashtext(owner)), 6));
END $$;
-- +goose StatementEnd

-- People -----------------------------------------------------------------------------------

CREATE TABLE teams (
    id           uuid PRIMARY KEY DEFAULT new_id(),
    name         text NOT NULL,
    time_zone    text NOT NULL DEFAULT 'UTC',
    undo_seconds integer NOT NULL DEFAULT 10 CHECK (undo_seconds >= 0),
    late_seconds integer NOT NULL DEFAULT 7200 CHECK (late_seconds > 0),
    -- The floor keeps even queue-svc from erasing what is recent.
    audit_days   integer NOT NULL DEFAULT 365 CHECK (audit_days BETWEEN 30 AND 3650),
    finding_days integer NOT NULL DEFAULT 365 CHECK (finding_days BETWEEN 7 AND 3650),
    comment_days integer NOT NULL DEFAULT 365 CHECK (comment_days BETWEEN 60 AND 3650),
    run_days     integer NOT NULL DEFAULT 90 CHECK (run_days BETWEEN 7 AND 3650),
    upload_days  integer NOT NULL DEFAULT 1 CHECK (upload_days BETWEEN 1 AND 30),
    created_at   timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX teams_name ON teams (lower(name));

CREATE TABLE members (
    id              uuid PRIMARY KEY DEFAULT new_id(),
    team_id         uuid NOT NULL REFERENCES teams ON DELETE CASCADE,
    role            text NOT NULL CHECK (role IN ('owner', 'reviewer')),
    -- Both are set at the member's one-time link.
    username        text UNIQUE,
    password_hash   text,
    -- Empty to follow the browser, or Telegram.
    language        text NOT NULL DEFAULT '' CHECK (language IN ('', 'en', 'tr')),
    failed_sign_ins integer NOT NULL DEFAULT 0,
    next_sign_in_at timestamptz NOT NULL DEFAULT '-infinity',
    created_at      timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX members_team ON members (team_id);

CREATE TABLE member_links (
    token_hash bytea PRIMARY KEY,
    team_id    uuid NOT NULL,
    member_id  uuid NOT NULL REFERENCES members ON DELETE CASCADE,
    expires_at timestamptz NOT NULL
);

CREATE TABLE sign_ins (
    token_hash bytea PRIMARY KEY,
    team_id    uuid NOT NULL,
    member_id  uuid NOT NULL REFERENCES members ON DELETE CASCADE,
    created_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz NOT NULL
);
CREATE INDEX sign_ins_expiring ON sign_ins (expires_at);

-- Agents -----------------------------------------------------------------------------------

-- Keys, OAuth grants and stage tokens. queue-svc issues them and the gateway verifies them.
CREATE TABLE credentials (
    id           uuid PRIMARY KEY DEFAULT new_id(),
    team_id      uuid NOT NULL,
    member_id    uuid NOT NULL REFERENCES members ON DELETE CASCADE,
    kind         text NOT NULL CHECK (kind IN ('key', 'oauth', 'stage')),
    name         text NOT NULL,
    secret_hash  bytea NOT NULL UNIQUE,
    roles        text[] NOT NULL CHECK (cardinality(roles) > 0),
    -- NULL is every account, and every tool of the roles.
    account_ids  uuid[],
    tools        text[],
    run_id       uuid,
    created_at   timestamptz NOT NULL DEFAULT now(),
    expires_at   timestamptz,
    revoked_at   timestamptz,
    last_used_at timestamptz
);
CREATE INDEX credentials_team ON credentials (team_id, created_at);

-- One row for each ticket that the gateway signs. The write functions take a ticket's id and
-- read the caller from here. No service can list these ids, so one that is taken over can
-- write only for callers that have just called it.
CREATE TABLE tickets (
    id            uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    team_id       uuid NOT NULL,
    member_id     uuid NOT NULL,
    credential_id uuid NOT NULL REFERENCES credentials ON DELETE CASCADE,
    role          text NOT NULL,
    account_ids   uuid[],
    run_id        uuid,
    -- Stands for the run, or else for the credential, role and account lock together.
    context_id    uuid NOT NULL,
    expires_at    timestamptz NOT NULL
);

-- When each member last used a tool that reads the internet.
CREATE TABLE internet_reads (
    member_id uuid PRIMARY KEY REFERENCES members ON DELETE CASCADE,
    team_id   uuid NOT NULL,
    read_at   timestamptz NOT NULL
);

-- The findings, comments and drafts that a connection opened.
CREATE TABLE opened_records (
    context_id uuid NOT NULL,
    record_id  uuid NOT NULL,
    team_id    uuid NOT NULL,
    opened_at  timestamptz NOT NULL,
    PRIMARY KEY (context_id, record_id)
);
CREATE INDEX opened_records_recent ON opened_records (context_id, opened_at);
CREATE INDEX opened_records_oldest ON opened_records (opened_at);

-- A write is known by the client's key if it sent one, and always by its fingerprint.
CREATE TABLE idempotency (
    team_id     uuid NOT NULL,
    key         bytea NOT NULL,
    fingerprint bytea NOT NULL,
    record_id   uuid NOT NULL,
    created_at  timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (team_id, key)
);
CREATE INDEX idempotency_oldest ON idempotency (created_at);

CREATE TABLE audit_log (
    id            bigint GENERATED ALWAYS AS IDENTITY,
    team_id       uuid NOT NULL,
    at            timestamptz NOT NULL DEFAULT clock_timestamp() CHECK (isfinite(at)),
    -- mcp, panel, cli, or pendra itself. The gateway cannot set it.
    via           text NOT NULL DEFAULT 'mcp',
    member_id     uuid,
    credential_id uuid,
    role          text NOT NULL DEFAULT '',
    action        text NOT NULL,
    -- ok, repeat, or a refusal's code.
    outcome       text NOT NULL,
    subject_id    uuid,
    detail        text NOT NULL DEFAULT '',
    PRIMARY KEY (team_id, at, id)
);
-- Tool calls far outnumber the rest, which are looked for on their own.
CREATE INDEX audit_log_rare ON audit_log (team_id, at, id) WHERE via <> 'mcp';
CREATE INDEX audit_log_refusals ON audit_log (team_id, at, id) WHERE outcome NOT IN ('ok', 'repeat');
CREATE TRIGGER append_only BEFORE UPDATE ON audit_log FOR EACH ROW EXECUTE FUNCTION refuse_change();

-- The only way in which a row leaves the audit log of a team that stays. It deletes one batch, and says whether
-- more may be left. It walks the log's own teams, since the gateway can write a last entry for one that was just deleted.
-- +goose StatementBegin
CREATE FUNCTION prune_audit_log() RETURNS boolean LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    room integer := 10000;
    team uuid := (SELECT team_id FROM audit_log ORDER BY team_id LIMIT 1);
    cutoff timestamptz;
    deleted integer;
BEGIN
    WHILE team IS NOT NULL AND room > 0 LOOP
        cutoff := coalesce((SELECT now() - audit_days * interval '1 day' FROM teams WHERE id = team), 'infinity');
        DELETE FROM audit_log WHERE ctid = ANY (ARRAY(
            SELECT ctid FROM audit_log WHERE team_id = team AND at < cutoff ORDER BY at LIMIT room FOR UPDATE SKIP LOCKED));
        GET DIAGNOSTICS deleted = ROW_COUNT;
        room := room - deleted;
        team := (SELECT team_id FROM audit_log WHERE team_id > team ORDER BY team_id LIMIT 1);
    END LOOP;
    RETURN room = 0;
END $$;
-- +goose StatementEnd

-- Accounts ---------------------------------------------------------------------------------

CREATE TABLE accounts (
    id           uuid PRIMARY KEY DEFAULT new_id(),
    team_id      uuid NOT NULL REFERENCES teams ON DELETE CASCADE,
    name         text NOT NULL CHECK (name ~ '^[a-z0-9-]{1,32}$'),
    platform     text NOT NULL,
    language     text NOT NULL,
    mode         text NOT NULL CHECK (mode IN ('Live', 'DryRun')),
    paused       boolean NOT NULL DEFAULT false,
    -- A say.Phrase, as are renewal_error, state_reason and an attempt's message. Empty unless Pendra paused it.
    pause_reason text NOT NULL DEFAULT '',
    connection   text NOT NULL CHECK (connection IN ('Active', 'NeedsReauth', 'NotConnected')),
    -- Who the account is on its platform; empty until it is connected.
    identity     text NOT NULL DEFAULT '',
    handle       text NOT NULL DEFAULT '',
    -- What the platform granted, and the limits of the account's own server.
    terms        jsonb,
    connections  integer NOT NULL DEFAULT 0,
    -- Weekly times in the team's zone, in minutes from Monday 00:00.
    slots        integer[] NOT NULL DEFAULT '{}',
    created_at   timestamptz NOT NULL DEFAULT now(),
    status       text NOT NULL GENERATED ALWAYS AS (
        CASE WHEN paused THEN 'Paused' WHEN mode = 'DryRun' THEN 'Active' ELSE connection END) STORED,
    CONSTRAINT accounts_name UNIQUE (team_id, name)
);

CREATE TABLE account_secrets (
    account_id     uuid PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
    team_id        uuid NOT NULL,
    identity       text NOT NULL,
    host           text NOT NULL,
    sealed         bytea NOT NULL,
    -- How it was connected, and what need not be typed again to reconnect.
    sealed_form    bytea NOT NULL,
    renew_at       timestamptz,
    expires_at     timestamptz,
    -- One replica renews it until then, and the others wait.
    renewing_until timestamptz,
    renewal_error  text NOT NULL DEFAULT ''
);
CREATE INDEX account_secrets_to_renew ON account_secrets (renew_at) WHERE renew_at IS NOT NULL;

-- A person who has gone to a platform's consent page, and what they had typed.
CREATE TABLE consents (
    state_hash bytea PRIMARY KEY,
    team_id    uuid NOT NULL,
    member_id  uuid NOT NULL REFERENCES members ON DELETE CASCADE,
    account_id uuid NOT NULL REFERENCES accounts ON DELETE CASCADE,
    sealed     bytea NOT NULL,
    expires_at timestamptz NOT NULL
);

-- The newest row of an account is its profile; the others are its history.
CREATE TABLE style_profiles (
    account_id  uuid NOT NULL REFERENCES accounts ON DELETE CASCADE,
    measured_at timestamptz NOT NULL DEFAULT now(),
    team_id     uuid NOT NULL,
    min_length  integer,
    max_length  integer,
    hours       integer[] NOT NULL DEFAULT '{}',
    opening     text,
    sample_size integer NOT NULL,
    PRIMARY KEY (account_id, measured_at)
);

-- What steers Scout, and what it found -----------------------------------------------------

CREATE TABLE interest_profiles (
    team_id  uuid PRIMARY KEY REFERENCES teams ON DELETE CASCADE,
    sectors  text[] NOT NULL DEFAULT '{}',
    topics   text[] NOT NULL DEFAULT '{}',
    audience text NOT NULL DEFAULT '',
    avoid    text[] NOT NULL DEFAULT '{}',
    version  integer NOT NULL DEFAULT 0
);

CREATE TABLE sources (
    id           uuid PRIMARY KEY DEFAULT new_id(),
    team_id      uuid NOT NULL REFERENCES teams ON DELETE CASCADE,
    url          text NOT NULL,
    title        text NOT NULL DEFAULT '' CHECK (length(title) <= 300),
    created_at   timestamptz NOT NULL DEFAULT clock_timestamp(),
    last_read_at timestamptz CHECK (last_read_at BETWEEN '2000-01-01Z' AND '9999-01-01Z'),
    last_error   text NOT NULL DEFAULT '' CHECK (length(last_error) <= 500),
    UNIQUE (team_id, url)
);
CREATE INDEX sources_in_order ON sources (team_id, id);

CREATE TABLE search_settings (
    team_id    uuid PRIMARY KEY REFERENCES teams ON DELETE CASCADE,
    provider   text NOT NULL,
    base_url   text NOT NULL,
    -- Sealed to scout-svc; empty for a provider without keys.
    sealed_key bytea NOT NULL
);

-- The addresses that read_page may open.
CREATE TABLE readable_addresses (
    team_id    uuid NOT NULL,
    url_hash   bytea NOT NULL,
    expires_at timestamptz NOT NULL,
    PRIMARY KEY (team_id, url_hash)
);
CREATE INDEX readable_addresses_expiring ON readable_addresses (expires_at);

CREATE TABLE findings (
    id            uuid PRIMARY KEY DEFAULT new_id(),
    team_id       uuid NOT NULL REFERENCES teams ON DELETE CASCADE,
    story_hash    bytea NOT NULL,
    anchor        text NOT NULL DEFAULT '' CHECK (length(anchor) <= 2048),
    url           text NOT NULL CHECK (length(url) <= 2048),
    title         text NOT NULL CHECK (length(title) <= 500),
    summary       text NOT NULL CHECK (length(summary) <= 4000),
    credential_id uuid NOT NULL,
    run_id        uuid,
    created_at    timestamptz NOT NULL DEFAULT clock_timestamp(),
    score         integer CHECK (score BETWEEN 0 AND 100),
    score_reason  text CHECK (length(score_reason) <= 1000),
    UNIQUE (team_id, story_hash)
);
CREATE INDEX findings_newest ON findings (team_id, created_at, id);
-- Scores are in bands of five, from 1. Band 0 has the findings without one.
CREATE INDEX findings_by_score ON findings (team_id, (coalesce(score + 5, 0) / 5), created_at, id) INCLUDE (score);

-- Images -----------------------------------------------------------------------------------

-- Each was encoded by Pendra. Other rows name one by the JSON that keep_image gives.
CREATE TABLE images (
    team_id    uuid NOT NULL REFERENCES teams ON DELETE CASCADE,
    hash       text NOT NULL,
    media_type text NOT NULL CHECK (media_type IN ('image/jpeg', 'image/png')),
    data       bytea NOT NULL CHECK (length(data) <= 2000000),
    -- NULL once a revision has it.
    expires_at timestamptz,
    PRIMARY KEY (team_id, hash)
);
ALTER TABLE images ALTER COLUMN data SET STORAGE EXTERNAL;
CREATE INDEX images_unused ON images (expires_at) WHERE expires_at IS NOT NULL;

-- +goose StatementBegin
CREATE FUNCTION keep_image(team uuid, encoded bytea, encoding text, width integer, height integer, days integer)
RETURNS jsonb LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    digest CONSTANT text := encode(sha256(encoded), 'hex');
BEGIN
    INSERT INTO images AS i (team_id, hash, media_type, data, expires_at)
    VALUES (team, digest, encoding, encoded, clock_timestamp() + days * interval '1 day')
    ON CONFLICT (team_id, hash) DO UPDATE SET expires_at = excluded.expires_at WHERE i.expires_at < excluded.expires_at;
    RETURN jsonb_build_object('hash', digest, 'mediaType', encoding, 'width', width, 'height', height, 'bytes', length(encoded));
END $$;
-- +goose StatementEnd

CREATE TABLE uploads (
    id            uuid PRIMARY KEY DEFAULT new_id(),
    team_id       uuid NOT NULL REFERENCES teams ON DELETE CASCADE,
    credential_id uuid NOT NULL REFERENCES credentials ON DELETE CASCADE,
    fingerprint   bytea NOT NULL,
    -- The end of its address, which takes one image until open_until.
    secret        uuid NOT NULL UNIQUE DEFAULT gen_random_uuid(),
    open_until    timestamptz NOT NULL DEFAULT clock_timestamp() + interval '1 hour',
    picture       jsonb,
    expires_at    timestamptz NOT NULL
);
CREATE INDEX uploads_expiring ON uploads (expires_at);
CREATE INDEX uploads_team ON uploads (team_id);

-- What a finding's page says of itself.
CREATE TABLE finding_cards (
    finding_id  uuid PRIMARY KEY REFERENCES findings ON DELETE CASCADE,
    team_id     uuid NOT NULL,
    title       text NOT NULL CHECK (length(title) <= 300),
    description text NOT NULL CHECK (length(description) <= 1000),
    picture     jsonb,
    expires_at  timestamptz NOT NULL DEFAULT clock_timestamp() + interval '30 days'
);
CREATE INDEX finding_cards_expiring ON finding_cards (expires_at);

-- Proposals --------------------------------------------------------------------------------

CREATE TABLE proposals (
    id                    uuid PRIMARY KEY DEFAULT new_id(),
    team_id               uuid NOT NULL REFERENCES teams ON DELETE CASCADE,
    kind                  text NOT NULL CHECK (kind IN (
        'post', 'reply', 'article', 'article_update', 'article_removal', 'source', 'interest_profile')),
    -- NULL for a source or an interest profile.
    account_id            uuid REFERENCES accounts ON DELETE CASCADE,
    -- What the queue and the history list it under: its account, or else its team.
    listed_under          uuid NOT NULL GENERATED ALWAYS AS (coalesce(account_id, team_id)) STORED,
    created_at            timestamptz NOT NULL DEFAULT clock_timestamp(),

    -- Who proposed it. A person's own post has no credential and no role.
    member_id             uuid NOT NULL,
    credential_id         uuid,
    agent_role            text,
    run_id                uuid,
    note                  text NOT NULL DEFAULT '' CHECK (length(note) <= 2000),
    finding_id            uuid,
    -- What a reply answers.
    comment_id            uuid CHECK ((kind = 'reply') = (comment_id IS NOT NULL)),
    suggested_at          timestamptz CHECK (suggested_at < '10000-01-01Z'),

    -- Marks, which only insert_proposal derives.
    external_content_read boolean NOT NULL DEFAULT false,
    drew_on               uuid[] NOT NULL DEFAULT '{}',
    drew_on_more          boolean NOT NULL DEFAULT false,

    -- What queue-svc points out in the text, and the revision that it last looked at.
    warnings              jsonb NOT NULL DEFAULT '[]',
    checked_revision      integer NOT NULL DEFAULT 0,

    revision              integer NOT NULL DEFAULT 1,
    state                 text NOT NULL DEFAULT 'Pending' CHECK (state IN (
        'Pending', 'Approved', 'Publishing', 'Published', 'Failed', 'Unconfirmed', 'Simulated', 'Rejected', 'Dropped')),
    state_reason          text NOT NULL DEFAULT '',
    state_changed_at      timestamptz NOT NULL DEFAULT clock_timestamp(),
    -- The decision in force.
    decision_id           uuid,
    due_at                timestamptz,
    -- Another copy of the instance may have published it since then. A person's approval clears this.
    in_doubt_since        timestamptz,

    -- While Publishing: which publisher holds it, and when another may take over.
    claim                 uuid,
    claimed_until         timestamptz,
    tries                 integer NOT NULL DEFAULT 0,

    CHECK (state NOT IN ('Approved', 'Publishing', 'Rejected') OR decision_id IS NOT NULL)
);
CREATE INDEX proposals_newest ON proposals (account_id, created_at, id) INCLUDE (kind);
CREATE INDEX proposals_by_state ON proposals (team_id, state, created_at, id);
CREATE INDEX proposals_by_account ON proposals (account_id, state, created_at, id) INCLUDE (kind);
CREATE INDEX proposals_settled ON proposals (team_id, state_changed_at, id)
    WHERE state IN ('Published', 'Simulated', 'Rejected', 'Dropped');
CREATE INDEX proposals_unchecked ON proposals (created_at) WHERE checked_revision < revision AND state = 'Pending';
CREATE INDEX proposals_due ON proposals (due_at) WHERE state = 'Approved';
CREATE INDEX proposals_scheduled ON proposals (account_id, due_at) WHERE state = 'Approved';
CREATE UNIQUE INDEX proposals_one_at_a_time ON proposals (account_id) WHERE state = 'Publishing';
CREATE TRIGGER final_states BEFORE UPDATE ON proposals FOR EACH ROW
    WHEN (OLD.state IN ('Published', 'Simulated', 'Rejected', 'Dropped')) EXECUTE FUNCTION refuse_change();

-- Everything that a person approves, in one immutable row.
CREATE TABLE revisions (
    proposal_id      uuid NOT NULL REFERENCES proposals ON DELETE CASCADE,
    number           integer NOT NULL,
    team_id          uuid NOT NULL,
    -- A drafting service could otherwise store what no page can load.
    parts            text[] NOT NULL CHECK (
        cardinality(parts) <= 25 AND coalesce(array_ndims(parts), 1) = 1 AND array_position(parts, NULL) IS NULL
        AND length(array_to_string(parts, '')) <= 110000),
    language         text NOT NULL,
    -- Each image's part, alt text and picture.
    images           jsonb NOT NULL DEFAULT '[]' CHECK (jsonb_array_length(images) <= 40),
    card             jsonb,
    reply_parent     jsonb,
    visibility       text NOT NULL DEFAULT 'public',
    -- The address of the article that it announces, which its text must keep.
    appended_address text NOT NULL DEFAULT '',
    -- The content of a kind that is not made of parts, such as an article.
    document         jsonb,
    account_id       uuid,
    identity         text NOT NULL,
    mode             text NOT NULL,
    -- The member whose edit this is; NULL for the agent's draft and for a change of account.
    edited_by        uuid,
    created_at       timestamptz NOT NULL DEFAULT now(),
    hash             bytea NOT NULL DEFAULT '',
    PRIMARY KEY (proposal_id, number)
);

-- +goose StatementBegin
CREATE FUNCTION revision_hash(r revisions) RETURNS bytea LANGUAGE sql STABLE AS $$
    SELECT sha256(convert_to(jsonb_build_array(
        r.proposal_id, r.number, r.parts, r.language, r.images, r.card, r.reply_parent, r.visibility,
        r.appended_address, r.document, r.account_id, r.identity, r.mode)::text, 'UTF8'))
$$;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE FUNCTION hash_revision() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.hash := revision_hash(NEW);
    RETURN NEW;
END $$;
-- +goose StatementEnd

CREATE TRIGGER hashed BEFORE INSERT ON revisions FOR EACH ROW EXECUTE FUNCTION hash_revision();
CREATE TRIGGER immutable BEFORE UPDATE ON revisions FOR EACH ROW EXECUTE FUNCTION refuse_change();

-- +goose StatementBegin
CREATE FUNCTION hold_images() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    wanted text;
BEGIN
    FOR wanted IN SELECT DISTINCT jsonb_path_query(jsonb_build_array(NEW.images, NEW.card), 'strict $.**.hash', silent => true) #>> '{}' ORDER BY 1 LOOP
        UPDATE images SET expires_at = NULL WHERE team_id = NEW.team_id AND hash = wanted;
        IF NOT FOUND THEN
            PERFORM refuse('NOT_FOUND', 'images', 'An image has expired. Add it again.');
        END IF;
    END LOOP;
    RETURN NEW;
END $$;
-- +goose StatementEnd
CREATE TRIGGER holds_images AFTER INSERT ON revisions FOR EACH ROW
    WHEN (NEW.images <> '[]' OR NEW.card IS NOT NULL) EXECUTE FUNCTION hold_images();

CREATE TABLE decisions (
    id            uuid PRIMARY KEY DEFAULT new_id(),
    team_id       uuid NOT NULL,
    proposal_id   uuid NOT NULL REFERENCES proposals ON DELETE CASCADE,
    revision_hash bytea NOT NULL,
    member_id     uuid NOT NULL,
    via           text NOT NULL,
    -- "confirm" says that an Unconfirmed part is out. "stop" ends a proposal with what is out, if anything.
    verdict       text NOT NULL CHECK (verdict IN ('approve', 'reject', 'undo', 'confirm', 'stop')),
    reason        text CHECK (reason IN (
        'off_topic', 'wrong_tone', 'inaccurate', 'repetitive', 'bad_timing', 'wrong_account', 'suspicious', 'other')),
    note          text NOT NULL DEFAULT '',
    decided_at    timestamptz NOT NULL DEFAULT clock_timestamp(),
    CHECK ((verdict = 'reject') = (reason IS NOT NULL))
);
CREATE INDEX decisions_proposal ON decisions (proposal_id);
CREATE TRIGGER immutable BEFORE UPDATE ON decisions FOR EACH ROW EXECUTE FUNCTION refuse_change();

-- An attempt is committed before its part is sent. With no outcome, the part may be out.
CREATE TABLE attempts (
    id             uuid PRIMARY KEY DEFAULT new_id(),
    team_id        uuid NOT NULL,
    proposal_id    uuid NOT NULL REFERENCES proposals ON DELETE CASCADE,
    decision_id    uuid NOT NULL,
    part           integer NOT NULL,
    identity       text NOT NULL,
    intent_key     text NOT NULL,
    intent_record  bytea NOT NULL,
    started_at     timestamptz NOT NULL DEFAULT clock_timestamp(),
    -- The intent of one that is not_sent can be sent again.
    outcome        text CHECK (outcome IN ('sent', 'not_sent', 'refused')),
    message        text NOT NULL DEFAULT '',
    remote_id      text NOT NULL DEFAULT '',
    remote_url     text NOT NULL DEFAULT '',
    remote_version text NOT NULL DEFAULT ''
);
CREATE INDEX attempts_proposal ON attempts (proposal_id, started_at);
CREATE INDEX attempts_sent ON attempts (identity, started_at) WHERE outcome IS NULL OR outcome = 'sent';
-- No new attempt can start while an earlier one is sent or may be.
CREATE UNIQUE INDEX attempts_once ON attempts (proposal_id, part) WHERE outcome IS NULL OR outcome = 'sent';

-- However an approval ends, a post that may be out is never offered as if it were not.
-- +goose StatementBegin
CREATE FUNCTION keep_unconfirmed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM attempts WHERE proposal_id = NEW.id AND outcome IS NULL) THEN
        NEW.state := 'Unconfirmed';
    END IF;
    RETURN NEW;
END $$;
-- +goose StatementEnd
CREATE TRIGGER may_be_out BEFORE UPDATE OF state ON proposals FOR EACH ROW
    WHEN (NEW.state IN ('Pending', 'Failed') AND NEW.state <> OLD.state) EXECUTE FUNCTION keep_unconfirmed();

-- What went out, apart from the drafts, so that it can be read by those who may not read drafts.
CREATE TABLE posts (
    proposal_id   uuid PRIMARY KEY REFERENCES proposals ON DELETE CASCADE,
    team_id       uuid NOT NULL,
    account_id    uuid NOT NULL,
    simulated     boolean NOT NULL,
    is_reply      boolean NOT NULL DEFAULT false,
    text          text NOT NULL,
    -- The agent's draft, if the reviewer changed it.
    proposed_text text,
    finding_id    uuid,
    remote_id     text NOT NULL,
    remote_url    text NOT NULL,
    published_at  timestamptz NOT NULL DEFAULT clock_timestamp(),
    words         tsvector NOT NULL
);
CREATE INDEX posts_newest ON posts (team_id, published_at, proposal_id);
CREATE INDEX posts_by_account ON posts (account_id, simulated, published_at, proposal_id) WHERE NOT is_reply;
-- A search looks in some accounts, and the check for a copy in the whole team. Each would have to read a list of pending entries.
CREATE INDEX posts_words ON posts USING gin (filed_under(account_id::text || simulated::text, words)) WITH (fastupdate = off) WHERE NOT is_reply;
CREATE INDEX posts_team_words ON posts USING gin (filed_under(team_id::text, words)) WITH (fastupdate = off);

-- The drafts that Curator may read. With no join, a count can be had from an index alone.
CREATE VIEW rejections AS
SELECT p.team_id, p.id AS proposal_id, p.kind, p.listed_under, p.finding_id, p.state_changed_at AS decided_at, p.comment_id,
       (SELECT r.parts FROM revisions r WHERE r.proposal_id = p.id AND r.number = p.revision)::text[] AS parts,
       (SELECT d.reason FROM decisions d WHERE d.id = p.decision_id)::text AS reason,
       coalesce((SELECT d.note FROM decisions d WHERE d.id = p.decision_id), '')::text AS note
FROM proposals p WHERE p.state = 'Rejected';

-- Writes by agents -------------------------------------------------------------------------

-- Ends the call with a refusal that the agent will read.
-- +goose StatementBegin
CREATE FUNCTION refuse(code text, field text, message text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION USING ERRCODE = 'PD001', DETAIL = code, COLUMN = field, MESSAGE = message;
END $$;
-- +goose StatementEnd

-- The caller behind a ticket, whose credential must still be good.
-- +goose StatementBegin
CREATE FUNCTION ticket_holder(ticket_id uuid, wanted_role text) RETURNS tickets LANGUAGE plpgsql AS $$
DECLARE
    caller tickets;
BEGIN
    -- From an old snapshot, or by its transaction's own time, a caller would see no later read or revocation.
    IF current_setting('transaction_isolation') <> 'read committed' THEN
        RAISE EXCEPTION 'a write for a ticket needs READ COMMITTED';
    END IF;
    SELECT t.* INTO caller
    FROM tickets t JOIN credentials c ON c.id = t.credential_id
    WHERE t.id = ticket_id AND t.role = wanted_role AND t.expires_at > clock_timestamp()
      AND c.revoked_at IS NULL AND (c.expires_at IS NULL OR c.expires_at > clock_timestamp());
    IF NOT FOUND THEN
        PERFORM refuse('FORBIDDEN', '', 'This credential no longer allows the call. Ask the person for a new key.');
    END IF;
    RETURN caller;
END $$;
-- +goose StatementEnd

-- The record of the same call in the last 24 hours, or NULL. It holds a lock until the
-- commit, so that of two equal calls at once the second sees the first.
-- +goose StatementBegin
CREATE FUNCTION earlier_write(caller tickets, client_key bytea, call_fingerprint bytea) RETURNS uuid LANGUAGE plpgsql AS $$
DECLARE
    known_by bytea := coalesce(client_key, call_fingerprint);
    earlier idempotency;
BEGIN
    PERFORM pg_advisory_xact_lock(hashtextextended(caller.team_id || encode(known_by, 'hex'), 0));
    SELECT * INTO earlier FROM idempotency i
    WHERE i.team_id = caller.team_id AND i.key = known_by AND i.created_at > clock_timestamp() - interval '24 hours';
    IF FOUND AND earlier.fingerprint <> call_fingerprint THEN
        PERFORM refuse('CONFLICT', '',
            'This idempotency key was used for a call with other arguments. Send the same arguments, or a new key.');
    END IF;
    RETURN earlier.record_id;
END $$;
-- +goose StatementEnd

-- Writes the idempotency and audit rows that commit with a write.
-- +goose StatementBegin
CREATE FUNCTION record_write(caller tickets, tool text, keys bytea[], call_fingerprint bytea, subject uuid, applied boolean)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO idempotency AS i (team_id, key, fingerprint, record_id)
    SELECT caller.team_id, k, call_fingerprint, subject FROM unnest(keys) k WHERE k IS NOT NULL
    ON CONFLICT (team_id, key) DO UPDATE
        SET fingerprint = excluded.fingerprint, record_id = excluded.record_id, created_at = clock_timestamp()
        WHERE i.created_at <= clock_timestamp() - interval '24 hours';
    INSERT INTO audit_log (team_id, member_id, credential_id, role, action, outcome, subject_id)
    VALUES (caller.team_id, caller.member_id, caller.credential_id, caller.role, tool,
            CASE WHEN applied THEN 'ok' ELSE 'repeat' END, subject);
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE FUNCTION save_finding(
    ticket_id uuid, client_key bytea, call_fingerprint bytea,
    story bytea, story_anchor text, story_url text, story_title text, story_summary text
) RETURNS TABLE (applied boolean, id uuid, url text, title text, created_at timestamptz)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    caller tickets := ticket_holder(ticket_id, 'Scout');
    saved findings;
BEGIN
    -- The story itself tells a repeat, so the key is looked at only for a conflict.
    IF client_key IS NOT NULL THEN
        PERFORM earlier_write(caller, client_key, call_fingerprint);
    END IF;
    LOOP
        INSERT INTO findings (team_id, story_hash, anchor, url, title, summary, credential_id, run_id)
        VALUES (caller.team_id, story, story_anchor, story_url, story_title, story_summary, caller.credential_id, caller.run_id)
        ON CONFLICT (team_id, story_hash) DO NOTHING
        RETURNING * INTO saved;
        applied := FOUND;
        EXIT WHEN applied;
        SELECT * INTO STRICT saved FROM findings f WHERE f.team_id = caller.team_id AND f.story_hash = story;
        EXIT WHEN story_anchor IN ('', saved.anchor) OR saved.anchor = '' OR saved.title = story_title;
        -- Another anchor under another title is another entry of the page, as in a changelog.
        story := sha256(story || convert_to(story_anchor, 'UTF8'));
    END LOOP;
    PERFORM record_write(caller, 'save_finding', ARRAY[client_key], call_fingerprint, saved.id, applied);
    RETURN QUERY SELECT applied, saved.id, saved.url, saved.title, saved.created_at;
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE FUNCTION score_finding(
    ticket_id uuid, client_key bytea, call_fingerprint bytea, finding uuid, new_score integer, new_reason text
) RETURNS TABLE (applied boolean, score integer, reason text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    caller tickets := ticket_holder(ticket_id, 'Curator');
    replayed boolean := false;
BEGIN
    -- Without a key, only the present value makes a repeat: going back to an earlier one is a write.
    IF client_key IS NOT NULL THEN
        replayed := earlier_write(caller, client_key, call_fingerprint) IS NOT NULL;
    END IF;
    SELECT f.score, f.score_reason INTO score, reason FROM findings f
    WHERE f.id = finding AND f.team_id = caller.team_id FOR NO KEY UPDATE;
    IF NOT FOUND THEN
        PERFORM refuse('NOT_FOUND', 'findingId', 'There is no such finding. Take findingId from list_findings.');
    END IF;
    applied := NOT replayed AND (score, reason) IS DISTINCT FROM (new_score, new_reason);
    IF applied THEN
        UPDATE findings f SET score = new_score, score_reason = new_reason WHERE f.id = finding;
        score := new_score;
        reason := new_reason;
    END IF;
    PERFORM record_write(caller, 'score_finding', ARRAY[client_key], call_fingerprint, finding, applied);
    RETURN NEXT;
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE FUNCTION keep_card(
    ticket_id uuid, finding uuid, card_title text, card_description text, encoded bytea, encoding text, width integer, height integer
) RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    caller tickets := ticket_holder(ticket_id, 'Scout');
BEGIN
    INSERT INTO finding_cards (finding_id, team_id, title, description, picture)
    SELECT f.id, f.team_id, card_title, card_description,
           CASE WHEN encoded IS NOT NULL THEN keep_image(f.team_id, encoded, encoding, width, height, 31) END
    FROM findings f
    WHERE f.id = finding AND f.team_id = caller.team_id AND f.credential_id = caller.credential_id
      AND f.created_at > clock_timestamp() - interval '5 minutes'
      AND NOT EXISTS (SELECT FROM finding_cards c WHERE c.finding_id = f.id)
    ON CONFLICT DO NOTHING;
END $$;
-- +goose StatementEnd

-- Without a key, a call is a repeat only while its address is still open: an agent
-- that gives its images no names still gets a new address for each.
-- +goose StatementBegin
CREATE FUNCTION create_upload(ticket_id uuid, client_key bytea, call_fingerprint bytea)
RETURNS TABLE (applied boolean, id uuid, secret uuid, open_until timestamptz, filled boolean)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    caller tickets := ticket_holder(ticket_id, 'Writer');
    most_uploads CONSTANT integer := 500;
    earlier uuid;
    upload uploads;
BEGIN
    PERFORM pg_advisory_xact_lock(hashtextextended('uploads ' || caller.team_id, 0));
    IF client_key IS NOT NULL THEN
        earlier := earlier_write(caller, client_key, call_fingerprint);
        SELECT * INTO upload FROM uploads u WHERE u.id = earlier;
    ELSE
        SELECT * INTO upload FROM uploads u
        WHERE u.team_id = caller.team_id AND u.credential_id = caller.credential_id AND u.fingerprint = call_fingerprint
          AND u.picture IS NULL AND u.open_until > clock_timestamp() + interval '5 minutes'
        ORDER BY u.id DESC LIMIT 1;
    END IF;
    applied := NOT FOUND;
    IF applied THEN
        IF EXISTS (SELECT FROM uploads u WHERE u.team_id = caller.team_id AND u.open_until > clock_timestamp() - interval '23 hours' OFFSET most_uploads - 1) THEN
            PERFORM refuse('LIMIT_REACHED', '', format(
                'The team has made %s uploads in 24 hours, which is the limit. Propose without an image, or wait.', most_uploads));
        END IF;
        INSERT INTO uploads (team_id, credential_id, fingerprint, expires_at)
        SELECT t.id, caller.credential_id, call_fingerprint, clock_timestamp() + t.upload_days * interval '24 hours' FROM teams t WHERE t.id = caller.team_id
        RETURNING * INTO upload;
    END IF;
    PERFORM record_write(caller, 'create_upload', ARRAY[client_key], call_fingerprint, upload.id, applied);
    RETURN QUERY SELECT applied, upload.id, upload.secret, upload.open_until, upload.picture IS NOT NULL;
END $$;
-- +goose StatementEnd

-- Says false if the address is no longer open.
-- +goose StatementBegin
CREATE FUNCTION fill_upload(upload_secret uuid, encoded bytea, encoding text, width integer, height integer)
RETURNS boolean LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
BEGIN
    UPDATE uploads u SET picture = keep_image(u.team_id, encoded, encoding, width, height, extract(day FROM u.expires_at - u.open_until)::integer + 2)
    WHERE u.secret = upload_secret AND u.picture IS NULL AND u.open_until > clock_timestamp();
    RETURN FOUND;
END $$;
-- +goose StatementEnd

-- A drafting service only names pictures, so it can attach none that Pendra did not make.
-- Each of wanted has a part, an alt text, and an uploadId unless it is the cited finding's picture.
-- +goose StatementBegin
CREATE FUNCTION resolve_images(team uuid, wanted jsonb, parts integer, cited_finding uuid) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
    image record;
    resolved jsonb := '[]';
BEGIN
    FOR image IN
        SELECT w.part, w.alt, CASE WHEN w."uploadId" IS NULL THEN c.picture ELSE u.picture END AS picture
        FROM ROWS FROM (jsonb_to_recordset(wanted) AS (part integer, alt text, "uploadId" uuid)) WITH ORDINALITY w
        LEFT JOIN uploads u ON u.id = w."uploadId" AND u.team_id = team
        LEFT JOIN finding_cards c ON c.finding_id = cited_finding
        ORDER BY w.part, w.ordinality LIMIT 41
    LOOP
        IF (image.picture IS NOT NULL AND image.part BETWEEN 0 AND parts - 1 AND length(image.alt) <= 5000) IS NOT TRUE THEN
            PERFORM refuse('INVALID_PARAMETER', 'images', 'An image has expired, or its part or alt text cannot be used.');
        END IF;
        resolved := resolved || jsonb_build_object('part', image.part, 'alt', image.alt, 'picture', image.picture);
    END LOOP;
    RETURN resolved;
END $$;
-- +goose StatementEnd

-- A finding's card has its page's own words, or else only the finding's title.
-- +goose StatementBegin
CREATE FUNCTION resolve_card(cited_finding uuid, part integer) RETURNS jsonb LANGUAGE sql AS $$
    SELECT jsonb_build_object(
        'part', part, 'url', f.url, 'description', coalesce(c.description, ''), 'picture', c.picture,
        'title', coalesce(c.title, CASE WHEN length(f.title) > 300 THEN left(f.title, 299) || '…' ELSE f.title END))
    FROM findings f LEFT JOIN finding_cards c ON c.finding_id = f.id
    WHERE f.id = cited_finding
$$;
-- +goose StatementEnd

-- The lock makes a change of mode or identity wait, so that it sees the caller's proposal.
-- +goose StatementBegin
CREATE FUNCTION lock_account(caller tickets, wanted uuid) RETURNS accounts LANGUAGE plpgsql AS $$
DECLARE
    account accounts;
BEGIN
    SELECT * INTO account FROM accounts a
    WHERE a.id = wanted AND a.team_id = caller.team_id AND (caller.account_ids IS NULL OR a.id = ANY (caller.account_ids))
    FOR KEY SHARE;
    IF NOT FOUND THEN
        PERFORM refuse('NOT_FOUND', 'account', 'There is no such account. Take its name from list_accounts.');
    END IF;
    RETURN account;
END $$;
-- +goose StatementEnd

-- The lock keeps retention from deleting it meanwhile.
-- +goose StatementBegin
CREATE FUNCTION require_finding(caller tickets, cited uuid) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF cited IS NOT NULL AND NOT EXISTS (SELECT FROM findings f WHERE f.id = cited AND f.team_id = caller.team_id FOR KEY SHARE) THEN
        PERFORM refuse('NOT_FOUND', 'findingId', 'There is no such finding. Take findingId from list_findings, or leave it out.');
    END IF;
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE FUNCTION require_future(suggested_time timestamptz) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF suggested_time < clock_timestamp() - interval '5 minutes' THEN
        PERFORM refuse('INVALID_PARAMETER', 'publishAt', format(
            'publishAt is in the past: it is now %s. Give a later time, or leave it out.',
            to_char(clock_timestamp() AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"')));
    END IF;
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE FUNCTION require_room(account accounts, max_pending integer) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF account.status <> 'Active' THEN
        PERFORM refuse('ACCOUNT_INACTIVE', 'account', format(
            'The account %s is %s, and only an Active account takes proposals. The person can mend that under Accounts in the panel.',
            account.name, account.status));
    END IF;
    IF max_pending > 0 THEN
        PERFORM pg_advisory_xact_lock(hashtextextended('pending ' || account.id, 0));
        IF EXISTS (SELECT FROM proposals p WHERE p.account_id = account.id AND p.state = 'Pending' OFFSET max_pending - 1) THEN
            PERFORM refuse('LIMIT_REACHED', 'account', format(
                'The account %s already has %s proposals waiting, which is the limit. Stop until the person has decided some.',
                account.name, max_pending));
        END IF;
    END IF;
END $$;
-- +goose StatementEnd

-- Every proposal of an agent begins here. It is Pending, in the name of the ticket's holder,
-- and its marks are derived so that they cannot be left off.
-- +goose StatementBegin
CREATE FUNCTION insert_proposal(
    caller tickets, proposal_kind text, for_account uuid, reviewer_note text,
    cited_finding uuid DEFAULT NULL, suggested_time timestamptz DEFAULT NULL, cited_comment uuid DEFAULT NULL
) RETURNS uuid LANGUAGE plpgsql AS $$
DECLARE
    a_day_ago CONSTANT timestamptz := clock_timestamp() - interval '24 hours';
    most_origins CONSTANT integer := 100;
    cited CONSTANT uuid := coalesce(cited_finding, cited_comment);
    opened uuid[];
    inserted uuid;
BEGIN
    opened := ARRAY(
        SELECT o.record_id FROM opened_records o
        WHERE o.context_id = caller.context_id AND o.opened_at > a_day_ago AND o.record_id IS DISTINCT FROM cited
        ORDER BY o.opened_at DESC LIMIT most_origins + 1);
    INSERT INTO proposals (
        team_id, kind, account_id, member_id, credential_id, agent_role, run_id, note, finding_id, suggested_at, comment_id,
        external_content_read, drew_on, drew_on_more)
    VALUES (
        caller.team_id, proposal_kind, for_account, caller.member_id, caller.credential_id, caller.role, caller.run_id,
        reviewer_note, cited_finding, suggested_time, cited_comment,
        caller.role IS NOT NULL AND caller.run_id IS NULL AND EXISTS (
            SELECT FROM internet_reads r WHERE r.member_id = caller.member_id AND r.read_at > clock_timestamp() - interval '1 hour'),
        array_remove(cited || opened[:most_origins], NULL), cardinality(opened) > most_origins)
    RETURNING id INTO inserted;
    RETURN inserted;
END $$;
-- +goose StatementEnd

-- record_write for a proposal, whose present state it gives.
-- +goose StatementBegin
CREATE FUNCTION record_proposal(caller tickets, tool text, client_key bytea, call_fingerprint bytea, subject uuid, applied boolean)
RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    IF applied THEN
        PERFORM record_write(caller, tool, ARRAY[client_key, call_fingerprint], call_fingerprint, subject, applied);
        RETURN 'Pending';
    END IF;
    PERFORM record_write(caller, tool, '{}', call_fingerprint, subject, applied);
    RETURN (SELECT state FROM proposals WHERE id = subject);
END $$;
-- +goose StatementEnd

-- The only way in which Writer proposes a post. It can make nothing but a Pending proposal.
-- +goose StatementBegin
CREATE FUNCTION open_proposal(
    ticket_id uuid, client_key bytea, call_fingerprint bytea, max_pending integer,
    for_account uuid, draft_parts text[], cited_finding uuid, reviewer_note text, suggested_time timestamptz,
    draft_images jsonb DEFAULT NULL, card_part integer DEFAULT NULL, linked_article uuid DEFAULT NULL, linked_language text DEFAULT ''
) RETURNS TABLE (applied boolean, id uuid, state text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    caller tickets := ticket_holder(ticket_id, 'Writer');
    account accounts := lock_account(caller, for_account);
    images jsonb := '[]';
    card jsonb;
    address text := '';
BEGIN
    id := earlier_write(caller, client_key, call_fingerprint);
    applied := id IS NULL;
    IF applied THEN
        PERFORM require_room(account, max_pending), require_finding(caller, cited_finding);
        IF coalesce(cardinality(draft_parts), 0) = 0 THEN
            PERFORM refuse('INVALID_PARAMETER', 'text', 'text is required.');
        END IF;
        IF suggested_time IS NOT NULL THEN
            PERFORM require_future(suggested_time);
        END IF;
        IF draft_images IS NOT NULL THEN
            images := resolve_images(caller.team_id, draft_images, cardinality(draft_parts), cited_finding);
        END IF;

        id := insert_proposal(caller, 'post', account.id, reviewer_note, cited_finding, suggested_time);
        IF linked_article IS NOT NULL THEN
            SELECT * INTO address, card FROM link_article(caller.team_id, id, linked_article, linked_language, card_part, draft_parts);
        ELSIF card_part BETWEEN 0 AND cardinality(draft_parts) - 1 THEN
            card := resolve_card(cited_finding, card_part);
        END IF;
        INSERT INTO revisions (proposal_id, number, team_id, parts, language, account_id, identity, mode, images, card, appended_address)
        VALUES (id, 1, caller.team_id, draft_parts, account.language, account.id, account.identity, account.mode, images, card, address);
    END IF;
    state := record_proposal(caller, 'propose_post', client_key, call_fingerprint, id, applied);
    RETURN NEXT;
END $$;
-- +goose StatementEnd
