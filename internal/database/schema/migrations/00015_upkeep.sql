-- +goose Up

-- What the gateway last saw of itself and of each role's service, most of which queue-svc cannot reach.
CREATE TABLE service_reports (
    service    text PRIMARY KEY CHECK (service ~ '^[a-z]{1,32}$'),
    ready      boolean NOT NULL,
    checked_at timestamptz NOT NULL
);

-- Retention --------------------------------------------------------------------------------
-- Each function deletes one batch, passes over what is in use, and says whether more may be left.

-- Whatever reads these rows checks their time itself.
-- +goose StatementBegin
CREATE FUNCTION delete_expired() RETURNS boolean LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    batch CONSTANT integer := 1000;
    kind record;
    deleted integer;
    more boolean := false;
BEGIN
    FOR kind IN SELECT * FROM (VALUES
        ('tickets', 'expires_at', '0'), ('readable_addresses', 'expires_at', '0'), ('member_links', 'expires_at', '0'),
        ('sign_ins', 'expires_at', '0'), ('consents', 'expires_at', '0'), ('pairing_links', 'expires_at', '0'),
        ('uploads', 'expires_at', '0'), ('finding_cards', 'expires_at', '0'), ('images', 'expires_at', '0'),
        ('opened_records', 'opened_at', '24 hours'), ('idempotency', 'created_at', '24 hours'),
        ('read_quotas', 'day', '2 days'), ('handled_updates', 'handled_at', '2 days'), ('model_use', 'day', '400 days')
    ) kinds (name, since, kept) LOOP
        EXECUTE format(
            'DELETE FROM %1$I WHERE ctid = ANY (ARRAY(SELECT ctid FROM %1$I WHERE %2$I < now() - $1 LIMIT $2 FOR UPDATE SKIP LOCKED))',
            kind.name, kind.since) USING kind.kept::interval, batch;
        GET DIAGNOSTICS deleted = ROW_COUNT;
        more := more OR deleted = batch;
    END LOOP;
    RETURN more;
END $$;
-- +goose StatementEnd

-- A proposal's drew_on also holds the finding or comment that it cites.
CREATE INDEX proposals_drawing_on ON proposals USING gin (drew_on) WITH (fastupdate = off) WHERE drew_on <> '{}';

-- +goose StatementBegin
CREATE FUNCTION is_drawn_on(record uuid) RETURNS boolean LANGUAGE plpgsql STABLE SET enable_seqscan = off AS $$
BEGIN
    RETURN EXISTS (SELECT FROM proposals WHERE drew_on <> '{}' AND drew_on @> ARRAY[record]);
END $$;
-- +goose StatementEnd

CREATE INDEX comments_to_delete ON comments (team_id, state_changed_at) WHERE state <> 'Flagged' AND reply_id IS NULL;

-- +goose StatementBegin
CREATE FUNCTION has_open_proposal(run uuid) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (SELECT FROM proposals WHERE run_id = run AND state NOT IN ('Published', 'Simulated', 'Rejected', 'Dropped'))
$$;
-- +goose StatementEnd

-- Holds a team to its retention. What a proposal drew on stays for as long as the proposal does, and so does what an agent
-- has open. Rows are locked first, so that the deletion sees a proposal that was about to cite one.
-- +goose StatementBegin
CREATE FUNCTION delete_old_records(of_team uuid) RETURNS boolean LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    batch CONSTANT integer := 1000;
    team teams;
    old_runs uuid[];
    old_findings uuid[];
    old_comments uuid[];
BEGIN
    SELECT * INTO team FROM teams WHERE id = of_team;

    -- A run takes its steps and their events with it, so its batches are smaller.
    old_runs := ARRAY(
        SELECT r.id FROM runs r
        WHERE r.team_id = team.id AND r.created_at < now() - team.run_days * interval '1 day' AND r.state <> 'Running'
          AND r.ended_at < now() - team.run_days * interval '1 day' AND NOT has_open_proposal(r.id)
        LIMIT batch / 10 FOR UPDATE OF r SKIP LOCKED);
    -- A draft is proposed under the lock of its step.
    PERFORM FROM steps WHERE run_id = ANY (old_runs) FOR UPDATE;
    old_runs := ARRAY(SELECT id FROM unnest(old_runs) id WHERE NOT has_open_proposal(id));
    -- The history names the key of a stage that proposed.
    UPDATE credentials c SET run_id = NULL, revoked_at = coalesce(c.revoked_at, now())
    WHERE c.run_id = ANY (old_runs) AND EXISTS (SELECT FROM proposals p WHERE p.run_id = c.run_id AND p.credential_id = c.id);
    DELETE FROM runs WHERE id = ANY (old_runs);

    old_findings := ARRAY(
        SELECT f.id FROM findings f
        WHERE f.team_id = team.id AND f.created_at < now() - team.finding_days * interval '1 day' AND NOT is_drawn_on(f.id)
          AND f.id NOT IN (SELECT o.record_id FROM opened_records o WHERE o.team_id = team.id)
          AND f.id NOT IN (SELECT unnest(array_remove(r.finding_id || r.drew_on, NULL)) FROM runs r WHERE r.team_id = team.id)
        LIMIT batch FOR UPDATE OF f SKIP LOCKED);
    DELETE FROM findings WHERE id = ANY (old_findings) AND NOT is_drawn_on(id);

    -- A flagged one waits for a person.
    old_comments := ARRAY(
        SELECT c.id FROM comments c
        WHERE c.team_id = team.id AND c.state_changed_at < now() - team.comment_days * interval '1 day'
          AND c.state <> 'Flagged' AND c.reply_id IS NULL AND NOT is_drawn_on(c.id)
          AND c.id NOT IN (SELECT o.record_id FROM opened_records o WHERE o.team_id = team.id)
        LIMIT batch FOR UPDATE OF c SKIP LOCKED);
    DELETE FROM comments WHERE id = ANY (old_comments) AND NOT is_drawn_on(id);

    RETURN batch IN (10 * cardinality(old_runs), cardinality(old_findings), cardinality(old_comments));
END $$;
-- +goose StatementEnd

-- Deletion ---------------------------------------------------------------------------------

-- A member's row and those of their keys stay, with a name and no secret, since the history names them.
-- +goose StatementBegin
CREATE FUNCTION remove_member(team uuid, member uuid) RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    keys uuid[];
BEGIN
    DELETE FROM told_alarms WHERE team_id = team AND listener_id IN (SELECT id FROM chats WHERE member_id = member);
    -- Without a password, their Telegram pairing ends too.
    UPDATE members
    SET removed_at = now(), password_hash = NULL, language = DEFAULT, theme = DEFAULT, failed_sign_ins = DEFAULT, next_sign_in_at = DEFAULT
    WHERE team_id = team AND id = member;
    IF NOT FOUND THEN
        RETURN;
    END IF;
    PERFORM end_run(id, 'Cancelled', '') FROM runs WHERE team_id = team AND member_id = member AND state = 'Running';
    WITH ended AS (
        UPDATE credentials
        SET revoked_at = coalesce(revoked_at, now()), secret_hash = CASE WHEN secret_hash IS NOT NULL THEN uuid_send(gen_random_uuid()) END
        WHERE team_id = team AND member_id = member RETURNING id)
    SELECT array_agg(id) INTO keys FROM ended;
    DELETE FROM oauth_grants WHERE credential_id = ANY (keys);
    DELETE FROM tickets WHERE credential_id = ANY (keys);
    DELETE FROM uploads WHERE team_id = team AND credential_id = ANY (keys);
    DELETE FROM member_links WHERE member IN (member_id, made_by);
    DELETE FROM sign_ins WHERE member_id = member;
    DELETE FROM known_browsers WHERE member_id = member;
    DELETE FROM consents WHERE member_id = member;
    DELETE FROM internet_reads WHERE member_id = member;
END $$;
-- +goose StatementEnd

-- Deletes every row of a team. It says false, and changes nothing, while one of its posts is being sent.
-- +goose StatementBegin
CREATE FUNCTION remove_team(team uuid) RETURNS boolean LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    holder regclass;
BEGIN
    -- With these locked, nothing can be proposed or claimed. Accounts come first, as they do for a proposal.
    PERFORM FROM accounts WHERE team_id = team ORDER BY id FOR UPDATE;
    PERFORM FROM teams WHERE id = team FOR UPDATE;
    PERFORM FROM proposals WHERE team_id = team AND state IN ('Pending', 'Approved', 'Publishing', 'Failed', 'Unconfirmed') ORDER BY id FOR UPDATE;
    IF EXISTS (SELECT FROM proposals WHERE team_id = team AND state = 'Publishing') THEN
        RETURN false;
    END IF;
    DELETE FROM teams WHERE id = team;
    -- The busiest tables are spared a foreign key.
    FOR holder IN
        SELECT c.oid FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid AND a.attname = 'team_id'
        WHERE c.relnamespace = 'public'::regnamespace AND c.relkind = 'r'
    LOOP
        EXECUTE format('DELETE FROM %s WHERE team_id = $1', holder) USING team;
    END LOOP;
    RETURN true;
END $$;
-- +goose StatementEnd
