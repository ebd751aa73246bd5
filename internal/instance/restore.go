package instance

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/pendra/pendra/internal/backup"
	"github.com/pendra/pendra/internal/database/schema"
	"github.com/pendra/pendra/internal/secrets"
)

// Restore is `pendra restore`.
type Restore struct {
	File  string `arg:"" help:"The backup, or - for standard input. Its passphrase is read from PENDRA_BACKUP_PASSPHRASE."`
	Check bool   `help:"Only read the backup, and say whether it is whole."`
	Again bool   `help:"The backup of a move has been restored before, so take back all its approvals."`
	Storage
}

// Run makes an instance of a backup, in a folder or database that has none.
func (r *Restore) Run(ctx context.Context, folder Folder, log *slog.Logger, out io.Writer) error {
	source, err := r.source()
	if err != nil {
		return err
	}
	defer source.Close()
	file, err := backup.Open(source, passphrase())
	if err != nil {
		return err
	}
	when := file.MadeAt.Local().Format(time.DateTime + " MST")
	if r.Check {
		if err := file.Check(); err != nil {
			return err
		}
		fmt.Fprintf(out, "The backup of %s is whole, and holds %s.\n", when, map[bool]string{true: "the secrets", false: "no secrets"}[file.SealKeys != nil])
		return nil
	}
	file.Move = file.Move && !r.Again
	restored, err := r.restore(ctx, folder, log, file)
	if err != nil {
		return err
	}

	fmt.Fprintf(out, "The backup of %s is restored. Start Pendra now.\n", when)
	printHeld(out, restored.Held)
	if restored.Moved {
		fmt.Fprintf(out, "Approved proposals that keep their time: %d.\n", restored.Scheduled)
	} else {
		fmt.Fprintln(out, "Everyone is signed out, and apps must be connected by OAuth again. Keys, members and Telegram pairings are as they\n"+
			"were then, so remove again any that you have removed since. Do not run the old instance beside this one.")
	}
	if file.SealKeys == nil {
		fmt.Fprintln(out, "The backup holds no passwords. The start prints a link for the first owner, and `pendra team link` makes others.")
	}
	if restored.Forgotten > 0 {
		fmt.Fprintln(out, "In the panel, connect the accounts again, and enter any mailbox, Telegram bot, webhook or provider's key that is missing.")
	}
	return nil
}

func (r *Restore) source() (*os.File, error) {
	if r.File != standardStream {
		return os.Open(r.File)
	}
	if isTerminal(os.Stdin) {
		return nil, errors.New("a backup cannot come from a terminal; send the file in with <, and give `docker compose run` the flag -T")
	}
	return os.Stdin, nil
}

func (r *Restore) restore(ctx context.Context, folder Folder, log *slog.Logger, file *backup.File) (restored backup.Restored, err error) {
	if err := r.check(folder); err != nil {
		return restored, err
	}
	made := slices.DeleteFunc([]string{"postgres", "secrets", lockName, "."}, folder.has)
	held, err := folder.occupy()
	if err != nil {
		return restored, err
	}
	defer held.release()
	if held.running {
		return restored, fmt.Errorf("an instance is running on %s, and a restore never replaces one; %s", folder, r.wayToEmpty())
	}
	err = r.asOwner(ctx, folder, held, log, func(owner *schema.Owner, all *secrets.Instance) (err error) {
		restored, err = file.Restore(ctx, owner, all)
		return err
	})
	if err != nil {
		folder.takeAway(made)
		if errors.Is(err, backup.ErrNotEmpty) {
			err = fmt.Errorf("%w, and a restore never replaces what is there; %s", err, r.wayToEmpty())
		}
		return restored, fmt.Errorf("nothing was restored: %w", err)
	}
	if r.DatabaseURL != "" {
		if err := folder.markOutside(); !errors.Is(err, syscall.EROFS) {
			return restored, err
		}
	}
	return restored, nil
}

func (r *Restore) wayToEmpty() string {
	if r.DatabaseURL == "" {
		return "stop Pendra and move its folder aside, or name a new one with --data"
	}
	return "stop Pendra and name an empty database; in compose, `docker compose down -v` deletes all its data"
}

// takeAway removes what a command made in the folder. "." is the folder, which goes only if it is then empty.
func (f Folder) takeAway(names []string) {
	for _, name := range names {
		if name == "." {
			_ = os.Remove(string(f))
		} else {
			_ = os.RemoveAll(f.path(name))
		}
	}
}
