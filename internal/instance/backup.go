package instance

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/text/unicode/norm"

	"github.com/pendra/pendra/internal/backup"
	"github.com/pendra/pendra/internal/database/schema"
	"github.com/pendra/pendra/internal/durable"
	"github.com/pendra/pendra/internal/secrets"
)

// standardStream, as a file's name, is standard input or output.
const standardStream = "-"

// passphrase has no flag, which other users could read. It is the same from any keyboard or env file.
func passphrase() string {
	return norm.NFC.String(strings.TrimSpace(os.Getenv("PENDRA_BACKUP_PASSPHRASE")))
}

func isTerminal(stream *os.File) bool {
	info, err := stream.Stat()
	null, _ := os.Stat(os.DevNull)
	return err == nil && info.Mode()&fs.ModeCharDevice != 0 && !os.SameFile(info, null)
}

// Backup is `pendra backup`.
type Backup struct {
	File string `arg:"" help:"The file to write, or - for standard output. It holds the secrets only if PENDRA_BACKUP_PASSPHRASE is set."`
	Move bool   `help:"First stop this instance publishing, so that the restored one can go on with the schedule."`
	Storage
}

// Run saves the instance, whether it is running or not.
func (b *Backup) Run(ctx context.Context, folder Folder, log *slog.Logger, out io.Writer) error {
	write, err := b.destination()
	if err != nil {
		return err
	}
	err = b.withInstance(ctx, folder, log, func(owner *schema.Owner, all *secrets.Instance) error { return b.save(ctx, owner, all, write) })
	if err != nil {
		return err
	}
	if b.File == standardStream {
		out = os.Stderr
	}
	if passphrase() != "" {
		fmt.Fprintln(out, "The backup is written, with the secrets. Keep its passphrase: it cannot be restored without.")
	} else {
		fmt.Fprintln(out, "The backup is written, unencrypted and so without secrets: after a restore, passwords must be set and accounts\n"+
			"connected again. To include them, set PENDRA_BACKUP_PASSPHRASE.")
	}
	if b.Move {
		fmt.Fprintln(out, "This instance now publishes nothing. Restore the backup within a day to keep the schedule.\n"+
			"To go on here after all, run `pendra resume`.")
	}
	return nil
}

type fileWriter func(fill func(io.Writer) error) error

func (b *Backup) save(ctx context.Context, owner *schema.Owner, all *secrets.Instance, write fileWriter) error {
	var stopped, whole bool
	// The file is opened first, so that a place that cannot be written stops no publishing.
	err := write(func(to io.Writer) (err error) {
		if b.Move {
			if stopped, err = backup.StopPublishing(ctx, owner); err != nil {
				return err
			}
		}
		err = backup.Save(ctx, owner, to, backup.Options{Passphrase: passphrase(), SealKeys: all.EverySealKey(), Move: b.Move})
		whole = err == nil
		return err
	})
	if err == nil {
		return nil
	}
	// Publishing goes on only if no file can exist from which another copy would.
	if stopped && (whole || backup.CallOff(context.WithoutCancel(ctx), owner) != nil) {
		return fmt.Errorf("the backup failed: %w\nThis instance has stopped publishing. Try again, or run `pendra resume`", err)
	}
	return fmt.Errorf("the backup failed: %w", err)
}

// destination refuses to replace anything but an earlier backup.
func (b *Backup) destination() (fileWriter, error) {
	if b.File == standardStream {
		if isTerminal(os.Stdout) {
			return nil, errors.New("a backup cannot go to a terminal; send it to a file with >, and give `docker compose run` the flag -T")
		}
		signal.Ignore(syscall.SIGPIPE) // A reader that goes away is an error like any other.
		return func(fill func(io.Writer) error) error { return fill(os.Stdout) }, nil
	}
	path, err := filepath.EvalSymlinks(b.File)
	if errors.Is(err, fs.ErrNotExist) {
		path = b.File
		if _, err = os.Stat(filepath.Dir(path)); err != nil {
			err = fmt.Errorf("there is no folder %s", filepath.Dir(path))
		}
	} else if err == nil {
		err = checkReplaceable(path)
	}
	return func(fill func(io.Writer) error) error { return durable.Write(path, 0o600, fill) }, err
}

func checkReplaceable(path string) error {
	if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() && info.Size() == 0 {
		return err
	} else if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a file; name a file, or - for standard output", path)
	}
	existing, err := os.Open(path)
	if err != nil {
		return err
	}
	defer existing.Close()
	switch _, err := backup.Open(existing, ""); {
	case errors.Is(err, backup.ErrForeign):
		return fmt.Errorf("%s exists and is not a Pendra backup; choose another name", path)
	case errors.Is(err, backup.ErrNoPassphrase) && passphrase() == "":
		return fmt.Errorf("%s has a passphrase, and would be replaced by a backup without the secrets; set PENDRA_BACKUP_PASSPHRASE, or choose another name", path)
	}
	return nil
}

// Resume is `pendra resume`.
type Resume struct{ Storage }

// Run lets an instance that has moved publish again.
func (r *Resume) Run(ctx context.Context, folder Folder, log *slog.Logger, out io.Writer) error {
	return r.withInstance(ctx, folder, log, func(owner *schema.Owner, _ *secrets.Instance) error {
		held, err := backup.Resume(ctx, owner)
		if err == nil {
			fmt.Fprintln(out, "This instance publishes again. Stop the one that it moved to, and delete the backup of the move.")
			printHeld(out, held)
		}
		return err
	})
}

func printHeld(out io.Writer, held backup.Held) {
	if held.Waiting > 0 {
		fmt.Fprintf(out, "Proposals that may have gone out since, and wait for you in the panel: %d, of which %d had been approved.\n", held.Waiting, held.Withdrawn)
	}
}
