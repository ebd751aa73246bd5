// Package reseal moves every sealed secret in the database to other keys, for a rotation or a restore.
// It runs as the database's owner, with every service's private key.
package reseal

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"uuid"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/pendra/pendra/internal/seal"
	"github.com/pendra/pendra/internal/secrets"
)

// Outcome counts secrets. One that was sealed to its new key already is in neither count.
type Outcome struct {
	Resealed int
	// Unreadable are those that no key opens.
	Unreadable int

	lost map[*column][]pgtype.TID
}

// All seals to the keys in to whatever one of from opens. It may be repeated. What no key opens is left as it is.
func All(ctx context.Context, tx pgx.Tx, from []secrets.SealKeys, to secrets.SealKeys) (Outcome, error) {
	if err := checkCovered(ctx, tx); err != nil {
		return Outcome{}, err
	}
	outcome := Outcome{lost: map[*column][]pgtype.TID{}}
	for i := range columns {
		c := &columns[i]
		if err := c.reseal(ctx, tx, from, to, &outcome); err != nil {
			return Outcome{}, fmt.Errorf("seal %s.%s anew: %w", c.table, c.name, err)
		}
	}
	return outcome, nil
}

// ForgetUnreadable removes the secrets that no key opened, so that the panel asks for them again. It must follow All at once.
func (o Outcome) ForgetUnreadable(ctx context.Context, tx pgx.Tx) error {
	for c, rows := range o.lost {
		if _, err := tx.Exec(ctx, cmp.Or(c.forget, "DELETE FROM "+c.table+" WHERE ctid = ANY ($1)"), rows); err != nil {
			return fmt.Errorf("clear %s.%s: %w", c.table, c.name, err)
		}
	}
	return nil
}

// checkCovered keeps a key from being given up while something is still sealed to it.
func checkCovered(ctx context.Context, tx pgx.Tx) error {
	rows, _ := tx.Query(ctx, `
		SELECT c.relname, a.attname FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid
		WHERE c.relnamespace = 'public'::regnamespace AND c.relkind = 'r' AND a.attnum > 0 AND NOT a.attisdropped`)
	var table, name string
	_, err := pgx.ForEachRow(rows, []any{&table, &name}, func() error {
		if IsSealed(name) && !slices.ContainsFunc(columns, func(c column) bool { return c.table == table && c.name == name }) {
			return fmt.Errorf("%s.%s holds sealed secrets, and internal/reseal does not list it", table, name)
		}
		return nil
	})
	return err
}

type sealedRow struct {
	Place         pgtype.TID
	Team, Subject uuid.UUID
	Host          string
	Sealed        []byte
}

func (c *column) reseal(ctx context.Context, tx pgx.Tx, from []secrets.SealKeys, to secrets.SealKeys, outcome *Outcome) error {
	public, err := seal.PublicKey(to[c.holder])
	if err != nil {
		return err
	}
	query, _ := tx.Query(ctx, fmt.Sprintf("SELECT ctid, team_id, %s, %s::text, %s FROM %s WHERE length(%[3]s) > 0 FOR UPDATE",
		cmp.Or(c.subject, "team_id"), cmp.Or(c.host, "''"), c.name, c.table))
	rows, err := pgx.CollectRows(query, pgx.RowToStructByPos[sealedRow])
	if err != nil {
		return err
	}
	for _, row := range rows {
		binding := seal.Binding{Team: row.Team, Purpose: c.purpose(row.Subject), Host: row.Host}
		if _, err := seal.Open(to[c.holder], binding, row.Sealed); err == nil {
			continue
		}
		secret, opened := c.open(from, binding, row.Sealed)
		if !opened {
			outcome.Unreadable++
			outcome.lost[c] = append(outcome.lost[c], row.Place)
			continue
		}
		sealed, err := seal.Seal(public, binding, secret)
		if err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, fmt.Sprintf("UPDATE %s SET %s = $1 WHERE ctid = $2", c.table, c.name), sealed, row.Place); err != nil {
			return err
		}
		outcome.Resealed++
	}
	return nil
}

func (c *column) open(with []secrets.SealKeys, binding seal.Binding, sealed []byte) (secret []byte, opened bool) {
	for _, keys := range with {
		if secret, err := seal.Open(keys[c.holder], binding, sealed); err == nil {
			return secret, true
		}
	}
	return nil, false
}
