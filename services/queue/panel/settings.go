package panel

import "github.com/pendra/pendra/services/queue/steering"

func (p *panel) showSettings(v *visit) error {
	search, err := p.Steering.Search(v.ctx(), v.Team)
	if err != nil {
		return err
	}
	progress, err := p.Members.Progress(v.ctx(), v.Team)
	if err != nil {
		return err
	}
	kept, err := p.Upkeep.Retention(v.ctx(), v.Team)
	if err != nil {
		return err
	}
	return v.show(settingsPage(v, search, kept, progress.Hidden))
}

func (p *panel) saveSearch(v *visit) error {
	given := steering.Search{Provider: v.posted("provider"), Address: v.posted("address"), Key: v.posted("key")}
	return v.finish(p.Steering.SetSearch(v.ctx(), v.Actor, v.version(), given), "/settings", saved)
}

func (p *panel) saveTimeZone(v *visit) error {
	return v.finish(p.Members.SetTimeZone(v.ctx(), v.Actor, v.version(), v.posted("timeZone")), "/settings", saved)
}

func (p *panel) saveDelays(v *visit) error {
	return v.finish(p.Members.SetDelays(v.ctx(), v.Actor, v.version(), v.posted("undoSeconds"), v.posted("lateMinutes")), "/settings", saved)
}
