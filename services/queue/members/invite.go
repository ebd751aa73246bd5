package members

import (
	"context"
	"slices"
	"time"
	"uuid"

	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/token"
	"github.com/pendra/pendra/services/queue/store"
	"github.com/pendra/pendra/services/queue/typed"
)

const (
	passwordLinkLifetime = 24 * time.Hour
	invitationLifetime   = 7 * 24 * time.Hour
	maxSeats             = 200
)

// Issued is a one-time link. Only its hash is stored.
type Issued struct {
	For       Seat
	URL       string
	ExpiresAt time.Time
}

func (r *Roster) issueLink(ctx context.Context, q *store.Queries, by store.Actor, seat Seat, action string) (Issued, error) {
	secret := token.New()
	row := store.CreateMemberLinkParams{TokenHash: token.Hash(secret), TeamID: by.Team, MemberID: seat.ID, ExpiresAt: time.Now().Add(passwordLinkLifetime)}
	if by.Via == store.ViaPanel {
		if row.MadeBy = &by.Member; !seat.Joined {
			row.ExpiresAt = time.Now().Add(invitationLifetime)
		}
	}
	if err := q.CreateMemberLink(ctx, row); err != nil {
		return Issued{}, err
	}
	return Issued{seat, r.panelURL + LinkPath + secret, row.ExpiresAt}, q.Audit(ctx, by, action, seat.ID, seat.Name)
}

// Invite makes a link at which one person joins the team.
func (r *Roster) Invite(ctx context.Context, by store.Actor, name, role string) (issued Issued, err error) {
	if name, err = typed.Name("name", say.Later("The name"), name, maxNameLength); err != nil {
		return Issued{}, err
	}
	if err := checkRole(role); err != nil {
		return Issued{}, err
	}
	err = r.asOwner(ctx, by, func(q *store.Queries, all []Seat) error {
		if slices.ContainsFunc(all, func(seat Seat) bool { return foldName(seat.Name) == foldName(name) }) {
			return refusal.New(refusal.Conflict, "name", "The team already has a member or an invitation called %s.", name)
		}
		if len(all) >= maxSeats {
			return refusal.New(refusal.LimitReached, "", "A team has at most %d members and invitations.", maxSeats)
		}
		id, err := q.InviteMember(ctx, store.InviteMemberParams{TeamID: by.Team, Role: role, InvitedAs: name})
		if err != nil {
			return err
		}
		issued, err = r.issueLink(ctx, q, by, Seat{ID: id, Name: name, Role: role}, "invite_member")
		return err
	})
	return issued, err
}

// RenewLink makes a link at which someone else sets a new password, or accepts their invitation. It ends their earlier links.
func (r *Roster) RenewLink(ctx context.Context, by store.Actor, id uuid.UUID) (issued Issued, err error) {
	if id == by.Member {
		return Issued{}, refusal.New(refusal.Forbidden, "", "Change your own password on your profile.")
	}
	err = r.asOwner(ctx, by, func(q *store.Queries, all []Seat) error {
		seat, err := findSeat(all, id)
		if err != nil {
			return err
		}
		if err := q.DeleteMemberLinks(ctx, id); err != nil {
			return err
		}
		issued, err = r.issueLink(ctx, q, by, seat, "create_password_link")
		return err
	})
	return issued, err
}

// RescueLink is the operator's way back in. The name may be left out where the team has one owner.
func (r *Roster) RescueLink(ctx context.Context, team Team, name string) (issued Issued, err error) {
	err = r.asOwner(ctx, team.Owner, func(q *store.Queries, all []Seat) error {
		seat, err := chooseSeat(all, team.Owner.Member, name)
		if err == nil {
			issued, err = r.issueLink(ctx, q, team.Owner, seat, "create_password_link")
		}
		return err
	})
	return issued, err
}

func chooseSeat(all []Seat, firstOwner uuid.UUID, name string) (Seat, error) {
	var names []string
	for _, seat := range all {
		if name == "" && seat.ID == firstOwner && IsLastOwner(seat, all) || seat.Joined && foldName(seat.Name) == foldName(name) {
			return seat, nil
		}
		if seat.Joined && (name != "" || seat.Role == Owner) {
			names = append(names, seat.Name)
		}
	}
	if name == "" {
		return Seat{}, refusal.New(refusal.InvalidParameter, "member", "The team has several owners. Name one with --member: %s.", refusal.Listing(names))
	}
	return Seat{}, refusal.New(refusal.NotFound, "member", "The team has no member %q. Its members are: %s.", name, refusal.Listing(names))
}
