package members

import (
	"context"
	"slices"
	"uuid"

	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/services/queue/store"
)

// The roles. A reviewer decides on proposals, and an owner also changes settings.
const (
	Owner    = "owner"
	Reviewer = "reviewer"
)

// Seat is a member, or an invitation until it has Joined.
type Seat = store.ListSeatsRow

// Seats lists a team's members and invitations, oldest first.
func (r *Roster) Seats(ctx context.Context, team uuid.UUID) ([]Seat, error) {
	return r.db.ListSeats(ctx, team)
}

// IsLastOwner says that without this seat nobody could change the team's settings.
func IsLastOwner(seat Seat, all []Seat) bool {
	return !slices.ContainsFunc(all, func(other Seat) bool { return other.ID != seat.ID && other.Joined && other.Role == Owner })
}

// OnlyOwners refuses a reviewer.
func OnlyOwners() error {
	return refusal.New(refusal.Forbidden, "", "Only an owner of the team can change its settings.")
}

// asOwner makes one change to a team's seats at a time, and only while the actor is still an owner.
func (r *Roster) asOwner(ctx context.Context, by store.Actor, change func(q *store.Queries, all []Seat) error) error {
	return r.db.Change(ctx, func(q *store.Queries) error {
		if err := q.LockTeam(ctx, by.Team); err != nil {
			return err
		}
		all, err := q.ListSeats(ctx, by.Team)
		if err != nil {
			return err
		}
		if actor, _ := findSeat(all, by.Member); actor.Role != Owner {
			return OnlyOwners()
		}
		return change(q, all)
	})
}

func findSeat(all []Seat, id uuid.UUID) (Seat, error) {
	if i := slices.IndexFunc(all, func(seat Seat) bool { return seat.ID == id }); i >= 0 {
		return all[i], nil
	}
	return Seat{}, refusal.New(refusal.NotFound, "", "There is no such member or invitation.")
}

func checkRole(role string) error {
	if role != Owner && role != Reviewer {
		return refusal.New(refusal.InvalidParameter, "role", "Choose a role from the list.")
	}
	return nil
}

// resign ends the links that an owner was shown, since any of them would let that person back in as someone else.
func resign(ctx context.Context, q *store.Queries, seat Seat, all []Seat) error {
	if IsLastOwner(seat, all) {
		return refusal.New(refusal.Conflict, "", "%s is the team’s only owner. Make someone else an owner first.", seat.Name)
	}
	return q.DeleteLinksMadeBy(ctx, seat.ID)
}

// SetRole changes what a member may do, from their next request on.
func (r *Roster) SetRole(ctx context.Context, by store.Actor, id uuid.UUID, role string) error {
	if err := checkRole(role); err != nil {
		return err
	}
	return r.asOwner(ctx, by, func(q *store.Queries, all []Seat) error {
		seat, err := findSeat(all, id)
		if err != nil || seat.Role == role {
			return err
		}
		if role == Reviewer {
			if err := resign(ctx, q, seat, all); err != nil {
				return err
			}
		}
		if err := q.SetMemberRole(ctx, store.SetMemberRoleParams{ID: id, Role: role}); err != nil {
			return err
		}
		return q.Audit(ctx, by, "set_member_role", id, seat.Name+", "+role)
	})
}

// Remove deletes a member's password, sign-ins, links and pairing, and ends their keys and apps. Their name stays in history.
func (r *Roster) Remove(ctx context.Context, by store.Actor, id uuid.UUID) error {
	return r.vacate(ctx, by, id, true, "remove_member")
}

// Withdraw ends an invitation, unless it has been accepted in the meantime.
func (r *Roster) Withdraw(ctx context.Context, by store.Actor, id uuid.UUID) error {
	return r.vacate(ctx, by, id, false, "withdraw_invitation")
}

func (r *Roster) vacate(ctx context.Context, by store.Actor, id uuid.UUID, evenIfJoined bool, action string) error {
	return r.asOwner(ctx, by, func(q *store.Queries, all []Seat) error {
		seat, err := findSeat(all, id)
		if err != nil {
			return err
		}
		if seat.Joined && !evenIfJoined {
			return refusal.New(refusal.Conflict, "", "That invitation was already accepted, by %s.", seat.Name)
		}
		if err := resign(ctx, q, seat, all); err != nil {
			return err
		}
		if err := q.RemoveMember(ctx, store.RemoveMemberParams{TeamID: by.Team, ID: id}); err != nil {
			return err
		}
		return q.Audit(ctx, by, action, id, seat.Name)
	})
}
