//go:build browser

package browser

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/pendra/pendra/internal/provider"
	"github.com/pendra/pendra/tests/chromium"
	"github.com/pendra/pendra/tests/fakes/models"
	"github.com/pendra/pendra/tests/instance"
)

// slipsOnce drafts in Turkish, after a post that is too long. It fails a run of the chain, and never answers a brief that says so.
func slipsOnce(turn models.Turn) models.Answer {
	switch {
	case strings.Contains(turn.Prompt, "Sonsuza dek"):
		<-turn.Done
		return models.Answer{}
	case slices.Contains(turn.Tools, "save_finding"):
		return models.Answer{Refuse: true}
	case strings.Contains(turn.Prompt, "from the stage draft"):
		return instance.Drafts("Gelgit türbini kış denemesini geçti: 90 günde hiç durmadı. https://example.com/gelgit")(turn)
	case turn.Number == 0:
		return instance.Drafts(strings.Repeat("Gelgit türbini dönüyor. ", 14))(turn)
	default:
		return instance.Drafts("Gelgit türbini zorlu bir kış denemesini geçti. https://example.com/gelgit")(turn)
	}
}

func studioScenes(t *testing.T, s *stage) []scene {
	d := newDesk(t, s.NewTeam(t))
	sky, sea := d.AddAccount(t, "bluesky", "sky", "--dry-run"), d.AddAccount(t, "bluesky", "sea", "--dry-run")
	model := d.AddProvider(t, provider.Anthropic, slipsOnce)
	d.owner.Submit(t, "/studio/providers", url.Values{"kind": {"anthropic"}, "name": {"Yedek"}, "url": {model.URL}, "key": {"wrong"}, "model": {models.Small}})
	d.owner.Submit(t, "/studio/stages", url.Values{"name": {"teyit"}, "role": {"Writer"}, "gives": {"notes"}, "instruction": {"Rakamları denetle."}, "optional": {"on"}})
	finding := d.Agent(t, "Scout").Call(t, "save_finding", args{"url": "https://example.com/gelgit", "title": "Gelgit türbini", "summary": "Deneme bitti."}).Text("findingId")

	operator := d.Agent(t, "Operator")
	draft := operator.Call(t, "propose_studio_draft", args{"account": "sky", "brief": "Gelgit türbini üzerine kısa bir not", "findingId": finding}).Text("draftId")
	proposal := operator.Call(t, "propose_from_studio", args{"draftId": draft, "version": 1}).Text("proposalId")
	running := d.owner.StartRun(t, "/studio", url.Values{"account": {sea}, "brief": {"Sonsuza dek"}, "stages": {"draft", "fit"}})
	form := instance.ChainForm(true, sky, sea)
	form.Set("on", "on")
	chain := "/studio/runs/" + d.owner.StartRun(t, "/studio/chain", form)
	instance.WaitFor(t, "the chain's failure", func() bool { return strings.Contains(d.owner.Get(t, "/").Body, chain) })

	return append(seenBy(d.owner, "studio", []scene{
		{name: "drafts", path: "/studio", shows: "[data-state=Failed]"},
		{name: "draft", path: "/studio/runs/" + draft + "?from=1", shows: "#compare[open] ins", then: unfold},
		{name: "running", path: "/studio/runs/" + running, shows: "[data-follow]"},
		{name: "chain-run", path: chain, shows: ".banner.bad"},
		{name: "proposal", path: "/proposals/" + proposal, shows: "a[href$='" + draft + "']"},
		{name: "chain", path: "/studio/chain", shows: ".banner.caution"},
		{name: "stages", path: "/studio/stages"},
		{name: "stage", path: "/studio/stages/teyit", then: unfold},
		{name: "providers", path: "/studio/providers", shows: ".banner.bad"},
		{name: "limits", path: "/studio/limits"},
	}), seenBy(s.NewTeam(t).Owner(t), "studio", []scene{{name: "empty", path: "/studio", shows: ".empty"}})...)
}

func watchADraft(t *testing.T, at sitting) {
	next := make(chan struct{})
	at.AddProvider(t, provider.OpenAI, func(turn models.Turn) models.Answer {
		select {
		case <-next:
		case <-turn.Done:
		}
		return instance.Drafts("The turbine turns.")(turn)
	})
	at.Open(at.stage.Panel + "/studio")
	at.Load(chromium.Fill("Brief", "The tide turbine"), chromium.Press("Start drafting"))
	chromium.Eval[bool](at.Window, "window.notReloaded = true")
	for _, stage := range []string{"research", "draft", "critique", "fit"} {
		at.find("[data-step=" + stage + "] [data-state=Running]")
		next <- struct{}{}
	}
	at.Until(`window.notReloaded && !document.querySelector("[data-follow]")`)
	at.See("Version 2, from fit")
	at.Load(chromium.Press("Send to the queue"))
	at.See("From a studio draft")
}
