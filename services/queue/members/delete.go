package members

import (
	"context"
	"strings"
	"uuid"

	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/services/queue/store"
)

// Holdings count what goes with a team.
type Holdings = store.CountHoldingsRow

// Holdings counts them, for the person to see before they delete it.
func (r *Roster) Holdings(ctx context.Context, team uuid.UUID) (Holdings, error) {
	return r.db.CountHoldings(ctx, team)
}

// DeleteTeam deletes every row of a team, its audit log included. Nothing changes on any platform.
func (r *Roster) DeleteTeam(ctx context.Context, by store.Actor) error {
	err := r.asOwner(ctx, by, func(q *store.Queries, _ []Seat) error {
		removed, err := q.RemoveTeam(ctx, by.Team)
		if err == nil && !removed {
			return refusal.New(refusal.Conflict, "", "Nothing was deleted: a post is being sent. Try again when it has finished.")
		}
		return err
	})
	if err == nil {
		r.Deleted(ctx, by)
	}
	return err
}

// DeleteOwnTeam is DeleteTeam for an owner, who confirms with the team's name and their password.
func (r *Roster) DeleteOwnTeam(ctx context.Context, owner Member, typedName string, present Attempt) error {
	if !strings.EqualFold(strings.Join(strings.Fields(typedName), " "), owner.TeamName) {
		return refusal.New(refusal.InvalidParameter, "name", "Nothing was removed. Type %s to confirm.", owner.TeamName)
	}
	if err := r.verify(ctx, present, wrongPresentPassword(), func(*store.Queries, store.Actor) error { return nil }); err != nil {
		return err
	}
	return r.DeleteTeam(ctx, owner.Actor)
}
