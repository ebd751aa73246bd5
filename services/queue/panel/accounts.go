package panel

import (
	"github.com/google/uuid"

	"github.com/pendra/pendra/services/queue/accounts"
)

func accountPath(id uuid.UUID) string { return "/accounts/" + id.String() }

func (p *panel) showAccounts(v *visit) error {
	listed, err := p.Accounts.List(v.ctx(), v.Team)
	if err != nil {
		return err
	}
	return v.show(accountsPage(v, listed))
}

func (p *panel) showAccount(v *visit) error {
	found, err := p.Accounts.Get(v.ctx(), v.Team, v.id())
	if err != nil {
		return err
	}
	server, err := p.Accounts.Server(v.ctx(), found)
	if err != nil {
		return err
	}
	return v.show(accountPage(v, found, server))
}

func (p *panel) addAccount(v *visit) error {
	platform := v.posted("platform")
	added, err := p.Accounts.Add(v.ctx(), v.Actor, accounts.New{
		Name: v.posted("name"), Platform: platform, Language: v.posted("language"),
		DryRun: v.posted("dryRun") != "" || !accounts.CanPublish(platform),
	})
	return v.finish(err, accountPath(added.ID), accountAdded)
}

func (p *panel) renameAccount(v *visit) error {
	return v.finish(p.Accounts.Rename(v.ctx(), v.Actor, v.id(), v.posted("name")), accountPath(v.id()), saved)
}

func (p *panel) pauseAccount(v *visit) error {
	return v.finish(p.Accounts.SetPaused(v.ctx(), v.Actor, v.id(), true), accountPath(v.id()), saved)
}

func (p *panel) resumeAccount(v *visit) error {
	return v.finish(p.Accounts.SetPaused(v.ctx(), v.Actor, v.id(), false), accountPath(v.id()), saved)
}

func (p *panel) setAccountMode(v *visit) error {
	return v.finish(p.Accounts.SetMode(v.ctx(), v.Actor, v.id(), v.posted("mode")), accountPath(v.id()), modeChanged)
}

func (p *panel) connectAccount(v *visit) error {
	err := p.Accounts.ConnectBluesky(v.ctx(), v.Actor, v.id(), v.posted("server"), v.posted("handle"), v.posted("appPassword"))
	return v.finish(err, accountPath(v.id()), accountConnected)
}
