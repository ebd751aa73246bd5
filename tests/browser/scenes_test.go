//go:build browser

package browser

import (
	"crypto/rand"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/tests/chromium"
	"github.com/pendra/pendra/tests/fakes/telegram"
	"github.com/pendra/pendra/tests/instance"
)

// seenBy gives scenes their person, and their names a beginning.
func seenBy(person *instance.Person, prefix string, scenes []scene) []scene {
	for i := range scenes {
		scenes[i].person, scenes[i].name = person, prefix+"-"+scenes[i].name
	}
	return scenes
}

func publicScenes(t *testing.T, s *stage) []scene {
	team := s.NewTeam(t)
	return seenBy(s.Visitor(), "public", []scene{
		{name: "setup", path: strings.TrimPrefix(team.Link, s.Panel), shows: "[type=password]"},
		{name: "sign-in", path: "/sign-in"},
		{name: "sign-in-refused", path: "/sign-in", shows: "#problem",
			then: sending("/sign-in", map[string]string{"username": "nobody", "password": "not the password"}, http.StatusForbidden)},
		{name: "not-found", path: "/nowhere", status: http.StatusNotFound},
		{name: "feed-empty", path: "/feed/" + team.AddAccount(t, "feed", "gunluk", "--language", "tr"), shows: ".empty", only: say.Turkish},
	})
}

func emptyScenes(t *testing.T, s *stage) []scene {
	return seenBy(s.FirstTeam().Owner(t), "empty", []scene{
		{name: "queue", path: "/", shows: ".checklist"},
		{name: "calendar", path: "/calendar", shows: ".empty"},
		{name: "history", path: "/history", shows: ".empty"},
		{name: "menu", path: "/history", shows: "#menu:popover-open", then: func(w *chromium.Window) {
			w.Do(chromedp.EmulateViewport(390, 844), chromedp.Click(chromedp.CSS("[popovertarget=menu]")))
		}},
		{name: "write", path: "/proposals/new"},
		{name: "accounts", path: "/accounts"},
		{name: "samples", path: "/samples"},
		{name: "sources", path: "/sources"},
		{name: "interests", path: "/interests"},
		{name: "keys", path: "/keys"},
		{name: "members", path: "/members"},
		{name: "notifications", path: "/notifications"},
		{name: "audit", path: "/audit?show=refusals", shows: ".empty"},
		{name: "status", path: "/status", shows: "#team .good"},
		{name: "settings", path: "/settings", then: unfold},
		{name: "profile", path: "/profile", then: unfold},
	})
}

func fullScenes(t *testing.T, s *stage) []scene {
	b := newBusyTeam(t, s)
	pending, reviewer := "/proposals/"+b.proposals["Pending"], b.invite("Second")
	b.pair(s, reviewer)
	account := func(name string) string { return "/accounts/" + b.accounts[name] }
	trail := func(state string) string { return "/history/" + b.proposals[state] }
	scenes := seenBy(b.owner, "full", []scene{
		{name: "queue", path: "/", shows: ".warning.bad"},
		{name: "queue-approved", path: "/?tab=approved", shows: ".proposal"},
		{name: "queue-attention", path: "/?tab=attention", shows: ".proposal"},
		{name: "queue-selection", path: "/?q=matter", shows: "#bulk [open]", then: func(w *chromium.Window) {
			w.Do(chromedp.Click(chromedp.CSS("[name=chosen]")), chromedp.Click(chromedp.CSS("#bulk summary")))
		}},
		{name: "queue-shortcuts", path: "/?tab=attention&q=nothing", shows: "#shortcuts:popover-open", then: func(w *chromium.Window) {
			w.Do(chromedp.Click(chromedp.CSS(".shortcuts-button")))
		}},
		{name: "proposal", path: pending, shows: ".link-card img", then: unfold},
		{name: "proposal-edited", path: "/proposals/" + b.proposals["edited"], shows: "ins", then: unfold, withoutScript: true},
		{name: "proposal-rejected", path: "/proposals/" + b.proposals["Rejected"]},
		{name: "editor", path: pending + "/edit", shows: ".attached img", then: unfold},
		{name: "calendar", path: "/calendar?date=" + b.today, shows: ".further"},
		{name: "calendar-week", path: "/calendar?view=week&date=" + b.today, shows: ".booking.bad"},
		{name: "calendar-day", path: "/calendar?view=day&date=" + b.today, shows: ".booking.good"},
		{name: "history", path: "/history", shows: ".record-why.bad"},
		{name: "history-export", path: "/history?outcome=Rejected", shows: ".export[open]", then: unfold},
		{name: "history-refused", path: "/history?from=1/2/2030", status: http.StatusUnprocessableEntity, shows: "[aria-invalid]"},
		{name: "trail-failed", path: trail("Failed"), shows: `.trail [data-tone="bad"]`},
		{name: "trail-published", path: trail("Published"), shows: `.trail [data-tone="caution"]`},
		{name: "accounts", path: "/accounts", shows: ".badge.bad"},
		{name: "account", path: account("sky"), then: unfold},
		{name: "account-revoked", path: account("revoked"), shows: ".badge.bad"},
		{name: "account-oauth", path: account("unconnected"), shows: ".copyable"},
		{name: "account-removal", path: account("sky") + "/remove"},
		{name: "account-consent", path: "/accounts/consent?state=none&code=none", withoutScript: true},
		{name: "sources", path: "/sources", shows: ".bad"},
		{name: "interests", path: "/interests"},
		{name: "keys", path: "/keys", then: unfold},
		{name: "keys-created", path: "/keys", shows: ".copyable", then: sending("/keys/pair", map[string]string{"name": "Dizüstü"}, http.StatusOK)},
		{name: "members", path: "/members", then: unfold},
		{name: "members-invited", path: "/members", shows: ".copyable", then: func(w *chromium.Window) {
			sending("/members", map[string]string{"name": rand.Text()}, http.StatusOK)(w)
		}},
		{name: "notifications", path: "/notifications", shows: "[action$=unpair]", then: unfold},
		{name: "notifications-pairing", path: "/notifications", shows: `[href^="https://t.me/"]`, then: sending("/notifications/pair", nil, http.StatusOK)},
		{name: "notifications-secret", path: "/notifications", shows: ".copyable",
			then: sending("/notifications/webhook", map[string]string{"url": b.site + "/hook"}, http.StatusOK)},
		{name: "audit", path: "/audit?show=changes", shows: ".log a"},
		{name: "status", path: "/status", shows: "#team .rows a"},
		{name: "team-deletion", path: "/settings/delete"},
		{name: "audit-refusals", path: "/audit?show=refusals", shows: ".log .badge.bad"},
	})
	return slices.Concat(scenes,
		seenBy(reviewer, "reviewer", []scene{{name: "settings", path: "/settings", shows: "fieldset:disabled"}}),
		seenBy(s.Visitor(), "public", []scene{
			{name: "feed", path: "/feed/" + b.accounts["feed"], shows: "article img", only: say.English},
			{name: "feed-post", path: "/feed/" + b.accounts["feed"] + "/posts/" + b.proposals["on the feed"], only: say.English},
		}))
}

var (
	setupPath   = regexp.MustCompile(`/setup/\w+`)
	pairingCode = regexp.MustCompile(`\?start=([\w-]+)`)
)

// pair gives the team a bot and a webhook, and pairs a member with the bot.
func (b busyTeam) pair(s *stage, member *instance.Person) {
	bot := fake[*telegram.Fake](s).NewBot()
	b.owner.Submit(b.t, "/notifications/bot", url.Values{"token": {bot.Token}})
	b.owner.Post(b.t, "/notifications/webhook", url.Values{"url": {b.site + "/hook"}})
	b.owner.Post(b.t, "/notifications/webhook/test", nil)
	bot.NewPerson("en").Say("/start " + pairingCode.FindStringSubmatch(member.Post(b.t, "/notifications/pair", nil).Body)[1])
	instance.WaitFor(b.t, "the pairing", func() bool { return strings.Contains(member.Get(b.t, "/notifications").Body, "/unpair") })
}

// invite gives a new reviewer, signed in.
func (d *desk) invite(name string) *instance.Person {
	d.t.Helper()
	invitation, person := d.owner.Post(d.t, "/members", url.Values{"name": {name}, "role": {"reviewer"}}), d.Instance.Visitor()
	person.Submit(d.t, setupPath.FindString(invitation.Body), url.Values{"username": {d.Name + "-" + strings.ToLower(name)}, "password": {instance.Password}})
	return person
}
