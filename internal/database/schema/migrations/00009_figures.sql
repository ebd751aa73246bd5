-- +goose Up

-- A post's totals at one moment. NULL is a figure that was not given.
CREATE TABLE figures (
    id          uuid PRIMARY KEY DEFAULT new_id(),
    team_id     uuid NOT NULL,
    account_id  uuid NOT NULL,
    post_id     uuid NOT NULL REFERENCES posts ON DELETE CASCADE,
    -- Read by the timer, read because an agent asked, or typed in by a member.
    source      text NOT NULL CHECK (source IN ('snapshot', 'asked', 'typed')),
    as_of       timestamptz NOT NULL CHECK (isfinite(as_of)),
    impressions integer,
    likes       integer,
    replies     integer,
    reposts     integer,
    quotes      integer,
    bookmarks   integer,
    clicks      integer,
    followers   integer,
    -- How many of the replies Pendra itself had published.
    own_replies integer NOT NULL DEFAULT 0,
    CHECK (least(impressions, likes, replies, reposts, quotes, bookmarks, clicks, followers, own_replies) >= 0),
    CHECK (num_nonnulls(impressions, likes, replies, reposts, quotes, bookmarks, clicks) > 0)
);
CREATE INDEX figures_of_post ON figures (post_id, as_of) INCLUDE (source);
-- Ids rise with time, so this finds an account's latest posts that have figures.
CREATE INDEX figures_of_account ON figures (account_id, post_id);
CREATE INDEX figures_typed ON figures (account_id) WHERE source = 'typed';
CREATE UNIQUE INDEX figures_asked ON figures (post_id) WHERE source = 'asked';

CREATE VIEW readings AS
SELECT f.id, f.post_id, f.source, f.as_of, p.published_at,
       f.impressions, f.likes, f.replies, f.reposts, f.quotes, f.bookmarks, f.clicks, f.followers, f.own_replies
FROM figures f JOIN posts p ON p.proposal_id = f.post_id;

-- The posts for which the platform gave nothing when it was asked.
CREATE TABLE unread_posts (
    post_id  uuid PRIMARY KEY REFERENCES posts ON DELETE CASCADE,
    team_id  uuid NOT NULL,
    -- It said that the post is deleted, so it is not asked again.
    gone     boolean NOT NULL,
    retry_at timestamptz NOT NULL
);

-- Where the reading of an account's figures stands.
CREATE TABLE figure_turns (
    account_id uuid PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
    team_id    uuid NOT NULL,
    -- When the timer looks next. A replica that is at it has moved this on.
    due_at     timestamptz NOT NULL DEFAULT now(),
    -- The end of a wait that the platform asked for.
    held_until timestamptz NOT NULL DEFAULT now(),
    -- A say.Phrase: why the latest snapshots were not taken.
    problem    text NOT NULL DEFAULT ''
);

CREATE INDEX accounts_with_metrics ON accounts (id)
    WHERE mode = 'Live' AND connection = 'Active' AND pause_reason = '' AND terms @> '{"metrics": true}';

CREATE INDEX comments_answered ON comments (post_id) WHERE state = 'Answered';

-- The only way in which a style profile is stored. It says false for a repeat.
-- +goose StatementBegin
CREATE FUNCTION set_style_profile(
    ticket_id uuid, client_key bytea, call_fingerprint bytea, for_account uuid,
    shortest integer, longest integer, best_hours integer[], best_opening text, sample integer
) RETURNS boolean LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    caller tickets := ticket_holder(ticket_id, 'Analyst');
    applied boolean := true;
    measured integer;
BEGIN
    PERFORM FROM accounts a
    WHERE a.id = for_account AND a.team_id = caller.team_id AND (caller.account_ids IS NULL OR a.id = ANY (caller.account_ids))
    FOR KEY SHARE;
    IF NOT FOUND THEN
        PERFORM refuse('NOT_FOUND', 'account', 'There is no such account. Take its name from list_accounts.');
    END IF;
    -- Without a key, only the present value makes a repeat: going back to an earlier one is a write.
    IF client_key IS NOT NULL THEN
        applied := earlier_write(caller, client_key, call_fingerprint) IS NULL;
    END IF;
    PERFORM pg_advisory_xact_lock(hashtextextended('style ' || for_account, 0));
    applied := applied AND NOT EXISTS (
        SELECT FROM (SELECT * FROM style_profiles WHERE account_id = for_account ORDER BY measured_at DESC LIMIT 1) s
        WHERE (s.min_length, s.max_length, s.hours, s.opening, s.sample_size)
              IS NOT DISTINCT FROM (shortest, longest, best_hours, best_opening, sample));
    IF applied THEN
        SELECT count(*) INTO measured FROM (SELECT DISTINCT post_id FROM figures WHERE account_id = for_account ORDER BY post_id LIMIT sample) counted;
        IF measured = 0 THEN
            PERFORM refuse('INVALID_PARAMETER', 'sampleSize',
                'No post of this account has figures yet, so nothing was measured. Call get_post_stats first, or leave the profile alone.');
        ELSIF measured < sample THEN
            PERFORM refuse('INVALID_PARAMETER', 'sampleSize', format(
                'sampleSize is %s, but the number of this account''s posts that have figures is %s. Count only those.', sample, measured));
        END IF;
        INSERT INTO style_profiles (account_id, measured_at, team_id, min_length, max_length, hours, opening, sample_size)
        VALUES (for_account, clock_timestamp(), caller.team_id, shortest, longest, best_hours, best_opening, sample);
    END IF;
    PERFORM record_write(caller, 'update_style_profile', ARRAY[client_key], call_fingerprint, for_account, applied);
    RETURN applied;
END $$;
-- +goose StatementEnd

-- Writer reads these, so not even analyst-svc can put free text there.
ALTER TABLE style_profiles
    ADD CHECK (opening IN ('question', 'statement', 'number', 'story', 'quote', 'announcement')),
    ADD CHECK (cardinality(hours) <= 24 AND coalesce(array_ndims(hours), 1) = 1 AND array_position(hours, NULL) IS NULL
               AND 0 <= ALL (hours) AND 23 >= ALL (hours)),
    ADD CHECK (min_length > 0 AND max_length > 0 AND min_length <= max_length AND sample_size > 0);
