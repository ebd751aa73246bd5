package panel

import (
	"slices"
	"uuid"

	"github.com/pendra/pendra/internal/platform"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/services/queue/accounts"
	"github.com/pendra/pendra/services/queue/slots"
	"github.com/pendra/pendra/services/queue/store"
)

func accountPath(id uuid.UUID) string { return "/accounts/" + id.String() }

func (p *panel) showAccounts(v *visit) error {
	listed, err := p.Accounts.List(v.ctx(), v.Team)
	if err != nil {
		return err
	}
	alerts, err := p.alerts(v)
	if err != nil {
		return err
	}
	return v.show(accountsPage(v, listed, alerts))
}

type accountView struct {
	store.Account
	accounts.Standing
	rules  platform.Rules
	alerts alerts
	book   *accounts.Book
}

func (p *panel) showAccount(v *visit) error { return p.showAccountOf(v, v.id()) }

func (p *panel) showAccountOf(v *visit, id uuid.UUID) (err error) {
	view := accountView{book: p.Accounts}
	if view.Account, err = p.Accounts.Get(v.ctx(), v.Team, id); err != nil {
		return err
	}
	if view.Standing, err = p.Accounts.Standing(v.ctx(), view.Account); err != nil {
		return err
	}
	if view.rules, err = (proposal.Rulebook{ServesImages: p.Settings.MediaURL != ""}).For(view.Platform, view.Terms); err != nil {
		return err
	}
	if view.alerts.accounts, err = p.Accounts.Alerts(v.ctx(), v.Team); err != nil {
		return err
	}
	view.alerts.accounts = slices.DeleteFunc(view.alerts.accounts, func(alert accounts.Alert) bool { return alert.ID != id })
	return v.show(accountPage(v, view))
}

func (p *panel) addAccount(v *visit) error {
	added, err := p.Accounts.Add(v.ctx(), v.Actor, accounts.New{
		Name: v.posted("name"), Platform: v.posted("platform"), Language: v.posted("language"), DryRun: v.posted("dryRun") != "",
	})
	return v.finish(err, accountPath(added.ID), accountAdded)
}

func (p *panel) renameAccount(v *visit) error {
	return v.finish(p.Accounts.Rename(v.ctx(), v.Actor, v.id(), v.version(), v.posted("name")), accountPath(v.id()), saved)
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

func (p *panel) setSlots(v *visit) error {
	var typed [7]string
	for day := range typed {
		typed[day] = v.posted(slots.Field(day))
	}
	week, err := slots.Read(typed)
	if err != nil {
		return err
	}
	return v.finish(p.Accounts.SetSlots(v.ctx(), v.Actor, v.id(), v.version(), week), accountPath(v.id()), saved)
}
