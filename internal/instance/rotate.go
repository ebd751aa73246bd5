package instance

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"syscall"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/database/schema"
	"github.com/pendra/pendra/internal/reseal"
	"github.com/pendra/pendra/internal/secrets"
)

var errStillRunning = errors.New("the instance is running, and its keys can be changed only while it is not; " +
	"stop `pendra up`, or run `docker compose stop`, and try again")

// Rotate is `pendra rotate-keys`.
type Rotate struct{ Storage }

// Run replaces the sealing keys. From its first write on, any start of Pendra finishes it.
func (r *Rotate) Run(ctx context.Context, folder Folder, log *slog.Logger, out io.Writer) error {
	return r.withInstance(ctx, folder, log, func(owner *schema.Owner, all *secrets.Instance) error {
		if folder.answers() {
			return errStillRunning
		}
		if _, err := owner.Format(ctx); err != nil {
			return err
		}
		if err := requireStopped(ctx, owner); err != nil {
			return err
		}
		if err := folder.Secrets().BeginRotation(all); err != nil {
			return err
		}
		outcome, err := prepareAs(ctx, folder, owner, all)
		if err != nil {
			return fmt.Errorf("%w\nNothing is lost: the next start of Pendra finishes the rotation", err)
		}
		fmt.Fprintf(out, "The keys are new. Secrets sealed to them: %d.\n", outcome.Resealed)
		if outcome.Unreadable > 0 {
			fmt.Fprintf(out, "Secrets that the old keys did not open either, and that must be entered again in the panel: %d.\n", outcome.Unreadable)
		}
		fmt.Fprintln(out, "Start Pendra again. Earlier backups still restore, since each holds its own keys.")
		return nil
	})
}

func requireStopped(ctx context.Context, owner *schema.Owner) error {
	connected, err := owner.ServicesConnected(ctx)
	if connected {
		return errStillRunning
	}
	return err
}

// prepareAs migrates the database and hands each service its secrets. On the way it finishes a rotation, each step of which can be repeated.
func prepareAs(ctx context.Context, folder Folder, owner *schema.Owner, all *secrets.Instance) (outcome reseal.Outcome, err error) {
	urls, err := owner.Prepare(ctx, all.DatabasePasswords)
	if err != nil {
		return outcome, err
	}
	if len(all.RetiredSealKeys) == 0 {
		return outcome, folder.Secrets().HandOut(all, urls)
	}
	err = pgx.BeginFunc(ctx, owner, func(tx pgx.Tx) (err error) {
		if outcome, err = reseal.All(ctx, tx, all.RetiredSealKeys, all.SealKeys); err != nil || outcome.Resealed == 0 {
			return err
		}
		// With the new passwords in force, a service with an old key can only have a connection from before.
		return requireStopped(ctx, owner)
	})
	if err != nil {
		return outcome, err
	}
	if err := folder.Secrets().HandOut(all, urls); err != nil {
		return outcome, err
	}
	// compose's init only reads the instance's secrets. The next rotation drops the old keys, which now open nothing.
	if err := folder.Secrets().EndRotation(all); !errors.Is(err, syscall.EROFS) {
		return outcome, err
	}
	return outcome, nil
}
