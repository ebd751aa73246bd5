package backup

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/database/schema"
)

// sendPatience covers a post with images. A send that outlasts it is in the backup as one that may be out.
const sendPatience = 3 * time.Minute

// StopPublishing stops the instance for good, until Resume or CallOff, and waits for the sends and the
// renewals of credentials that are under way. stopped says that this call stopped it, even if the wait then failed.
func StopPublishing(ctx context.Context, owner *schema.Owner) (stopped bool, err error) {
	if _, err := formatInUse(ctx, owner); err != nil {
		return false, err
	}
	err = pgx.BeginFunc(ctx, owner, func(tx pgx.Tx) error {
		// This waits for each transaction that has seen the table empty.
		if _, err := tx.Exec(ctx, "LOCK TABLE moved"); err != nil {
			return err
		}
		added, err := tx.Exec(ctx, "INSERT INTO moved DEFAULT VALUES ON CONFLICT DO NOTHING")
		if stopped = added.RowsAffected() > 0; !stopped {
			return err
		}
		return audit(ctx, tx, "move")
	})
	if err != nil {
		return stopped, fmt.Errorf("stop publishing: %w", err)
	}
	for deadline := time.Now().Add(sendPatience); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		var busy bool
		err := owner.QueryRow(ctx, `
			SELECT EXISTS (SELECT FROM proposals WHERE state = 'Publishing' AND claim IS NOT NULL AND claimed_until > now())
			    OR EXISTS (SELECT FROM account_secrets WHERE renewing_until > now())`).Scan(&busy)
		if !busy {
			return stopped, err
		}
	}
	return stopped, nil
}

// CallOff ends a move of which no backup was made, so that nothing needs holding back.
func CallOff(ctx context.Context, owner *schema.Owner) error {
	// A COPY that fails takes its connection with it.
	owner, err := owner.Reconnect(ctx)
	if err != nil {
		return err
	}
	defer owner.Close(ctx)
	return pgx.BeginFunc(ctx, owner, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, "DELETE FROM moved"); err != nil {
			return err
		}
		return audit(ctx, tx, "resume")
	})
}

// Resume lets an instance that has moved publish again. What the new one may have sent waits for a person.
func Resume(ctx context.Context, owner *schema.Owner) (held Held, err error) {
	if format, err := formatInUse(ctx, owner); err != nil {
		return held, err
	} else if format < schema.Latest() {
		return held, errors.New("the database is from an older Pendra; start this one once, which upgrades it and publishes nothing")
	}
	err = pgx.BeginFunc(ctx, owner, func(tx pgx.Tx) error {
		var movedAt time.Time
		if err := tx.QueryRow(ctx, "DELETE FROM moved RETURNING moved_at").Scan(&movedAt); errors.Is(err, pgx.ErrNoRows) {
			return errors.New("this instance has not moved, so there is nothing to resume")
		} else if err != nil {
			return err
		}
		if held, err = closeGap(ctx, tx, movedAt, "resume"); err != nil {
			return err
		}
		return audit(ctx, tx, "resume")
	})
	return held, err
}
