-- +goose Up

-- Settings ---------------------------------------------------------------------------------

CREATE TABLE providers (
    id         uuid PRIMARY KEY DEFAULT new_id(),
    team_id    uuid NOT NULL REFERENCES teams ON DELETE CASCADE,
    name       text NOT NULL,
    kind       text NOT NULL CHECK (kind IN ('anthropic', 'openai')),
    base_url   text NOT NULL,
    -- Sealed to studio-svc; empty for a server without keys.
    sealed_key bytea NOT NULL,
    -- For the stages that name none.
    model      text NOT NULL,
    -- What the last test found. Like every problem below, this one is a say.Phrase.
    tested_at  timestamptz,
    problem    text NOT NULL DEFAULT '',
    offered    text[] NOT NULL DEFAULT '{}'
);
CREATE UNIQUE INDEX providers_name ON providers (team_id, lower(name));

-- A team has a row from its first provider on. Days are UTC's.
CREATE TABLE studios (
    team_id      uuid PRIMARY KEY REFERENCES teams ON DELETE CASCADE,
    stage_turns  integer NOT NULL DEFAULT 20,
    run_minutes  integer NOT NULL DEFAULT 30,
    run_tokens   integer NOT NULL DEFAULT 600000,
    day_turns    integer NOT NULL DEFAULT 500,
    day_minutes  integer NOT NULL DEFAULT 180,
    day_tokens   integer NOT NULL DEFAULT 2000000,

    -- The daily chain. It is off while due_at is NULL, which was worked out for due_zone.
    chain_minute integer NOT NULL DEFAULT 420 CHECK (chain_minute BETWEEN 0 AND 1439),
    due_at       timestamptz,
    due_zone     text NOT NULL DEFAULT '',
    min_score    integer NOT NULL DEFAULT 70,
    -- For each account: how many a run proposes, and how many Pending ones make its queue full.
    most_posts   integer NOT NULL DEFAULT 2,
    most_waiting integer NOT NULL DEFAULT 5
);

CREATE TABLE chain_accounts (
    account_id uuid PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
    team_id    uuid NOT NULL
);
CREATE INDEX chain_accounts_team ON chain_accounts (team_id);

-- A team's own stages, and its changes to those that ship. What is empty or NULL is the default.
CREATE TABLE stages (
    team_id     uuid NOT NULL REFERENCES teams ON DELETE CASCADE,
    name        text NOT NULL CHECK (name ~ '^[a-z0-9-]{1,32}$'),
    role        text NOT NULL,
    gives       text NOT NULL CHECK (gives IN ('notes', 'post')),
    follows     text NOT NULL,
    optional    boolean NOT NULL,
    provider_id uuid REFERENCES providers ON DELETE SET NULL,
    model       text NOT NULL,
    instruction text NOT NULL,
    created_at  timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (team_id, name)
);

CREATE TABLE account_instructions (
    team_id     uuid NOT NULL,
    stage       text NOT NULL,
    account_id  uuid NOT NULL REFERENCES accounts ON DELETE CASCADE,
    instruction text NOT NULL,
    PRIMARY KEY (team_id, stage, account_id)
);

-- Runs -------------------------------------------------------------------------------------

-- A studio draft, or one round of the daily chain.
CREATE TABLE runs (
    id              uuid PRIMARY KEY DEFAULT new_id(),
    team_id         uuid NOT NULL REFERENCES teams ON DELETE CASCADE,
    kind            text NOT NULL CHECK (kind IN ('draft', 'chain')),
    -- Who last started it.
    member_id       uuid NOT NULL,
    -- The agent's, if one asked for it.
    credential_id   uuid,
    -- The local date of a chain that ran by the clock.
    slot            date,
    created_at      timestamptz NOT NULL DEFAULT clock_timestamp(),

    -- A draft's subject and marks. It has its own copy of the finding, which it may outlast.
    account_id      uuid REFERENCES accounts ON DELETE CASCADE CHECK ((kind = 'draft') = (account_id IS NOT NULL)),
    brief           text NOT NULL DEFAULT '' CHECK (length(brief) <= 8000),
    finding_id      uuid,
    finding_url     text NOT NULL DEFAULT '',
    finding_title   text NOT NULL DEFAULT '',
    finding_summary text NOT NULL DEFAULT '',
    read_internet   boolean NOT NULL DEFAULT false,
    drew_on         uuid[] NOT NULL DEFAULT '{}',

    state           text NOT NULL DEFAULT 'Running' CHECK (state IN ('Running', 'Done', 'Failed', 'Cancelled')),
    problem         text NOT NULL DEFAULT '' CHECK (length(problem) <= 8000),
    ended_at        timestamptz,
    -- The limits count from here. Running a stage again sets these three back.
    started_at      timestamptz NOT NULL DEFAULT clock_timestamp(),
    seconds         double precision NOT NULL DEFAULT 0,
    tokens          bigint NOT NULL DEFAULT 0,
    -- The replica that works on it, when that last said so, and how many have stopped without a word.
    lease           uuid,
    held_at         timestamptz,
    takeovers       integer NOT NULL DEFAULT 0,
    UNIQUE (team_id, slot)
);
CREATE INDEX runs_newest ON runs (team_id, created_at, id);
CREATE INDEX runs_chain ON runs (team_id, created_at) WHERE kind = 'chain';
CREATE INDEX runs_live ON runs (team_id) WHERE state = 'Running';
CREATE UNIQUE INDEX runs_one_chain ON runs (team_id) WHERE kind = 'chain' AND state = 'Running';

ALTER TABLE credentials ADD FOREIGN KEY (run_id) REFERENCES runs ON DELETE CASCADE;
CREATE INDEX credentials_run ON credentials (run_id) WHERE run_id IS NOT NULL;
CREATE INDEX proposals_of_run ON proposals (run_id) WHERE run_id IS NOT NULL;

-- One stage's turn in a run, with the settings that it had when it was planned.
CREATE TABLE steps (
    id            uuid PRIMARY KEY DEFAULT new_id(),
    team_id       uuid NOT NULL,
    run_id        uuid NOT NULL REFERENCES runs ON DELETE CASCADE,
    -- They run by number. A stage that is run again has a new number and its old place.
    number        integer NOT NULL CHECK (number <= 200),
    place         integer NOT NULL,
    stage         text NOT NULL CHECK (length(stage) <= 32),
    role          text NOT NULL CHECK (role IN ('Scout', 'Curator', 'Writer', 'Analyst')),
    gives         text NOT NULL CHECK (gives IN ('notes', 'post')),
    account_id    uuid REFERENCES accounts ON DELETE CASCADE,
    provider_id   uuid NOT NULL,
    provider      text NOT NULL CHECK (length(provider) <= 100),
    model         text NOT NULL CHECK (length(model) <= 200),
    instruction   text NOT NULL CHECK (length(instruction) <= 20000),
    -- What the person asked of a stage that they ran again.
    wish          text NOT NULL DEFAULT '' CHECK (length(wish) <= 2000),

    state         text NOT NULL DEFAULT 'Waiting' CHECK (state IN ('Waiting', 'Running', 'Done', 'Skipped', 'Failed', 'Cancelled')),
    problem       text NOT NULL DEFAULT '' CHECK (length(problem) <= 8000),
    -- The parts of a post, or notes as one part.
    result        text[] NOT NULL DEFAULT '{}' CHECK (
        cardinality(result) <= 25 AND coalesce(array_ndims(result), 1) = 1 AND array_position(result, NULL) IS NULL
        AND length(array_to_string(result, '')) <= 110000),
    turns         integer NOT NULL DEFAULT 0,
    input_tokens  bigint NOT NULL DEFAULT 0,
    output_tokens bigint NOT NULL DEFAULT 0,
    started_at    timestamptz,
    ended_at      timestamptz,
    proposal_id   uuid,
    UNIQUE (run_id, number)
);

-- What happened in a step: a tool call, or something that went wrong with the model.
CREATE TABLE step_events (
    id        uuid PRIMARY KEY DEFAULT new_id(),
    team_id   uuid NOT NULL,
    step_id   uuid NOT NULL REFERENCES steps ON DELETE CASCADE,
    -- 'briefing' is a call that Pendra made for the model before its first turn.
    kind      text NOT NULL CHECK (kind IN ('briefing', 'call', 'slip')),
    tool      text NOT NULL CHECK (length(tool) <= 100),
    arguments text NOT NULL CHECK (length(arguments) <= 2000),
    -- A refusal's code, or empty.
    code      text NOT NULL CHECK (length(code) <= 40),
    problem   text NOT NULL CHECK (length(problem) <= 8000)
);
CREATE INDEX step_events_in_order ON step_events (step_id, id);

CREATE TABLE model_use (
    team_id uuid NOT NULL REFERENCES teams ON DELETE CASCADE,
    day     date NOT NULL,
    turns   integer NOT NULL DEFAULT 0,
    seconds double precision NOT NULL DEFAULT 0,
    tokens  bigint NOT NULL DEFAULT 0,
    PRIMARY KEY (team_id, day)
);

-- Starting a run ---------------------------------------------------------------------------

-- plan is a list of stage.Step.
-- +goose StatementBegin
CREATE FUNCTION add_steps(run uuid, plan jsonb) RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    most_running CONSTANT integer := 5;
    r runs;
BEGIN
    SELECT * INTO STRICT r FROM runs WHERE id = run;
    PERFORM pg_advisory_xact_lock(hashtextextended('runs ' || r.team_id, 0));
    IF r.kind = 'draft' AND EXISTS (SELECT FROM runs WHERE team_id = r.team_id AND kind = 'draft' AND state = 'Running' OFFSET most_running) THEN
        PERFORM refuse('LIMIT_REACHED', 'runs', format('The team has %s drafts under way, which is the limit. Wait for one to end.', most_running));
    END IF;
    INSERT INTO steps (team_id, run_id, number, place, stage, role, gives, account_id, provider_id, provider, model, instruction, wish)
    SELECT r.team_id, run, p.ordinality + (SELECT coalesce(max(number), 0) FROM steps WHERE run_id = run), p.place, p.stage, p.role, p.gives,
           coalesce(r.account_id, p.account), p."providerId", p.provider, p.model, p.instruction, p.wish
    FROM ROWS FROM (jsonb_to_recordset(plan) AS (
        place integer, stage text, role text, gives text, account uuid, "providerId" uuid, provider text, model text, instruction text, wish text
    )) WITH ORDINALITY p;
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE FUNCTION insert_draft(caller tickets, account accounts, subject text, cited_finding uuid, plan jsonb) RETURNS uuid LANGUAGE plpgsql AS $$
DECLARE
    finding findings;
    inserted uuid;
BEGIN
    PERFORM require_room(account, 0), require_finding(caller, cited_finding);
    SELECT * INTO finding FROM findings WHERE id = cited_finding;
    INSERT INTO runs (team_id, kind, member_id, credential_id, account_id, brief, finding_id, finding_url, finding_title, finding_summary)
    VALUES (caller.team_id, 'draft', caller.member_id, caller.credential_id, account.id, subject,
            finding.id, coalesce(finding.url, ''), coalesce(finding.title, ''), coalesce(finding.summary, ''))
    RETURNING id INTO inserted;
    PERFORM add_steps(inserted, plan);
    RETURN inserted;
END $$;
-- +goose StatementEnd

-- The only way in which studio-svc starts a run: a draft, for an Operator who has just called.
-- +goose StatementBegin
CREATE FUNCTION open_draft(ticket_id uuid, client_key bytea, call_fingerprint bytea, for_account uuid, subject text, cited_finding uuid, plan jsonb)
RETURNS TABLE (applied boolean, id uuid) LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    caller tickets := ticket_holder(ticket_id, 'Operator');
    account accounts := lock_account(caller, for_account);
BEGIN
    id := earlier_write(caller, client_key, call_fingerprint);
    applied := id IS NULL;
    IF applied THEN
        id := insert_draft(caller, account, subject, cited_finding, plan);
    END IF;
    PERFORM record_write(caller, 'propose_studio_draft', CASE WHEN applied THEN ARRAY[client_key, call_fingerprint] END, call_fingerprint, id, applied);
    RETURN NEXT;
END $$;
-- +goose StatementEnd

-- A member in the panel, in the shape of an agent's ticket.
-- +goose StatementBegin
CREATE FUNCTION member_as_caller(author uuid) RETURNS tickets LANGUAGE plpgsql AS $$
DECLARE
    caller tickets;
BEGIN
    SELECT team_id, id, 'Studio' INTO STRICT caller.team_id, caller.member_id, caller.role FROM members WHERE id = author;
    RETURN caller;
END $$;
-- +goose StatementEnd

-- open_draft for a member. A form that is sent twice makes one run.
-- +goose StatementBegin
CREATE FUNCTION write_draft(author uuid, form_key bytea, for_account uuid, subject text, cited_finding uuid, plan jsonb)
RETURNS TABLE (applied boolean, id uuid) LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    caller tickets := member_as_caller(author);
    account accounts := lock_account(caller, for_account);
BEGIN
    id := earlier_write(caller, NULL, form_key);
    applied := id IS NULL;
    IF applied THEN
        id := insert_draft(caller, account, subject, cited_finding, plan);
        INSERT INTO idempotency (team_id, key, fingerprint, record_id) VALUES (caller.team_id, form_key, form_key, id)
        ON CONFLICT (team_id, key) DO UPDATE SET record_id = excluded.record_id, created_at = clock_timestamp();
    END IF;
    RETURN NEXT;
END $$;
-- +goose StatementEnd

-- Working on a run -------------------------------------------------------------------------

-- +goose StatementBegin
CREATE FUNCTION lease_length() RETURNS interval LANGUAGE sql IMMUTABLE AS $$ SELECT interval '15 seconds' $$;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE FUNCTION claim_run(new_lease uuid) RETURNS SETOF runs LANGUAGE sql SECURITY DEFINER SET search_path = public, pg_temp AS $$
    UPDATE runs SET takeovers = takeovers + (lease IS NOT NULL)::integer, lease = new_lease, held_at = clock_timestamp()
    WHERE id = (
        SELECT id FROM runs WHERE state = 'Running' AND (lease IS NULL OR held_at < clock_timestamp() - lease_length())
        ORDER BY started_at LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED)
    RETURNING *
$$;
-- +goose StatementEnd

-- Locks a run for its holder, renews the lease, and counts the time since the last call.
-- Every write of a worker begins here, so one that was cancelled or taken over writes nothing.
-- +goose StatementBegin
CREATE FUNCTION hold_run(held uuid) RETURNS uuid LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    r runs;
    worked double precision;
BEGIN
    SELECT * INTO r FROM runs WHERE lease = held AND state = 'Running' FOR NO KEY UPDATE;
    IF NOT FOUND THEN
        PERFORM refuse('CONFLICT', 'lease', 'This run has ended, or another replica has taken it over.');
    END IF;
    -- A longer gap is a machine that slept.
    worked := extract(epoch FROM least(clock_timestamp() - r.held_at, lease_length()));
    UPDATE runs SET held_at = clock_timestamp(), seconds = seconds + worked WHERE id = r.id;
    INSERT INTO model_use AS u (team_id, day, seconds) VALUES (r.team_id, (now() AT TIME ZONE 'UTC')::date, worked)
    ON CONFLICT (team_id, day) DO UPDATE SET seconds = u.seconds + worked;
    RETURN r.id;
END $$;
-- +goose StatementEnd

-- Hands a run back, for a replica that is stopping.
-- +goose StatementBegin
CREATE FUNCTION release_run(held uuid) RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    run CONSTANT uuid := hold_run(held);
BEGIN
    UPDATE runs SET lease = NULL WHERE id = run;
END $$;
-- +goose StatementEnd

-- A step's credential ends with it. A draft keeps what the step read, and so does its member's mark.
-- +goose StatementBegin
CREATE FUNCTION follow_step() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    r runs;
BEGIN
    UPDATE credentials SET revoked_at = now() WHERE run_id = NEW.run_id AND revoked_at IS NULL;
    UPDATE runs SET read_internet = read_internet OR NEW.role = 'Scout', drew_on = ARRAY(
        SELECT unnest(drew_on) UNION SELECT record_id FROM opened_records WHERE context_id = NEW.run_id ORDER BY 1)
    WHERE id = NEW.run_id AND kind = 'draft' RETURNING * INTO r;
    IF FOUND AND NEW.role = 'Scout' THEN
        INSERT INTO internet_reads (member_id, team_id, read_at) VALUES (r.member_id, r.team_id, clock_timestamp())
        ON CONFLICT (member_id) DO UPDATE SET read_at = excluded.read_at;
    END IF;
    RETURN NEW;
END $$;
-- +goose StatementEnd
CREATE TRIGGER followed AFTER UPDATE OF state ON steps FOR EACH ROW
    WHEN (NEW.state = 'Running' OR OLD.state = 'Running') EXECUTE FUNCTION follow_step();

-- Sets tokens aside for one turn before the model is called, so that neither runs side by side nor a kill can get past a limit.
-- It gives the most that the model may write, or else the name of the limit that leaves no room.
-- +goose StatementBegin
CREATE FUNCTION reserve_turn(held uuid, step uuid, reading bigint, least_output integer, most_output integer)
RETURNS TABLE (output integer, reached text) LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    run CONSTANT uuid := hold_run(held);
    r runs;
    limits studios;
    today model_use;
BEGIN
    SELECT * INTO STRICT r FROM runs WHERE id = run;
    SELECT * INTO STRICT limits FROM studios WHERE team_id = r.team_id;
    SELECT * INTO STRICT today FROM model_use WHERE team_id = r.team_id AND day = (now() AT TIME ZONE 'UTC')::date;
    output := greatest(0, least(most_output, limits.run_tokens - r.tokens - reading, limits.day_tokens - today.tokens - reading));
    reached := CASE
        WHEN limits.day_tokens - today.tokens - reading < least_output THEN 'day_tokens'
        WHEN limits.run_tokens - r.tokens - reading < least_output THEN 'run_tokens'
        WHEN today.turns >= limits.day_turns THEN 'day_turns'
        WHEN today.seconds >= limits.day_minutes * 60 THEN 'day_minutes'
        ELSE '' END;
    IF reached = '' THEN
        UPDATE runs SET tokens = tokens + reading + output WHERE id = run;
        UPDATE model_use SET turns = turns + 1, tokens = tokens + reading + output WHERE team_id = r.team_id AND day = today.day;
        UPDATE steps SET turns = turns + 1 WHERE id = step AND run_id = run;
    END IF;
    RETURN NEXT;
END $$;
-- +goose StatementEnd

-- Puts what a turn used in place of what was set aside. It holds for a run that has ended meanwhile, too.
-- +goose StatementBegin
CREATE FUNCTION settle_turn(step uuid, reserved_at timestamptz, reserved bigint, tokens_in bigint, tokens_out bigint)
RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    team uuid;
BEGIN
    UPDATE runs SET tokens = greatest(0, tokens + tokens_in + tokens_out - reserved)
    WHERE id = (SELECT run_id FROM steps WHERE id = step) RETURNING team_id INTO team;
    UPDATE model_use SET tokens = greatest(0, tokens + tokens_in + tokens_out - reserved)
    WHERE team_id = team AND day = (reserved_at AT TIME ZONE 'UTC')::date;
    UPDATE steps SET input_tokens = input_tokens + tokens_in, output_tokens = output_tokens + tokens_out WHERE id = step;
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE FUNCTION add_step_event(held uuid, step uuid, what text, tool_name text, given text, refusal_code text, why text)
RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    run CONSTANT uuid := hold_run(held);
BEGIN
    INSERT INTO step_events (team_id, step_id, kind, tool, arguments, code, problem)
    SELECT team_id, id, what, tool_name, given, refusal_code, why FROM steps WHERE id = step AND run_id = run AND state = 'Running';
END $$;
-- +goose StatementEnd

-- A step that has ended never changes its result.
-- +goose StatementBegin
CREATE FUNCTION end_step(held uuid, step uuid, outcome text, given text[], why text)
RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    run CONSTANT uuid := hold_run(held);
BEGIN
    UPDATE steps SET state = outcome, result = coalesce(given, '{}'), problem = why, ended_at = clock_timestamp()
    WHERE id = step AND run_id = run AND state IN ('Waiting', 'Running') AND outcome IN ('Done', 'Skipped', 'Failed');
END $$;
-- +goose StatementEnd

-- Ends a run that is live, and the steps that it had left.
-- +goose StatementBegin
CREATE FUNCTION end_run(run uuid, outcome text, why text) RETURNS boolean LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
BEGIN
    UPDATE runs SET state = outcome, problem = why, ended_at = clock_timestamp(), lease = NULL
    WHERE id = run AND state = 'Running' AND outcome <> 'Running';
    IF NOT FOUND THEN
        RETURN false;
    END IF;
    UPDATE steps SET state = 'Cancelled', ended_at = clock_timestamp() WHERE run_id = run AND state IN ('Waiting', 'Running');
    RETURN true;
END $$;
-- +goose StatementEnd

-- Proposing --------------------------------------------------------------------------------

-- The chain's bounds hold here, whatever its model is told and however often a stage is resumed.
-- +goose StatementBegin
CREATE FUNCTION bound_chain() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    bounds studios;
    finding findings;
BEGIN
    PERFORM pg_advisory_xact_lock(hashtextextended('pending ' || NEW.account_id, 0));
    SELECT * INTO STRICT bounds FROM studios WHERE team_id = NEW.team_id;
    SELECT * INTO finding FROM findings WHERE id = NEW.finding_id;
    IF NEW.kind <> 'post' OR coalesce(finding.score, -1) < bounds.min_score THEN
        PERFORM refuse('INVALID_PARAMETER', 'findingId', format(
            'The daily chain proposes only posts with the findingId of a finding that scored %s or more. If none suits, propose nothing.', bounds.min_score));
    ELSIF EXISTS (SELECT FROM proposals p WHERE p.run_id = NEW.run_id AND p.account_id = NEW.account_id OFFSET bounds.most_posts - 1) THEN
        PERFORM refuse('LIMIT_REACHED', '', format('This run has made its %s for this account. Stop here.', bounds.most_posts));
    ELSIF EXISTS (SELECT FROM proposals p WHERE p.account_id = NEW.account_id AND p.state = 'Pending' OFFSET bounds.most_waiting - 1) THEN
        PERFORM refuse('LIMIT_REACHED', '', format('The account has %s proposals waiting, so its queue is full. Stop here.', bounds.most_waiting));
    ELSIF EXISTS (SELECT FROM proposals p WHERE p.team_id = NEW.team_id AND p.created_at > finding.created_at
                  AND p.account_id = NEW.account_id AND p.finding_id = finding.id) THEN
        PERFORM refuse('CONFLICT', 'findingId', 'This finding has already been proposed for this account. Choose another, or propose nothing.');
    END IF;
    RETURN NEW;
END $$;
-- +goose StatementEnd
CREATE TRIGGER within_the_chains_bounds BEFORE INSERT ON proposals FOR EACH ROW WHEN (NEW.run_id IS NOT NULL) EXECUTE FUNCTION bound_chain();

-- A version of a draft makes one proposal, with the step's own text and the run's marks.
-- +goose StatementBegin
CREATE FUNCTION insert_drafted(
    caller tickets, version uuid, max_pending integer, reviewer_note text, suggested_time timestamptz, card_part integer, OUT applied boolean, OUT id uuid
) LANGUAGE plpgsql AS $$
DECLARE
    step steps;
    run runs;
    account accounts;
BEGIN
    SELECT r.* INTO STRICT run FROM runs r JOIN steps s ON s.run_id = r.id WHERE s.id = version AND r.kind = 'draft';
    account := lock_account(caller, run.account_id);
    SELECT * INTO STRICT step FROM steps s WHERE s.id = version AND s.gives = 'post' AND s.state = 'Done' AND s.result <> '{}' FOR NO KEY UPDATE;
    id := step.proposal_id;
    applied := id IS NULL;
    IF NOT applied THEN
        RETURN;
    END IF;
    PERFORM require_room(account, max_pending), require_future(suggested_time);
    id := insert_proposal(caller, 'post', account.id, reviewer_note, run.finding_id, suggested_time);
    UPDATE proposals p SET run_id = run.id, external_content_read = p.external_content_read OR run.read_internet, drew_on = ARRAY(
        SELECT origin FROM unnest(run.id || p.drew_on || run.drew_on[:100]) WITH ORDINALITY o (origin, n) GROUP BY origin ORDER BY min(n)),
        drew_on_more = p.drew_on_more OR cardinality(run.drew_on) > 100
    WHERE p.id = insert_drafted.id;
    INSERT INTO revisions (proposal_id, number, team_id, parts, language, account_id, identity, mode, card)
    VALUES (id, 1, caller.team_id, step.result, account.language, account.id, account.identity, account.mode,
            CASE WHEN card_part BETWEEN 0 AND cardinality(step.result) - 1 THEN resolve_card(run.finding_id, card_part) END);
    UPDATE steps s SET proposal_id = insert_drafted.id WHERE s.id = version;
END $$;
-- +goose StatementEnd

-- The only way in which Operator proposes.
-- +goose StatementBegin
CREATE FUNCTION open_drafted(
    ticket_id uuid, client_key bytea, call_fingerprint bytea, version uuid, max_pending integer,
    reviewer_note text, suggested_time timestamptz, card_part integer
) RETURNS TABLE (applied boolean, id uuid, state text) LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    caller tickets := ticket_holder(ticket_id, 'Operator');
BEGIN
    -- The version itself tells a repeat, so the key is looked at only for a conflict.
    PERFORM earlier_write(caller, client_key, call_fingerprint);
    SELECT * INTO applied, id FROM insert_drafted(caller, version, max_pending, reviewer_note, suggested_time, card_part);
    state := record_proposal(caller, 'propose_from_studio', client_key, call_fingerprint, id, applied);
    RETURN NEXT;
END $$;
-- +goose StatementEnd

-- open_drafted for a member, whom the limit on waiting proposals does not hold back.
-- +goose StatementBegin
CREATE FUNCTION write_drafted(author uuid, version uuid, card_part integer)
RETURNS TABLE (applied boolean, id uuid) LANGUAGE sql SECURITY DEFINER SET search_path = public, pg_temp AS $$
    SELECT * FROM insert_drafted(member_as_caller(author), version, 0, '', NULL, card_part)
$$;
-- +goose StatementEnd
