package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/database/schema"
	"github.com/pendra/pendra/internal/reseal"
	"github.com/pendra/pendra/internal/secrets"
)

// moveLasts is how long the backup of a move keeps its schedule. An older one has probably been restored before.
const moveLasts = 24 * time.Hour

// ErrNotEmpty says that the database has tables already.
var ErrNotEmpty = errors.New("the database is not empty")

// Restored says how a restore left the instance.
type Restored struct {
	Held
	// Moved says that it was taken as a move, whose schedule goes on.
	Moved bool
	// Forgotten counts the secrets that must be entered again.
	Forgotten int
}

// Restore loads the file into an empty database and brings it to the latest format, in one transaction.
// Its secrets are sealed to the new instance's keys, so nothing but the database is written.
func (f *File) Restore(ctx context.Context, owner *schema.Owner, own *secrets.Instance) (restored Restored, err error) {
	err = pgx.BeginFunc(ctx, owner, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, portable); err != nil {
			return err
		}
		var used bool
		if err := tx.QueryRow(ctx, "SELECT EXISTS (SELECT FROM pg_class c WHERE c.relkind = 'r' AND "+ours+"), now() < $1", f.MadeAt.Add(moveLasts)).
			Scan(&used, &restored.Moved); err != nil {
			return err
		} else if used {
			return ErrNotEmpty
		}
		restored.Moved = restored.Moved && f.Move

		if err := schema.Advance(ctx, tx, 0, f.Format); err != nil {
			return err
		}
		if err := f.load(ctx, tx); err != nil {
			return err
		}
		if err := schema.Advance(ctx, tx, f.Format, schema.Latest()); err != nil {
			return err
		}
		sealed, err := reseal.All(ctx, tx, f.SealKeys, own.SealKeys)
		if err != nil {
			return err
		}
		if err := sealed.ForgetUnreadable(ctx, tx); err != nil {
			return err
		}
		restored.Forgotten = sealed.Unreadable
		if restored.Held, err = settleRestore(ctx, tx, f.MadeAt, restored.Moved); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, "ANALYZE"); err != nil {
			return err
		}
		return owner.Grant(ctx, tx, own.DatabasePasswords)
	})
	return restored, err
}

// scaffolding gives the statements that take away the foreign keys and triggers, and those that put them back.
// Rows then load in any order and exactly as they were, and an owner needs no superuser for it.
const scaffolding = `
	SELECT coalesce(string_agg(before, ';'), ''), coalesce(string_agg(after, ';'), '') FROM (
		SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', c.oid::regclass, k.conname),
		       format('ALTER TABLE %s ADD CONSTRAINT %I %s', c.oid::regclass, k.conname, pg_get_constraintdef(k.oid))
		FROM pg_constraint k JOIN pg_class c ON c.oid = k.conrelid WHERE k.contype = 'f' AND k.conparentid = 0 AND ` + ours + `
		UNION ALL
		SELECT format('ALTER TABLE %s DISABLE TRIGGER USER', c.oid::regclass), format('ALTER TABLE %s ENABLE TRIGGER USER', c.oid::regclass)
		FROM pg_class c WHERE c.relkind = 'r' AND ` + ours + `
	) statements (before, after)`

func (f *File) load(ctx context.Context, tx pgx.Tx) error {
	tables, err := listTables(ctx, tx)
	if err != nil {
		return err
	}
	if name := firstDifference(tables, f.Tables); name != "" {
		return f.blame(fmt.Errorf("the backup's table %s is not as format %d has it; restore it with the Pendra that made it", name, f.Format))
	}
	var before, after string
	if err := tx.QueryRow(ctx, scaffolding).Scan(&before, &after); err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, before); err != nil {
		return err
	}
	err = f.eachTable(func(t Table, rows io.Reader) error {
		var columns []string
		for _, column := range t.Columns {
			columns = append(columns, quoted(column))
		}
		// A migration may have added rows, which the backup has too.
		_, err := tx.Exec(ctx, "DELETE FROM "+quoted(t.Name))
		if err == nil {
			_, err = tx.Conn().PgConn().CopyFrom(ctx, rows, fmt.Sprintf("COPY %s (%s) FROM STDIN", quoted(t.Name), strings.Join(columns, ", ")))
		}
		if err != nil {
			return fmt.Errorf("load %s: %w", t.Name, err)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, "SELECT setval(quote_ident(key)::regclass, value::bigint) FROM jsonb_each_text($1)", f.Sequences); err != nil {
		return err
	}
	_, err = tx.Exec(ctx, after)
	return err
}

// firstDifference names a table that only one list has, or that has other columns in the two.
func firstDifference(a, b []Table) string {
	for _, t := range slices.Concat(a, b) {
		same := func(other Table) bool { return other.Name == t.Name && slices.Equal(other.Columns, t.Columns) }
		if !slices.ContainsFunc(a, same) || !slices.ContainsFunc(b, same) {
			return t.Name
		}
	}
	return ""
}
