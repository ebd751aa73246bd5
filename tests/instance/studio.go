package instance

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/pendra/pendra/internal/provider"
	"github.com/pendra/pendra/tests/fakes/models"
)

// AddProvider gives the team a scripted model, which passes the panel's test before script takes over.
func (team *Team) AddProvider(t testing.TB, kind provider.Kind, script func(models.Turn) models.Answer) *models.Server {
	t.Helper()
	server := models.Start(t, kind, func(turn models.Turn) models.Answer {
		if turn.System == "" {
			return models.Use("submit_post", Args{"text": "Hello"})
		}
		return script(turn)
	})
	team.Owner(t).Submit(t, "/studio/providers", url.Values{"kind": {string(kind)}, "url": {server.URL}, "key": {server.Key}, "model": {models.Small}})
	return server
}

// Drafts is a script whose stages each answer at once, with text as their post or their notes.
func Drafts(text string) func(models.Turn) models.Answer {
	return func(turn models.Turn) models.Answer {
		if slices.Contains(turn.Tools, "submit_post") {
			return models.Use("submit_post", Args{"text": text})
		}
		return models.Say(text)
	}
}

// StartRun sends a form that leads to a run's page, and gives the run's id.
func (p *Person) StartRun(t testing.TB, path string, form url.Values) string {
	t.Helper()
	page := p.Post(t, path, form)
	id, isRun := strings.CutPrefix(page.Header.Get("Location"), "/studio/runs/")
	if page.Status != http.StatusSeeOther || !isRun {
		t.Fatalf("POST %s started no run: %d\n%s", path, page.Status, page.Body)
	}
	return id
}

// ChainForm is the daily chain's form as it comes, for some accounts. With run, its button is "Save and run now".
func ChainForm(run bool, accountIDs ...string) url.Values {
	form := url.Values{"time": {"07:00"}, "minScore": {"70"}, "mostPosts": {"2"}, "mostWaiting": {"5"}, "account": accountIDs}
	if run {
		form.Set("then", "run")
	}
	return form
}
