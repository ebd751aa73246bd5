package panel

// upkeepRoutes are those of the status page, of retention, and of deleting the team.
func (p *panel) upkeepRoutes() routes {
	return routes{
		"GET /status":              p.unlessDatabaseIsDown(p.member(p.showStatus)),
		"POST /settings/retention": p.owner(submit(p.saveTeamRetention, p.showSettings)),
		"GET /settings/delete":     p.owner(p.showTeamDeletion),
		"POST /settings/delete":    p.owner(submit(p.deleteTeam, p.showTeamDeletion)),
	}
}
