-- +goose Up

ALTER TABLE teams ADD COLUMN checklist_hidden boolean NOT NULL DEFAULT false;

ALTER TABLE members
    -- Empty to follow the system.
    ADD COLUMN theme      text NOT NULL DEFAULT '' CHECK (theme IN ('', 'light', 'dark')),
    -- Whom an owner invited. The row is an invitation for as long as it has no username.
    ADD COLUMN invited_as text NOT NULL DEFAULT '',
    -- The row stays, so that history keeps the name.
    ADD COLUMN removed_at timestamptz,
    DROP CONSTRAINT members_username_key;
CREATE UNIQUE INDEX members_username ON members (username) WHERE removed_at IS NULL;

-- The owner who was shown the link. NULL for the command line.
ALTER TABLE member_links ADD COLUMN made_by uuid REFERENCES members ON DELETE CASCADE;

ALTER TABLE sign_ins
    ADD COLUMN id      uuid NOT NULL DEFAULT new_id(),
    ADD COLUMN browser text NOT NULL DEFAULT '';
CREATE INDEX sign_ins_member ON sign_ins (member_id);

-- A browser in which a member has signed in counts its own wrong passwords, so that a stranger's do not hold it up.
CREATE TABLE known_browsers (
    token_hash      bytea PRIMARY KEY,
    team_id         uuid NOT NULL,
    member_id       uuid NOT NULL REFERENCES members ON DELETE CASCADE,
    failed_sign_ins integer NOT NULL DEFAULT 0,
    created_at      timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX known_browsers_member ON known_browsers (member_id, created_at);

-- What Pendra added by itself, and offers to take away.
ALTER TABLE accounts ADD COLUMN sample text NOT NULL DEFAULT '' CHECK (sample IN ('', 'starter', 'demo'));
ALTER TABLE credentials ADD COLUMN demo boolean NOT NULL DEFAULT false;

-- last_error as scout-svc phrased it, for a person who reads another language.
ALTER TABLE sources ADD COLUMN last_error_phrase bytea CHECK (length(last_error_phrase) <= 2048);

-- The hashes of the pictures that a revision holds.
-- +goose StatementBegin
CREATE FUNCTION held_images(r revisions) RETURNS SETOF text LANGUAGE sql IMMUTABLE AS $$
    SELECT jsonb_path_query(jsonb_build_array(r.images, r.card), 'strict $.**.hash', silent => true) #>> '{}'
$$;
-- +goose StatementEnd

-- Once the demo's last account has gone, its keys end, and so do its findings that no proposal drew on.
-- +goose StatementBegin
CREATE FUNCTION clear_demo(team uuid) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    key credentials;
BEGIN
    IF EXISTS (SELECT FROM accounts WHERE team_id = team AND sample = 'demo' AND mode = 'DryRun' AND identity = '') THEN
        RETURN;
    END IF;
    FOR key IN UPDATE credentials SET revoked_at = coalesce(revoked_at, now()) WHERE team_id = team AND demo RETURNING * LOOP
        DELETE FROM findings f
        WHERE f.team_id = team AND f.created_at BETWEEN key.created_at AND key.expires_at AND f.credential_id = key.id
          AND NOT EXISTS (SELECT FROM proposals p WHERE p.team_id = team AND p.created_at > f.created_at AND f.id = ANY (p.drew_on));
    END LOOP;
END $$;
-- +goose StatementEnd

-- The only way in which an account, and with it a proposal, is deleted. It says false, and
-- changes nothing, while one of its posts is being sent.
-- +goose StatementBegin
CREATE FUNCTION remove_account(team uuid, account uuid) RETURNS boolean
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    kind text;
    pictures text[];
    records uuid[];
BEGIN
    SELECT sample INTO STRICT kind FROM accounts WHERE team_id = team AND id = account FOR UPDATE;
    -- With these locked, no publisher can claim one.
    PERFORM FROM proposals WHERE account_id = account AND state IN ('Pending', 'Approved', 'Publishing', 'Failed', 'Unconfirmed')
    ORDER BY id FOR UPDATE;
    IF EXISTS (SELECT FROM proposals WHERE account_id = account AND state = 'Publishing') THEN
        RETURN false;
    END IF;

    pictures := ARRAY(
        SELECT DISTINCT held_images(r) FROM proposals p JOIN revisions r ON r.proposal_id = p.id
        WHERE p.account_id = account AND (r.images <> '[]' OR r.card IS NOT NULL));
    records := account || ARRAY(
        SELECT id FROM proposals WHERE account_id = account UNION ALL SELECT id FROM comments WHERE account_id = account
        UNION ALL SELECT id FROM runs WHERE team_id = team AND account_id = account);
    DELETE FROM accounts WHERE id = account;
    DELETE FROM idempotency WHERE team_id = team AND record_id IN (SELECT unnest(records));
    DELETE FROM opened_records WHERE team_id = team AND record_id IN (SELECT unnest(records));
    DELETE FROM told_alarms WHERE team_id = team AND strpos(key, account::text) > 0;
    DELETE FROM webhook_events WHERE team_id = team AND position(convert_to(account::text, 'UTF8') IN body) > 0;
    UPDATE tickets SET account_ids = array_remove(account_ids, account) WHERE team_id = team AND account = ANY (account_ids);

    -- A key for this account alone ends.
    UPDATE credentials
    SET account_ids = array_remove(account_ids, account), revoked_at = coalesce(revoked_at, CASE WHEN account_ids <@ ARRAY[account] THEN now() END)
    WHERE team_id = team AND account = ANY (account_ids);

    -- The lock comes first, so that the next statement sees any revision that was about to take one.
    IF pictures <> '{}' THEN
        PERFORM FROM images WHERE team_id = team AND hash = ANY (pictures) ORDER BY hash FOR UPDATE;
        pictures := ARRAY(
            SELECT unnest(pictures)
            EXCEPT SELECT held_images(r) FROM revisions r WHERE r.team_id = team AND (r.images <> '[]' OR r.card IS NOT NULL));
        DELETE FROM images WHERE team_id = team AND hash IN (
            SELECT unnest(pictures)
            EXCEPT SELECT picture ->> 'hash' FROM uploads WHERE team_id = team
            EXCEPT SELECT picture ->> 'hash' FROM finding_cards WHERE team_id = team);
        -- The rest outlast the uploads and cards that name them.
        UPDATE images SET expires_at = now() + interval '31 days' WHERE team_id = team AND hash = ANY (pictures);
    END IF;

    IF kind = 'demo' THEN
        PERFORM clear_demo(team);
    END IF;
    RETURN true;
END $$;
-- +goose StatementEnd
