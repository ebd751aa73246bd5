-- What each service's role may do. `pendra init` revokes everything and applies this at every
-- start. A name in braces stands for that service's role.

-- The gateway verifies credentials, and keeps the records from which the marks are derived.
GRANT SELECT (id, team_id, member_id, secret_hash, roles, account_ids, tools, run_id, expires_at, revoked_at),
      UPDATE (last_used_at) ON credentials TO {gateway};
GRANT SELECT ON access_tokens TO {gateway};
GRANT SELECT (id, time_zone) ON teams TO {gateway};
GRANT SELECT (id, team_id, name) ON accounts TO {gateway};
GRANT INSERT ON tickets TO {gateway};
GRANT INSERT (team_id, at, member_id, credential_id, role, action, outcome) ON audit_log TO {gateway};
GRANT SELECT, INSERT, UPDATE (read_at) ON internet_reads TO {gateway};
GRANT SELECT, INSERT, UPDATE (opened_at) ON opened_records TO {gateway};
GRANT SELECT (id, credential_id, secret, open_until, picture) ON uploads TO {gateway};
GRANT EXECUTE ON FUNCTION fill_upload TO {gateway};
GRANT SELECT, INSERT, UPDATE ON service_reports TO {gateway};

-- The read tools that several roles share.
GRANT SELECT (id, team_id, name, platform, language, mode, status, terms, has_mailbox, buys_figures, typed_figures) ON accounts
    TO {curator}, {writer}, {responder}, {analyst};
GRANT SELECT ON posts TO {curator}, {writer}, {responder}, {analyst};
GRANT EXECUTE ON FUNCTION filed_under TO {curator}, {writer}, {analyst}, {queue};
GRANT SELECT ON interest_profiles TO {curator}, {writer}, {analyst};
GRANT SELECT ON rejections TO {curator}, {writer}, {responder};
GRANT SELECT ON finding_cards TO {curator}, {writer};
GRANT SELECT (id, team_id, url, title, summary, created_at, score, score_reason) ON findings TO {curator}, {writer};
GRANT SELECT ON style_profiles TO {writer}, {analyst};
GRANT SELECT (id, team_id, kind, account_id, created_at, finding_id, comment_id, external_content_read, revision, state,
              state_reason, due_at, article_id, held_until) ON proposals TO {writer}, {responder};
GRANT SELECT (proposal_id, number, parts) ON revisions TO {writer}, {responder};

-- curator-svc keeps findings and answers scout-svc. It cannot propose, or read a waiting draft.
GRANT SELECT, UPDATE (title, last_read_at, last_error, last_error_phrase) ON sources TO {curator};
GRANT SELECT ON search_settings TO {curator};
GRANT SELECT, INSERT, UPDATE (expires_at) ON readable_addresses TO {curator};
GRANT EXECUTE ON FUNCTION save_finding, score_finding, keep_card TO {curator};

-- writer-svc writes through open_proposal and create_upload alone, and never sees an image's bytes.
GRANT SELECT (id, team_id, picture) ON uploads TO {writer};
GRANT SELECT ON articles TO {writer};
GRANT EXECUTE ON FUNCTION open_proposal, create_upload TO {writer};

-- responder-svc can propose nothing but a reply to a stored comment.
GRANT SELECT ON comments TO {responder};
GRANT EXECUTE ON FUNCTION open_reply, flag_comment TO {responder};

-- analyst-svc reads no draft and no comment.
GRANT SELECT (id, team_id, url, title, last_read_at, last_error) ON sources TO {analyst};
GRANT EXECUTE ON FUNCTION open_suggestion TO {analyst};

-- queue-svc alone writes a decision or reads a publishing credential.
GRANT SELECT, INSERT, UPDATE ON teams, members, credentials, accounts, interest_profiles TO {queue};
GRANT SELECT, INSERT, UPDATE, DELETE ON member_links, sign_ins, account_secrets, consents, sources, search_settings TO {queue};
GRANT SELECT, UPDATE (revision, state, state_reason, state_changed_at, decision_id, due_at, claim, claimed_until, tries,
                      warnings, checked_revision, held_until) ON proposals TO {queue};
GRANT SELECT, INSERT ON revisions, decisions, posts, audit_log TO {queue};
GRANT SELECT, INSERT, UPDATE (outcome, message, remote_id, remote_url, remote_version) ON attempts TO {queue};
GRANT SELECT ON findings, images TO {queue};
GRANT EXECUTE ON FUNCTION new_id, revision_hash, prune_audit_log, keep_image TO {queue};
GRANT SELECT, INSERT, UPDATE, DELETE ON known_browsers TO {queue};
GRANT EXECUTE ON FUNCTION write_post, remove_account TO {queue};
-- It opens an article's proposal for Writer, once the site has checked it.
GRANT SELECT, UPDATE ON articles TO {queue};
GRANT EXECUTE ON FUNCTION open_article, awaits_removal TO {queue};
-- It is the OAuth server.
GRANT SELECT, INSERT, UPDATE, DELETE ON oauth_grants TO {queue};
GRANT SELECT, INSERT, DELETE ON access_tokens TO {queue};
-- It collects comments from the platforms.
GRANT SELECT, INSERT, UPDATE (state, state_changed_at, account_id, post_id, author, text, above, flag_reason, forgotten) ON comments TO {queue};
GRANT SELECT, INSERT, UPDATE, DELETE ON comment_scans, read_quotas TO {queue};
GRANT EXECUTE ON FUNCTION write_reply TO {queue};
-- It searches the queue and the history.
GRANT SELECT, INSERT, UPDATE (words) ON queued_words TO {queue};
GRANT SELECT ON settled_words TO {queue};
-- It alone runs the Telegram bots and the webhooks.
GRANT SELECT, INSERT, UPDATE, DELETE ON bots, handled_updates, pairing_links, chats, showings, chat_notes,
                                        told_alarms, webhooks, webhook_events TO {queue};
GRANT SELECT ON member_chats, showing_appearances TO {queue};
-- It stops after a move, and holds back what another copy may have published.
GRANT SELECT ON moved, gaps TO {queue};
GRANT UPDATE (in_doubt_since) ON proposals TO {queue};
-- It deletes what has expired or was removed, and chooses no row itself.
GRANT EXECUTE ON FUNCTION delete_expired, delete_old_records, remove_member, remove_team TO {queue};
GRANT SELECT ON service_reports TO {queue};

-- responder-svc passes a sealed mailbox to inbox-svc and keeps what comes back. It is not told whose address that is.
GRANT SELECT (account_id, team_id, server, sealed, cursor, caught_up_at, scanned_at, problem, problem_phrase, failures, due_at, lease)
    ON mailboxes TO {responder};
GRANT SELECT ON skipped_mails TO {responder};
GRANT SELECT (identity) ON accounts TO {responder};
GRANT EXECUTE ON FUNCTION lease_mailbox, fail_mail_scan, keep_mail_scan TO {responder};

-- queue-svc sets a mailbox, and cannot unseal it afterwards.
GRANT SELECT, INSERT, UPDATE, DELETE ON mailboxes TO {queue};
GRANT SELECT, DELETE ON skipped_mails TO {queue};

-- analyst-svc reads figures, and writes a style profile through its function alone.
GRANT SELECT ON figures, readings, unread_posts TO {analyst};
GRANT EXECUTE ON FUNCTION set_style_profile TO {analyst};

-- queue-svc keeps figures, and shows the style profiles.
GRANT SELECT, INSERT, UPDATE, DELETE ON figures, unread_posts, figure_turns TO {queue};
GRANT SELECT ON readings, style_profiles TO {queue};

-- studio-svc reads what get_setup_status tells.
GRANT SELECT (id, team_id, name, platform, language, mode, status, terms, has_mailbox, buys_figures, typed_figures) ON accounts TO {studio};
GRANT SELECT (team_id, member_id, roles, run_id, demo, expires_at, revoked_at) ON credentials TO {studio};
GRANT SELECT ON setups TO {studio};

-- studio-svc works on runs through functions alone. It can start only a draft, and propose only a draft's own text.
GRANT SELECT ON providers, studios, stages, account_instructions, runs, steps TO {studio};
GRANT SELECT (id, account_id, run_id) ON proposals TO {studio};
GRANT EXECUTE ON FUNCTION open_draft, open_drafted, lease_length, claim_run, hold_run, release_run, reserve_turn, settle_turn,
                          add_step_event, end_step, end_run TO {studio};

-- queue-svc keeps the studio's settings, starts the chain, and opens each step. It cannot unseal a provider's key.
GRANT SELECT, INSERT, UPDATE, DELETE ON providers, studios, chain_accounts, stages, account_instructions TO {queue};
GRANT SELECT, INSERT (team_id, kind, member_id, slot),
      UPDATE (member_id, state, problem, ended_at, started_at, seconds, tokens, takeovers) ON runs TO {queue};
GRANT SELECT, UPDATE (state, started_at) ON steps TO {queue};
GRANT SELECT ON step_events, model_use TO {queue};
GRANT EXECUTE ON FUNCTION add_steps, write_draft, write_drafted, end_run TO {queue};
