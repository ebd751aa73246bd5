package panel

import (
	"slices"
	"uuid"

	"github.com/a-h/templ"

	"github.com/pendra/pendra/internal/stage"
	"github.com/pendra/pendra/services/queue/studio"
)

const (
	providersPath = "/studio/providers"
	stagesPath    = "/studio/stages"
	chainPath     = "/studio/chain"
	limitsPath    = "/studio/limits"
)

func stagePath(name string) string { return stagesPath + "/" + name }

func (p *panel) showStudioPage(v *visit, page func(*visit, studioView) templ.Component) error {
	view, err := p.studioView(v)
	if err != nil {
		return err
	}
	return v.show(page(v, view))
}

func (p *panel) showProviders(v *visit) error { return p.showStudioPage(v, providersPage) }
func (p *panel) showStages(v *visit) error    { return p.showStudioPage(v, stagesPage) }
func (p *panel) showChain(v *visit) error     { return p.showStudioPage(v, chainPage) }
func (p *panel) showLimits(v *visit) error    { return p.showStudioPage(v, limitsPage) }

func (v *visit) postedProvider() studio.Provider {
	return studio.Provider{Name: v.posted("name"), Kind: v.posted("kind"), URL: v.posted("url"), Key: v.posted("key"), Model: v.posted("model")}
}

func (p *panel) addProvider(v *visit) error {
	id, err := p.Studio.AddProvider(v.ctx(), v.Actor, v.postedProvider())
	if err != nil {
		return err
	}
	return p.testProvider(v, id)
}

func (p *panel) saveProvider(v *visit) error {
	if err := p.Studio.SetProvider(v.ctx(), v.Actor, v.id(), v.version(), v.postedProvider()); err != nil {
		return err
	}
	return p.testProvider(v, v.id())
}

// testProvider follows a save, which stands whatever comes of the test. The provider's card says why one failed.
func (p *panel) testProvider(v *visit, id uuid.UUID) error {
	switch works, err := p.Studio.TestProvider(v.ctx(), v.Team, id); {
	case err != nil:
		v.log.Warn("a provider was not tested", "error", err)
		return v.finish(nil, providersPath, providerUntested)
	case works:
		return v.finish(nil, providersPath, providerWorks)
	default:
		return v.redirect(providersPath)
	}
}

func (p *panel) removeProvider(v *visit) error {
	return v.finish(p.Studio.RemoveProvider(v.ctx(), v.Actor, v.id()), providersPath, providerRemoved)
}

func (p *panel) showStage(v *visit) error {
	view, err := p.studioView(v)
	if err != nil {
		return err
	}
	shown, found := view.Find(v.r.PathValue("name"))
	if !found {
		return studio.ErrNoSuchStage
	}
	return v.show(stagePage(v, view, shown))
}

func (v *visit) postedStage() studio.Stage {
	return studio.Stage{
		Role: v.posted("role"), Gives: v.posted("gives"), Follows: v.posted("follows"), Optional: v.posted("optional") != "",
		Provider: v.posted("provider"), Model: v.posted("model"), Instruction: v.posted("instruction"),
	}
}

func (p *panel) addStage(v *visit) error {
	name, err := p.Studio.AddStage(v.ctx(), v.Actor, v.posted("name"), v.postedStage())
	return v.finish(err, stagePath(name), saved)
}

func (p *panel) saveStage(v *visit) error {
	name := v.r.PathValue("name")
	return v.finish(p.Studio.SetStage(v.ctx(), v.Actor, name, v.version(), v.postedStage()), stagePath(name), saved)
}

func (p *panel) removeStage(v *visit) error {
	return v.finish(p.Studio.RemoveStage(v.ctx(), v.Actor, v.r.PathValue("name")), stagesPath, stageRemoved)
}

func (p *panel) saveAccountInstruction(v *visit) error {
	account, err := p.Accounts.Get(v.ctx(), v.Team, v.id())
	if err != nil {
		return err
	}
	name := v.r.PathValue("name")
	return v.finish(p.Studio.SetAccountInstruction(v.ctx(), v.Actor, name, account, v.version(), v.posted("instruction")), stagePath(name), saved)
}

// saveChain saves the form for either of its buttons, so that a run on demand is of what the person sees.
func (p *panel) saveChain(v *visit) error {
	view, err := p.studioView(v)
	if err != nil {
		return err
	}
	given := studio.Chain{
		On: v.posted("on") != "", Time: v.posted("time"), MinScore: v.posted("minScore"), MostPosts: v.posted("mostPosts"), MostWaiting: v.posted("mostWaiting"),
	}
	for _, a := range view.accounts {
		if slices.Contains(v.r.PostForm["account"], a.ID.String()) {
			given.Accounts = append(given.Accounts, a.ID)
		}
	}
	if err := p.Studio.SetChain(v.ctx(), v.Actor, v.version(), given); err != nil || v.posted("then") != "run" {
		return v.finish(err, chainPath, saved)
	}
	id, err := p.Studio.StartChain(v.ctx(), v.Actor)
	return v.finish(err, stage.Path(id), "")
}

func (p *panel) saveLimits(v *visit) error {
	return v.finish(p.Studio.SetLimits(v.ctx(), v.Actor, v.version(), studio.Limits{
		StageTurns: v.posted("stageTurns"), RunMinutes: v.posted("runMinutes"), RunTokens: v.posted("runTokens"),
		DayTurns: v.posted("dayTurns"), DayMinutes: v.posted("dayMinutes"), DayTokens: v.posted("dayTokens"),
	}), limitsPath, saved)
}
