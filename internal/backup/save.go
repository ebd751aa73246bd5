package backup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/database/schema"
	"github.com/pendra/pendra/internal/reseal"
	"github.com/pendra/pendra/internal/secrets"
)

// portable makes COPY's text the same whatever the server's settings, and lifts limits that are meant for short queries.
const portable = `
	SET LOCAL search_path = public; SET LOCAL client_encoding = 'UTF8'; SET LOCAL DateStyle = 'ISO'; SET LOCAL IntervalStyle = 'postgres';
	SET LOCAL TimeZone = 'UTC'; SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = 'hex'; SET LOCAL row_security = off;
	SET LOCAL statement_timeout = 0; SET LOCAL lock_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0;
	SELECT set_config(name, '0', true) FROM pg_settings WHERE name = 'transaction_timeout'`

// withheld is what a backup without a passphrase has in place of a secret, besides the sealed ones. The hashes
// of keys and tokens stay, since those cannot be guessed.
var withheld = map[string]string{
	"members.password_hash": "NULL",
	"showings.secret":       "gen_random_uuid()",
	"tickets.id":            "gen_random_uuid()",
	"uploads.secret":        "gen_random_uuid()",
	// Many receivers have their token in the address.
	"webhooks.url": "''",
}

// Options say what kind of backup is made.
type Options struct {
	// Passphrase encrypts the file. Without one it holds no secret, and SealKeys are not used.
	Passphrase string
	SealKeys   []secrets.SealKeys
	// Move is for an instance that has stopped publishing. See StopPublishing.
	Move bool
}

// Save writes one snapshot of the database, in the format that it has. The services can go on meanwhile.
func Save(ctx context.Context, owner *schema.Owner, to io.Writer, options Options) error {
	format, err := formatInUse(ctx, owner)
	if err != nil {
		return err
	}
	header := Header{Format: format, Move: options.Move}
	if options.Passphrase != "" {
		header.SealKeys = options.SealKeys
	}
	return pgx.BeginTxFunc(ctx, owner, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}, func(tx pgx.Tx) error {
		if err := header.describe(ctx, tx); err != nil {
			return fmt.Errorf("list the database's tables: %w", err)
		}
		return write(to, options.Passphrase, header, func(text io.Writer) error {
			for _, table := range header.Tables {
				if _, err := tx.Conn().PgConn().CopyTo(ctx, text, table.copyOut(options.Passphrase != "")); err != nil {
					return fmt.Errorf("save %s: %w", table.Name, err)
				}
				if _, err := io.WriteString(text, endOfRows); err != nil {
					return err
				}
			}
			return nil
		})
	})
}

func formatInUse(ctx context.Context, owner *schema.Owner) (int64, error) {
	format, err := owner.Format(ctx)
	if err == nil && format == 0 {
		err = errors.New("the database holds no instance of Pendra")
	}
	return format, err
}

func (h *Header) describe(ctx context.Context, tx pgx.Tx) (err error) {
	if _, err := tx.Exec(ctx, portable); err != nil {
		return err
	}
	// A later backup of an instance that has moved is no newer than the move.
	when := map[bool]string{false: "SELECT now()", true: "SELECT moved_at FROM moved"}[h.Move]
	if err := tx.QueryRow(ctx, when).Scan(&h.MadeAt); err != nil {
		return err
	}
	if h.Tables, err = listTables(ctx, tx); err != nil {
		return err
	}
	// Sequences are outside the snapshot, so each is at or past its rows.
	return tx.QueryRow(ctx, `
		SELECT coalesce(jsonb_object_agg(sequencename, last_value), '{}') FROM pg_sequences
		WHERE schemaname = 'public' AND last_value IS NOT NULL AND NOT starts_with(sequencename, $1)`, schema.VersionTable).Scan(&h.Sequences)
}

// ours is a condition on pg_class c that leaves out what a server's extensions brought.
const ours = `c.relnamespace = 'public'::regnamespace
	AND NOT EXISTS (SELECT FROM pg_depend d WHERE d.classid = 'pg_class'::regclass AND d.objid = c.oid AND d.deptype = 'e')`

// listTables asks the catalogue, so that a new table is covered with no change here.
func listTables(ctx context.Context, tx pgx.Tx) ([]Table, error) {
	rows, _ := tx.Query(ctx, `
		SELECT c.relname, array_agg(a.attname ORDER BY a.attnum)
		FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped AND a.attgenerated = ''
		WHERE c.relkind = 'r' AND c.relname NOT IN ($1, 'moved') AND `+ours+`
		GROUP BY c.relname ORDER BY c.relname`, schema.VersionTable)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Table])
}

func quoted(name string) string { return pgx.Identifier{name}.Sanitize() }

func (t Table) copyOut(withSecrets bool) string {
	var values []string
	for _, column := range t.Columns {
		value := quoted(column)
		switch {
		case withSecrets:
		case reseal.IsSealed(column):
			// One byte says that there was a secret.
			value = `substr('\x00'::bytea, 1, length(` + value + `))`
		default:
			value = cmp.Or(withheld[t.Name+"."+column], value)
		}
		values = append(values, value)
	}
	return fmt.Sprintf("COPY (SELECT %s FROM ONLY %s) TO STDOUT", strings.Join(values, ", "), quoted(t.Name))
}
