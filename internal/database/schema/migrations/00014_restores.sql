-- +goose Up

-- It has a row from `pendra backup --move` until `pendra resume`. No backup holds it.
CREATE TABLE moved (
    moved_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE UNIQUE INDEX moved_once ON moved ((true));

-- The move locks the table, so whatever passed here before it is in its backup.
-- +goose StatementBegin
CREATE FUNCTION stop_once_moved() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM moved) THEN
        RETURN NEW;
    ELSIF TG_TABLE_NAME <> 'attempts' THEN
        PERFORM refuse('FORBIDDEN', '', 'This Pendra has moved, and takes no more proposals or decisions. Use the new one, whose address the person has.');
    END IF;
    -- Without its attempt, a publisher sends nothing and lets go of the proposal.
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER stops_once_moved BEFORE INSERT ON proposals FOR EACH ROW EXECUTE FUNCTION stop_once_moved();
CREATE TRIGGER stops_once_moved BEFORE INSERT ON decisions FOR EACH ROW EXECUTE FUNCTION stop_once_moved();
CREATE TRIGGER stops_once_moved BEFORE INSERT ON steps FOR EACH ROW EXECUTE FUNCTION stop_once_moved();
CREATE TRIGGER stops_once_moved BEFORE INSERT ON attempts FOR EACH ROW EXECUTE FUNCTION stop_once_moved();

-- The times in which another copy of this instance may have run, of whose doings this one knows nothing.
CREATE TABLE gaps (
    began_at timestamptz NOT NULL,
    ended_at timestamptz PRIMARY KEY DEFAULT now(),
    cause    text NOT NULL CHECK (cause IN ('restore', 'resume'))
);

-- A comment from before a gap's end may have been answered in it.
-- +goose StatementBegin
CREATE FUNCTION doubt_reply() RETURNS trigger LANGUAGE plpgsql SET search_path = public, pg_temp AS $$
BEGIN
    SELECT min(g.began_at) INTO NEW.in_doubt_since FROM comments c JOIN gaps g ON g.ended_at > c.written_at WHERE c.id = NEW.comment_id;
    RETURN NEW;
END $$;
-- +goose StatementEnd
CREATE TRIGGER doubts_reply BEFORE INSERT ON proposals FOR EACH ROW WHEN (NEW.comment_id IS NOT NULL) EXECUTE FUNCTION doubt_reply();
