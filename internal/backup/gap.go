package backup

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
)

// Held counts proposals after a restore or a resume.
type Held struct {
	// Waiting are those that another copy may have published, and Withdrawn those of them that lost their approval.
	Waiting, Withdrawn int
	// Scheduled kept their approval.
	Scheduled int
}

// holdProposals marks as in doubt since $1 whatever another copy may have published, and takes back its approval.
// One with an open attempt becomes Unconfirmed, by the table's trigger.
//
// After a move ($2) no other copy has published, unless the file was restored before. That copy would have sent only
// what has come due, so the rest keeps its approval. A post that waits for an article is due when the article is.
const holdProposals = `
	WITH open AS (
		SELECT p.id, p.state IN ('Approved', 'Publishing') AS approved,
		       p.state = 'Approved' AND (p.due_at > now() OR p.held_until IS NOT NULL AND EXISTS (
		           SELECT FROM proposals a WHERE a.id = p.article_id AND a.state = 'Approved' AND a.due_at > now())) AS ahead
		FROM proposals p WHERE p.account_id IS NOT NULL AND p.state IN ('Pending', 'Approved', 'Publishing', 'Failed', 'Unconfirmed')
	), held AS (
		UPDATE proposals p
		SET in_doubt_since = least(p.in_doubt_since, $1), state = CASE WHEN open.approved THEN 'Pending' ELSE p.state END,
		    state_reason = CASE WHEN open.approved THEN '' ELSE p.state_reason END,
		    state_changed_at = CASE WHEN open.approved THEN now() ELSE p.state_changed_at END,
		    suggested_at = CASE WHEN p.due_at > now() + interval '1 minute' THEN p.due_at ELSE p.suggested_at END,
		    decision_id = CASE WHEN NOT open.approved THEN p.decision_id END,
		    due_at = NULL, held_until = NULL, claim = NULL, claimed_until = NULL, tries = 0
		FROM open WHERE p.id = open.id AND (NOT $2 OR open.approved AND NOT open.ahead)
		RETURNING p.id, p.team_id, open.approved
	), logged AS (
		INSERT INTO audit_log (team_id, via, action, outcome, subject_id) SELECT team_id, 'cli', 'hold_in_doubt', 'ok', id FROM held WHERE approved
	)
	SELECT count(*), count(*) FILTER (WHERE approved), (SELECT count(*) FROM open WHERE $2 AND ahead) FROM held`

// endMessages drops what another copy may have sent, and the buttons that it may have answered: Telegram
// can deliver a press again. What waits becomes a backlog, which the bot sends on request.
const endMessages = `
	DELETE FROM showings; DELETE FROM chat_notes; DELETE FROM webhook_events;
	UPDATE chats SET follows_from = clock_timestamp()`

// endSessions ends the ways in that may have been used up or withdrawn since, and that take a moment to get again.
// An app's refresh token has been replaced since, so only a stolen one would still fit.
const endSessions = `
	DELETE FROM sign_ins; DELETE FROM known_browsers; DELETE FROM member_links; DELETE FROM pairing_links; DELETE FROM consents;
	UPDATE credentials SET revoked_at = now() WHERE kind <> 'key' AND revoked_at IS NULL;
	DELETE FROM oauth_grants; DELETE FROM uploads WHERE picture IS NULL`

// endRuns keeps two copies from each finishing one run, and proposing its posts.
const endRuns = "SELECT end_run(id, 'Cancelled', '') FROM runs WHERE state = 'Running'"

// endLeases frees what the old instance's processes held.
const endLeases = `
	DELETE FROM tickets;
	UPDATE bots SET holder = NULL, held_until = DEFAULT;
	UPDATE account_secrets SET renewing_until = NULL`

func settleRestore(ctx context.Context, tx pgx.Tx, madeAt time.Time, moved bool) (held Held, err error) {
	script := endLeases + ";" + endRuns
	if moved {
		err = hold(ctx, tx, madeAt, true, &held)
	} else {
		held, err = closeGap(ctx, tx, madeAt, "restore")
		script += ";" + endSessions
	}
	if err == nil {
		_, err = tx.Exec(ctx, script)
	}
	if err != nil {
		return held, fmt.Errorf("hold back what may have been sent: %w", err)
	}
	return held, audit(ctx, tx, "restore")
}

// closeGap records that another copy may have run from began until now, and leaves nothing to go out that it may have sent.
func closeGap(ctx context.Context, tx pgx.Tx, began time.Time, cause string) (held Held, err error) {
	if _, err := tx.Exec(ctx, "INSERT INTO gaps (began_at, cause) VALUES ($1, $2)", began, cause); err != nil {
		return held, err
	}
	if err := hold(ctx, tx, began, false, &held); err != nil {
		return held, err
	}
	_, err = tx.Exec(ctx, endMessages)
	return held, err
}

func hold(ctx context.Context, tx pgx.Tx, since time.Time, moved bool, held *Held) error {
	return tx.QueryRow(ctx, holdProposals, since, moved).Scan(&held.Waiting, &held.Withdrawn, &held.Scheduled)
}

// audit tells every team of something that the operator did to the whole instance.
func audit(ctx context.Context, tx pgx.Tx, action string) error {
	_, err := tx.Exec(ctx, "INSERT INTO audit_log (team_id, via, action, outcome) SELECT id, 'cli', $1, 'ok' FROM teams", action)
	return err
}
