// Package audit reads the append-only log of tool calls, refusals, decisions and changes of settings.
package audit

import (
	"context"
	"fmt"
	"uuid"

	"github.com/pendra/pendra/internal/paging"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/services/queue/store"
	"github.com/pendra/pendra/services/queue/typed"
)

// The bounds of the retention setting, which the database also holds to.
const (
	MinDays = 30
	MaxDays = 3650
)

const pageSize = 50

// Filter narrows the log. Anything but the constants shows all of it.
type Filter string

// The filters.
const (
	Calls    Filter = "calls"
	Refusals Filter = "refusals"
	// Changes are decisions, publishing and settings: all that is not a tool call.
	Changes Filter = "changes"
)

// Entry is one row of the log.
type Entry = store.ListAuditRow

// Log is the way to a team's log.
type Log struct{ db *store.DB }

// NewLog wraps the database.
func NewLog(db *store.DB) *Log { return &Log{db} }

// Page gives entries, newest first, and the next page's cursor if there is one.
func (l *Log) Page(ctx context.Context, team uuid.UUID, filter Filter, cursor string) (entries []Entry, next string, err error) {
	page := paging.Browse("audit", cursor, paging.Newest, pageSize)
	if filter != Calls && filter != Refusals && filter != Changes {
		filter = ""
	}
	entries, err = l.db.ListAudit(ctx, store.ListAuditParams{
		TeamID: team, Filter: string(filter), BeforeTime: page.After.Time, BeforeID: page.After.Number, RowLimit: page.RowLimit(),
	})
	entries, next = paging.CutForLink(page, entries, func(e Entry) paging.Position { return paging.Position{Time: e.At, Number: e.ID} })
	return entries, next, err
}

// Retention says for how many days a team's entries are kept.
func (l *Log) Retention(ctx context.Context, team uuid.UUID) (int, error) {
	days, err := l.db.GetAuditDays(ctx, team)
	return int(days), err
}

// SetRetention changes that, and begins to delete the entries that are now too old.
func (l *Log) SetRetention(ctx context.Context, by store.Actor, over typed.Version, days int) error {
	if days < MinDays || days > MaxDays {
		return refusal.New(refusal.InvalidParameter, "days", "Give a whole number of days from %d to %d.", MinDays, MaxDays)
	}
	return l.db.Change(ctx, func(q *store.Queries) error {
		saved, err := q.LockTeamSettings(ctx, by.Team)
		if err != nil {
			return err
		}
		if err := over.Check(typed.VersionOf(saved.AuditDays), typed.VersionOf(days)); err != nil {
			return err
		}
		if err := q.SetAuditDays(ctx, store.SetAuditDaysParams{ID: by.Team, AuditDays: int32(days)}); err != nil {
			return err
		}
		if _, err := q.PruneAuditLog(ctx); err != nil {
			return err
		}
		return q.Audit(ctx, by, "set_audit_retention", uuid.Nil(), fmt.Sprintf("%d days", days))
	})
}
