-- +goose Up

-- The queue's order: by the time at which a post goes out, or else at which it was proposed.
-- Each of its filters picks ranges of this index.
CREATE INDEX proposals_queued ON proposals (
    listed_under, state, (external_content_read OR warnings <> '[]'), (coalesce(due_at, created_at)), id)
    WHERE state IN ('Pending', 'Approved', 'Publishing', 'Failed', 'Unconfirmed');

-- What the queue is searched by. A proposal leaves it when it is settled, so it does not grow with history.
CREATE TABLE queued_words (
    proposal_id uuid PRIMARY KEY REFERENCES proposals ON DELETE CASCADE,
    team_id     uuid NOT NULL,
    words       tsvector NOT NULL
);
CREATE INDEX queued_words_search ON queued_words USING gin (filed_under(team_id::text, words)) WITH (fastupdate = off);

-- +goose StatementBegin
CREATE FUNCTION forget_words() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
BEGIN
    DELETE FROM queued_words WHERE proposal_id = NEW.id;
    RETURN NEW;
END $$;
-- +goose StatementEnd
CREATE TRIGGER leaves_queue AFTER UPDATE OF state ON proposals FOR EACH ROW
    WHEN (NEW.state IN ('Published', 'Simulated', 'Rejected', 'Dropped')) EXECUTE FUNCTION forget_words();

-- A member's own post. It is Pending, and cannot pass for an agent's: it has no credential, role or mark.
-- A form that is sent again within a day gives its first proposal, and says whether it then held something else.
-- +goose StatementBegin
CREATE FUNCTION write_post(
    author uuid, form_key bytea, form_fingerprint bytea,
    for_account uuid, draft_parts text[], draft_images jsonb, draft_card jsonb, suggested_time timestamptz
) RETURNS TABLE (applied boolean, differs boolean, id uuid)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    account accounts;
    caller tickets;
BEGIN
    -- The lock makes a change of mode or identity wait, so that it sees this proposal.
    SELECT a.* INTO STRICT account FROM accounts a JOIN members m ON m.team_id = a.team_id
    WHERE a.id = for_account AND m.id = author FOR KEY SHARE OF a;

    caller.team_id := account.team_id;
    id := earlier_write(caller, NULL, form_key);
    applied := id IS NULL;
    differs := NOT applied AND earlier_write(caller, NULL, form_fingerprint) IS DISTINCT FROM id;
    IF applied THEN
        INSERT INTO proposals AS p (team_id, kind, account_id, member_id, suggested_at)
        VALUES (account.team_id, 'post', account.id, author, suggested_time) RETURNING p.id INTO id;
        INSERT INTO revisions (proposal_id, number, team_id, parts, language, account_id, identity, mode, images, card)
        VALUES (id, 1, account.team_id, draft_parts, account.language, account.id, account.identity, account.mode, draft_images, draft_card);
        INSERT INTO idempotency (team_id, key, fingerprint, record_id)
        SELECT account.team_id, known_by, known_by, id FROM unnest(ARRAY[form_key, form_fingerprint]) known_by
        ON CONFLICT (team_id, key) DO UPDATE SET record_id = excluded.record_id, created_at = clock_timestamp();
    END IF;
    RETURN NEXT;
END $$;
-- +goose StatementEnd
