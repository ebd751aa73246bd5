-- +goose Up

CREATE INDEX proposals_history ON proposals (listed_under, state, state_changed_at, id)
    WHERE state NOT IN ('Pending', 'Approved', 'Publishing');
CREATE INDEX proposals_calendar ON proposals (team_id, (coalesce(due_at, state_changed_at)), id)
    INCLUDE (account_id, due_at, state_changed_at, state, revision) WHERE state NOT IN ('Pending', 'Rejected', 'Dropped');
CREATE INDEX audit_log_outcomes ON audit_log (subject_id, at) WHERE via = 'pendra';

-- What the history is searched by, once a proposal has left queued_words. With the filter's
-- columns beside them, a common word is found by walking back in time, and a rare one by its index.
CREATE TABLE settled_words (
    proposal_id  uuid PRIMARY KEY REFERENCES proposals ON DELETE CASCADE,
    team_id      uuid NOT NULL,
    listed_under uuid NOT NULL,
    state        text NOT NULL,
    settled_at   timestamptz NOT NULL,
    words        tsvector NOT NULL
);
CREATE INDEX settled_words_newest ON settled_words (team_id, settled_at, proposal_id);
CREATE INDEX settled_words_search ON settled_words USING gin (filed_under(listed_under::text || state, words)) WITH (fastupdate = off);

-- +goose StatementBegin
CREATE FUNCTION keep_words() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
BEGIN
    IF TG_TABLE_NAME = 'posts' THEN
        INSERT INTO settled_words
        SELECT p.id, p.team_id, p.listed_under, p.state, p.state_changed_at, NEW.words FROM proposals p WHERE p.id = NEW.proposal_id
        ON CONFLICT DO NOTHING;
    ELSE
        INSERT INTO settled_words
        SELECT NEW.id, NEW.team_id, OLD.listed_under, NEW.state, NEW.state_changed_at, w.words FROM queued_words w WHERE w.proposal_id = NEW.id;
    END IF;
    RETURN NEW;
END $$;
-- +goose StatementEnd
CREATE TRIGGER keeps_words AFTER INSERT ON posts FOR EACH ROW EXECUTE FUNCTION keep_words();
-- Before the update, since the words leave queued_words after it.
CREATE TRIGGER keeps_words BEFORE UPDATE OF state ON proposals FOR EACH ROW
    WHEN (NEW.state IN ('Rejected', 'Dropped') OR NEW.state IN ('Published', 'Simulated') AND NEW.kind NOT IN ('post', 'reply')) EXECUTE FUNCTION keep_words();
