package panel

import (
	"uuid"

	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/queue/members"
)

var memberRoles = say.Titles[string]{members.Owner: say.F("Owner"), members.Reviewer: say.F("Reviewer")}

func memberPath(id uuid.UUID) string { return "/members/" + id.String() }

func (p *panel) showMembers(v *visit) error {
	seats, err := p.Members.Seats(v.ctx(), v.Team)
	if err != nil {
		return err
	}
	return v.show(membersPage(v, seats))
}

// invite answers with a page, not a redirect, since the link is stored nowhere. So does renewLink.
func (p *panel) invite(v *visit) error {
	issued, err := p.Members.Invite(v.ctx(), v.Actor, v.posted("name"), v.posted("role"))
	if err != nil {
		return err
	}
	return v.show(issuedLinkPage(v, issued))
}

func (p *panel) renewLink(v *visit) error {
	issued, err := p.Members.RenewLink(v.ctx(), v.Actor, v.id())
	if err != nil {
		return err
	}
	return v.show(issuedLinkPage(v, issued))
}

func (p *panel) setMemberRole(v *visit) error {
	return v.finish(p.Members.SetRole(v.ctx(), v.Actor, v.id(), v.posted("role")), "/members", saved)
}

func (p *panel) removeMember(v *visit) error {
	return v.finish(p.Members.Remove(v.ctx(), v.Actor, v.id()), "/members", memberRemoved)
}

func (p *panel) withdrawInvitation(v *visit) error {
	return v.finish(p.Members.Withdraw(v.ctx(), v.Actor, v.id()), "/members", invitationWithdrawn)
}
