package members

import (
	"context"
	"errors"
	"strings"
	"uuid"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/database"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/timezone"
	"github.com/pendra/pendra/internal/token"
	"github.com/pendra/pendra/services/queue/store"
)

// LinkPath begins the panel's address at which a member sets a password.
const LinkPath = "/setup/"

// Purpose is what a one-time link is for.
type Purpose int

// The purposes.
const (
	NewPassword Purpose = iota
	NewTeam
	Invitation
)

// Link is what the page behind a one-time link shows.
type Link struct {
	Purpose        Purpose
	TeamName, Role string
	// Username is the member's present name, or else a suggestion.
	Username string

	team, member uuid.UUID
}

// OpenLink looks a link up without using it.
func (r *Roster) OpenLink(ctx context.Context, secret string) (Link, error) {
	return openLink(ctx, r.db.Queries, secret)
}

func openLink(ctx context.Context, q *store.Queries, secret string) (Link, error) {
	row, err := q.GetMemberLink(ctx, token.Hash(secret))
	if errors.Is(err, pgx.ErrNoRows) {
		return Link{}, refusal.New(refusal.NotFound, "",
			"This link was already used, was withdrawn or has expired. An owner of the team can make a new one, and so can `pendra team link`.")
	} else if err != nil {
		return Link{}, err
	}
	link := Link{TeamName: row.TeamName, Role: row.Role, team: row.TeamID, member: row.MemberID}
	switch {
	case row.Username != nil:
		link.Purpose, link.Username = NewPassword, *row.Username
	case row.InvitedAs != "":
		link.Purpose, link.Username = Invitation, row.InvitedAs
	default:
		link.Purpose, link.Username = NewTeam, "owner"
		var taken bool
		if taken, err = q.UsernameTaken(ctx, link.Username); taken {
			link.Username = strings.ToLower(strings.ReplaceAll(row.TeamName, " ", "-")) + "-owner"
		}
	}
	return link, err
}

// UseLink sets the password, ends the member's other links and sign-ins, and signs them
// in. A new team takes timeZone, if it is one.
func (r *Roster) UseLink(ctx context.Context, secret string, given Attempt, timeZone string) (admitted Admission, err error) {
	link, err := r.OpenLink(ctx, secret)
	if err != nil {
		return Admission{}, err
	}
	username, err := spellUsername(given.Username)
	if err != nil {
		return Admission{}, err
	}
	hash, err := hashPassword(ctx, given.Password)
	if err != nil {
		return Admission{}, err
	}
	err = r.db.Change(ctx, func(q *store.Queries) error {
		// Under the lock, nobody else uses or withdraws the link.
		if err := q.LockTeam(ctx, link.team); err != nil {
			return err
		}
		if link, err = openLink(ctx, q, secret); err != nil {
			return err
		}
		if _, unknown := timezone.Load(timeZone); link.Purpose == NewTeam && unknown == nil {
			if err := q.SetTimeZone(ctx, store.SetTimeZoneParams{ID: link.team, TimeZone: timeZone}); err != nil {
				return err
			}
		}
		admitted, err = setPassword(ctx, q, store.Actor{Team: link.team, Member: link.member, Via: store.ViaPanel}, username, hash, given.Browser)
		return err
	})
	return admitted, err
}

// setPassword leaves the member with one new sign-in, and no other way in.
func setPassword(ctx context.Context, q *store.Queries, member store.Actor, username, hash string, browser Browser) (Admission, error) {
	err := q.SetPassword(ctx, store.SetPasswordParams{ID: member.Member, Username: username, PasswordHash: hash})
	if database.Violates(err, "members_username") {
		return Admission{}, refusal.New(refusal.Conflict, "username", "Someone else signs in as %s. Choose another name.", username)
	} else if err != nil {
		return Admission{}, err
	}
	if err := q.EndAccess(ctx, member.Member); err != nil {
		return Admission{}, err
	}
	return admit(ctx, q, member, browser, "set_password")
}
