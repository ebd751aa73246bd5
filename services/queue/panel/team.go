package panel

import (
	"github.com/pendra/pendra/services/queue/members"
	"github.com/pendra/pendra/services/queue/upkeep"
)

func (p *panel) saveTeamRetention(v *visit) error {
	given := upkeep.TypedRetention{Findings: v.posted("findingDays"), Comments: v.posted("commentDays"), Runs: v.posted("runDays"), Uploads: v.posted("uploadDays")}
	return v.finish(p.Upkeep.SetRetention(v.ctx(), v.Actor, v.version(), given), "/settings", saved)
}

func (p *panel) showTeamDeletion(v *visit) error {
	goes, err := p.Members.Holdings(v.ctx(), v.Team)
	if err != nil {
		return err
	}
	return v.show(teamDeletionPage(v, goes))
}

func (p *panel) deleteTeam(v *visit) error {
	present := members.Attempt{Username: v.Username, Password: v.posted("present"), Browser: p.browserOf(v)}
	if err := p.Members.DeleteOwnTeam(v.ctx(), v.Member, v.posted("name"), present); err != nil {
		return err
	}
	p.setCookie(v, signInCookie, "")
	return v.finish(nil, "/sign-in", teamDeleted)
}
