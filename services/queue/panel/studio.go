package panel

import (
	"cmp"
	"crypto/rand"
	"slices"
	"uuid"

	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/stage"
	"github.com/pendra/pendra/services/queue/accounts"
	"github.com/pendra/pendra/services/queue/store"
	"github.com/pendra/pendra/services/queue/studio"
)

// studioView is what every page of the studio knows.
type studioView struct {
	studio.Settings
	// accounts are those that take posts.
	accounts []store.Account
}

func (p *panel) studioView(v *visit) (view studioView, err error) {
	if view.Settings, err = p.Studio.Settings(v.ctx(), v.Team); err != nil {
		return view, err
	}
	view.accounts, err = p.Accounts.List(v.ctx(), v.Team)
	view.accounts = slices.DeleteFunc(view.accounts, accounts.IsSite)
	return view, err
}

// draftsView is the studio's first page.
type draftsView struct {
	studioView
	// token tells a form that is sent twice from two forms.
	token    string
	findings []store.ListFindingsToDraftRow
	runs     []store.ListRunsRow
	next     string
}

func (p *panel) showStudio(v *visit) (err error) {
	view := draftsView{token: cmp.Or(v.posted("form"), rand.Text())}
	if view.studioView, err = p.studioView(v); err != nil {
		return err
	}
	if view.findings, err = p.Studio.Findings(v.ctx(), v.Team); err != nil {
		return err
	}
	if view.runs, view.next, err = p.Studio.Runs(v.ctx(), v.Team, v.query("cursor")); err != nil {
		return err
	}
	return v.show(studioPage(v, view))
}

func (p *panel) startDraft(v *visit) (err error) {
	draft := studio.Draft{Form: cmp.Or(v.posted("form"), rand.Text()), Brief: v.posted("brief"), Stages: v.r.PostForm["stages"]}
	if draft.Account, _, err = p.chosenAccount(v); err != nil {
		return err
	} else if accounts.IsSite(draft.Account) {
		return stage.ErrSite
	}
	if chosen := v.posted("finding"); chosen != "" {
		id, err := uuid.Parse(chosen)
		if err != nil {
			return refusal.New(refusal.InvalidParameter, "finding", "Choose a finding from the list.")
		}
		draft.Finding = &id
	}
	id, err := p.Studio.StartDraft(v.ctx(), v.Actor, draft)
	return v.finish(err, stage.Path(id), "")
}
