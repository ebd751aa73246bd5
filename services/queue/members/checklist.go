package members

import (
	"context"
	"strconv"
	"uuid"

	"github.com/pendra/pendra/services/queue/store"
)

// Progress says which of the first steps a team has taken.
type Progress = store.GetProgressRow

// Progress takes the same time however much the team has stored.
func (r *Roster) Progress(ctx context.Context, team uuid.UUID) (Progress, error) {
	return r.db.GetProgress(ctx, team)
}

// HideChecklist takes the first steps off the queue's page, or puts them back.
func (r *Roster) HideChecklist(ctx context.Context, by store.Actor, hidden bool) error {
	return r.db.Change(ctx, func(q *store.Queries) error {
		if err := q.SetChecklistHidden(ctx, store.SetChecklistHiddenParams{ID: by.Team, ChecklistHidden: hidden}); err != nil {
			return err
		}
		return q.Audit(ctx, by, "hide_checklist", uuid.Nil(), strconv.FormatBool(hidden))
	})
}
