//go:build browser

package browser

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/pendra/pendra/tests/chromium"
	"github.com/pendra/pendra/tests/instance"
)

// sitting is a new team's owner at a window.
type sitting struct {
	*desk
	*chromium.Window
	stage *stage
}

func TestWhatOnlyScriptDoes(t *testing.T) {
	s := newStage(t)
	for name, test := range map[string]func(*testing.T, sitting){
		"ten decisions with one key each":  decideByKeyboard,
		"a new proposal moves nothing":     receiveAProposal,
		"a second reviewer has a conflict": decideTwice,
		"an edit survives a reload":        reloadAnEdit,
		"an image is added in the editor":  addAnImage,
		"an account is connected by OAuth": connectByOAuth,
		"text that arrives can be copied":  copyLateText,
		"a draft is watched as it runs":    watchADraft,
		"a cookie alone decides nothing":   decideWithACookie,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			at := sitting{newDesk(t, s.NewTeam(t)), s.browser.NewWindow(t), s}
			// No test races the publisher.
			at.sql("UPDATE teams SET undo_seconds = 3600 WHERE name = $1", at.Name)
			s.signIn(at.Window, at.owner)
			test(t, at)
		})
	}
}

func card(id string) string { return fmt.Sprintf(`[data-card="%s"]`, id) }

func (at sitting) find(selector string) {
	at.Until(fmt.Sprintf("document.querySelector(%q)", selector))
}

// openQueue returns once the script is at work, and leaves a mark that a reload would erase.
func (at sitting) openQueue() {
	at.Open(at.stage.Panel)
	at.find("[data-card].current[data-ready]")
	at.Do(chromedp.Evaluate[chromedp.Void]("window.neverReloaded = true"))
}

func (at sitting) wantNoReload(t *testing.T) {
	same(t, "staying on the page", chromium.Eval[bool](at.Window, "window.neverReloaded === true"), true)
}

func decideByKeyboard(t *testing.T, at sitting) {
	const keys = "aa2a1aa8aa"
	var ids []string
	for i := range keys {
		ids = append(ids, at.propose("feed", fmt.Sprintf("Proposal %d of the morning.", i+1)))
	}
	at.openQueue()
	for i, key := range keys {
		// The page takes no key until a card has been in view for a moment.
		at.find(card(ids[i]) + ".current[data-ready]")
		at.Do(chromedp.KeyEvent(string(key)))
		at.find(card(ids[i]) + ".receipt")
	}
	for i, key := range keys {
		same(t, fmt.Sprintf("the state of proposal %d", i+1), at.state(ids[i]), map[bool]string{true: "Approved", false: "Rejected"}[key == 'a'])
	}
	same(t, "the reasons", at.writer.Call(t, "list_rejections", nil).Column("rejections", "reason"), []string{"other", "off_topic", "wrong_tone"})
	at.wantNoReload(t)
}

func receiveAProposal(t *testing.T, at sitting) {
	first := at.propose("feed", "It was here first.")
	at.openQueue()
	place := fmt.Sprintf(`(({ x, y, width, height }) => [x + width / 2, y + height / 2])(document.querySelector('%s .primary').getBoundingClientRect())`, card(first))
	pointer := chromium.Eval[[2]float64](at.Window, place)
	at.Do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, pointer[0], pointer[1]))

	second := at.propose("feed", "It has just arrived.")
	at.See("It has just arrived.")
	same(t, "where Approve is after an arrival", chromium.Eval[[2]float64](at.Window, place), pointer)

	// One that belongs above the pointer, as an undone approval does, waits to be asked for.
	earlier := at.propose("feed", "It belongs at the top.")
	at.owner.Decide(t, earlier, "approve", nil)
	at.sql("UPDATE proposals SET created_at = created_at - interval '1 hour' WHERE id = $1", earlier)
	at.openQueue()
	at.owner.Decide(t, earlier, "undo", nil)
	at.See("Show new proposals")
	same(t, "where Approve is while one waits", chromium.Eval[[2]float64](at.Window, place), pointer)

	at.Do(chromedp.MouseClickXY(pointer[0], pointer[1]))
	at.find(card(first) + ".receipt")
	same(t, "the states", []string{at.state(first), at.state(second), at.state(earlier)}, []string{"Approved", "Pending", "Pending"})
	at.Do(chromium.Press("Show new proposals"))
	at.See("It belongs at the top.")
	at.wantNoReload(t)
}

func decideTwice(t *testing.T, at sitting) {
	id, other := at.propose("feed", "Two people read this."), at.stage.browser.NewWindow(t)
	at.stage.signIn(other, at.invite("Second"))
	watcher := sitting{at.desk, at.stage.browser.NewWindow(t), at.stage}
	at.stage.signIn(watcher.Window, at.owner)
	watcher.openQueue()
	// The second reviewer's news is slow in coming.
	other.Do(chromium.Command(fetch.Enable, fetch.EnableParams{Patterns: []*fetch.RequestPattern{{URLPattern: "*/changes"}}}))
	sitting{at.desk, other, at.stage}.openQueue()

	at.openQueue()
	at.Do(chromedp.KeyEvent("3"))
	at.find(card(id) + ".receipt")
	other.ExpectRefusal(http.StatusConflict)
	other.Do(chromium.Press("Approve"))
	other.See("Nothing was changed")
	same(t, "the state", at.state(id), "Rejected")
	watcher.find(card(id) + ".overtaken")
	watcher.See("Inaccurate")
}

const firstPart = `(//textarea[@name="text"])[1]`

// openEditor returns once the script is at work.
func (at sitting) openEditor(id string) {
	at.Open(at.stage.Panel + "/proposals/" + id + "/edit")
	at.find(".preview:not([hidden])")
}

func reloadAnEdit(t *testing.T, at sitting) {
	const edit = "Çay, and my own words."
	id := at.propose("feed", "The agent’s words.")
	at.openEditor(id)
	at.Do(chromium.TypeOver(firstPart, edit))
	at.Load(chromedp.Reload())
	at.See("This is what you wrote earlier")
	same(t, "the field", chromium.Run(at.Window, chromedp.Value(firstPart)), edit)
	same(t, "what is saved so far", at.writer.Proposal(t, id).Text("text"), "The agent’s words.")

	at.Load(chromium.Press("Save"))
	same(t, "what is saved", at.writer.Proposal(t, id).Text("text"), edit)
	at.openEditor(id)
	same(t, "a draft after saving", strings.Contains(at.Text(), "This is what you wrote earlier"), false)
}

func addAnImage(t *testing.T, at sitting) {
	file, id := filepath.Join(t.TempDir(), "chart.png"), at.propose("feed", "It needs a picture.")
	if err := os.WriteFile(file, instance.Noise(320, 200), 0o600); err != nil {
		t.Fatal(err)
	}
	at.openEditor(id)
	at.Do(chromium.Press("Add an image"), chromedp.SetUploadFiles(`(//input[@type="file"])[1]`, []string{file}), chromium.Fill("Alt text", "A noisy chart."))
	at.Load(chromium.Press("Save and approve"))
	at.Until(`document.querySelector('img[alt="A noisy chart."]')?.naturalWidth === 320`)
	same(t, "the state, since the image had not been shown", at.state(id), "Pending")
}

func copyLateText(t *testing.T, at sitting) {
	at.Open(at.stage.Panel + "/keys")
	sending("/keys/pair", map[string]string{"name": "laptop"}, http.StatusOK)(at.Window)
	at.Do(chromedp.Evaluate[chromedp.Void](`navigator.clipboard.writeText = async (text) => { window.copied = text };
		document.querySelectorAll(".copyable").forEach((figure) => figure.replaceWith(figure.cloneNode(true)))`), chromium.Press("Copy"))
	at.See("Copied")
	same(t, "what was copied", chromium.Eval[bool](at.Window, `window.copied === document.querySelector(".copyable pre").textContent`), true)
}
