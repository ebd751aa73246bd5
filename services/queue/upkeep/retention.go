package upkeep

import (
	"cmp"
	"context"
	"fmt"
	"uuid"

	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/queue/store"
	"github.com/pendra/pendra/services/queue/typed"
)

// Retention says for how many days a team keeps what is no longer in use.
type Retention = store.GetRetentionRow

// DetailFormat is how the audit log spells a Retention.
const DetailFormat = "findings %d, comments %d, runs %d, uploads %d"

// Retention gives a team's.
func (s Sweeper) Retention(ctx context.Context, team uuid.UUID) (Retention, error) {
	return s.DB.GetRetention(ctx, team)
}

// TypedRetention is a Retention as a person typed it.
type TypedRetention struct{ Findings, Comments, Runs, Uploads string }

func (t TypedRetention) read() (Retention, error) {
	findings, findingsErr := typed.Number("findingDays", say.Later("The number of days for findings"), t.Findings, 7, 3650)
	// A platform lists a comment for 30 days. One that was deleted sooner would come back as new.
	comments, commentsErr := typed.Number("commentDays", say.Later("The number of days for comments"), t.Comments, 60, 3650)
	runs, runsErr := typed.Number("runDays", say.Later("The number of days for runs"), t.Runs, 7, 3650)
	uploads, uploadsErr := typed.Number("uploadDays", say.Later("The number of days for uploads"), t.Uploads, 1, 30)
	return Retention{FindingDays: findings, CommentDays: comments, RunDays: runs, UploadDays: uploads}, cmp.Or(findingsErr, commentsErr, runsErr, uploadsErr)
}

// SetRetention changes a team's. Nothing is deleted before the next pass.
func (s Sweeper) SetRetention(ctx context.Context, by store.Actor, over typed.Version, given TypedRetention) error {
	wanted, err := given.read()
	if err != nil {
		return err
	}
	return s.DB.Change(ctx, func(q *store.Queries) error {
		if _, err := q.LockTeamSettings(ctx, by.Team); err != nil {
			return err
		}
		saved, err := q.GetRetention(ctx, by.Team)
		if err != nil {
			return err
		}
		if err := over.Check(typed.VersionOf(saved), typed.VersionOf(wanted)); err != nil {
			return err
		}
		err = q.SetRetention(ctx, store.SetRetentionParams{
			ID: by.Team, FindingDays: wanted.FindingDays, CommentDays: wanted.CommentDays, RunDays: wanted.RunDays, UploadDays: wanted.UploadDays,
		})
		if err != nil {
			return err
		}
		return q.Audit(ctx, by, "set_retention", by.Team, fmt.Sprintf(DetailFormat, wanted.FindingDays, wanted.CommentDays, wanted.RunDays, wanted.UploadDays))
	})
}
