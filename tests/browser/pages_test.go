//go:build browser

package browser

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/tests/chromium"
	"github.com/pendra/pendra/tests/instance"
)

// scene is a page in one state. It is shown once in each language, so getting there must change nothing that matters.
type scene struct {
	name   string
	person *instance.Person
	path   string
	// status is that of the page at path, if it is not 200.
	status int
	// shows is a selector for what makes this state worth a look.
	shows string
	// then leads on from the page.
	then func(*chromium.Window)
	// only is the language of a page that has one of its own.
	only          say.Language
	withoutScript bool
}

func TestEveryPage(t *testing.T) {
	s, inspector := newStage(t), newInspector(t)
	scenes := slices.Concat(publicScenes(t, s), emptyScenes(t, s), fullScenes(t, s), articleScenes(t, s), commentScenes(t, s), mailboxScenes(t, s), insightScenes(t, s), grantScenes(t, s), studioScenes(t, s))
	wantEveryRoute(t, scenes)
	for _, scene := range scenes {
		t.Run(scene.name, func(t *testing.T) {
			t.Parallel()
			w := s.browser.NewWindow(t)
			for _, language := range say.Languages {
				if cmp.Or(scene.only, language) != language {
					continue
				}
				s.show(w, scene, language)
				if faults := inspector.inspect(t, w, scene.name, language, scene.only != ""); len(faults) > 0 {
					t.Errorf("%s in %s:\n%s", scene.path, language.Name(), strings.Join(faults, "\n"))
				}
			}
		})
	}
}

func (s *stage) show(w *chromium.Window, scene scene, language say.Language) {
	s.signIn(w, scene.person)
	w.Do(
		chromium.Command(network.SetExtraHTTPHeaders, network.SetExtraHTTPHeadersParams{Headers: network.Headers{"Accept-Language": language}}),
		chromium.Command(emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: scene.withoutScript}),
	)
	w.LoadWith(cmp.Or(scene.status, http.StatusOK), chromedp.Navigate(s.Panel+scene.path))
	w.Do(chromium.Command(emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{}))
	// A redirect to the sign-in page would pass every other check.
	path, _, _ := strings.Cut(scene.path, "?")
	w.Until(fmt.Sprintf("location.pathname === %q", path))
	if scene.then != nil {
		scene.then(w)
	}
	w.Until(fmt.Sprintf("document.querySelector(%q)", cmp.Or(scene.shows, "h1")))
}

// unfold opens all that is folded away, of which axe-core sees nothing.
func unfold(w *chromium.Window) {
	w.Do(chromedp.Evaluate[chromedp.Void](`for (const fold of document.querySelectorAll("details")) { fold.name = ""; fold.open = true; }`))
}

// sending fills fields of the form that has an action, and sends it. The answer must be a page with a status.
func sending(action string, fields map[string]string, status int) func(*chromium.Window) {
	return func(w *chromium.Window) {
		typed, _ := json.Marshal(fields) // Strings always can be.
		w.LoadWith(status, chromedp.Evaluate[chromedp.Void](fmt.Sprintf(`{
			const form = document.querySelector('form[action$=%q]');
			for (const [name, value] of Object.entries(%s ?? {})) form.elements[name].value = value;
			form.submit();
		}`, action, typed)))
	}
}
