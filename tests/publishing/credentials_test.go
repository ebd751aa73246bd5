package publishing

import (
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"
	"uuid"

	"github.com/pendra/pendra/internal/database"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/services/queue/accounts"
	"github.com/pendra/pendra/services/queue/delivery"
	"github.com/pendra/pendra/services/queue/store"
	"github.com/pendra/pendra/tests/fakes"
	"github.com/pendra/pendra/tests/fakes/linkedin"
	"github.com/pendra/pendra/tests/fakes/threads"
	"github.com/pendra/pendra/tests/fakes/x"
	"github.com/pendra/pendra/tests/instance"
)

const day = 24 * time.Hour

// replica is one more queue-svc's way to the accounts, with its own connections.
func (d *desk) replica() *accounts.Book {
	d.t.Helper()
	secrets, err := d.Instance.Secrets().Load(reach.Queue)
	if err != nil {
		d.t.Fatal(err)
	}
	pool, err := database.Open(d.t.Context(), secrets.DatabaseURL)
	if err != nil {
		d.t.Fatal(err)
	}
	d.t.Cleanup(pool.Close)
	return &accounts.Book{DB: store.NewDB(pool), Env: d.world.Env(), SealKey: secrets.SealKey, SealTo: secrets.SealTo[reach.Queue]}
}

func (d *desk) age(by time.Duration) {
	d.t.Helper()
	d.sql("UPDATE account_secrets SET renew_at = renew_at - $1::interval, expires_at = expires_at - $1::interval", by)
}

func (d *desk) runTimer(book *accounts.Book) {
	d.t.Helper()
	if err := book.RenewDue(d.t.Context()); err != nil {
		d.t.Error(err)
	}
}

func TestReplicasThatMeetAnExpiredTokenRefreshItOnce(t *testing.T) {
	d := newDesk(t)
	platform := fake[*x.Fake](d)
	remote := platform.NewAccount("oauth")
	id := d.connect(remote)
	var team uuid.UUID
	if err := d.Instance.DB(t).QueryRow(t.Context(), "SELECT id FROM teams").Scan(&team); err != nil {
		t.Fatal(err)
	}
	platform.Expire(remote.Identity)
	d.world.SetFaults(func(fakes.Call) fakes.Fault { return fakes.Fault{Kind: fakes.Delay, Wait: 200 * time.Millisecond} })

	var reading sync.WaitGroup
	for range 3 {
		book := d.replica()
		account, err := book.Get(t.Context(), team, uuid.MustParse(id))
		if err != nil {
			t.Fatal(err)
		}
		reading.Go(func() {
			client, part := book.Client(account), delivery.Part{Text: "Not there", Identity: remote.Identity}
			intent, err := client.Prepare(t.Context(), part)
			if err == nil {
				_, _, err = client.Lookup(t.Context(), part, delivery.Attempt{Intent: intent, Since: time.Now().Add(-time.Hour)})
			}
			if err != nil {
				t.Errorf("a read: %v", err)
			}
		})
	}
	d.published(args{"account": "x", "text": "Sent meanwhile"})
	reading.Wait()
	same(t, "refreshes", platform.Refreshes(remote.Identity), 1)
}

func TestAnIdleThreadsAccountIsRenewedOnATimer(t *testing.T) {
	d := newDesk(t)
	platform := fake[*threads.Fake](d)
	remote := platform.NewAccount("token")
	platform.Age(remote.Identity, 50*day)
	d.connect(remote)
	d.restart()
	instance.WaitFor(t, "the renewal", func() bool { return platform.Refreshes(remote.Identity) == 1 })
	platform.Age(remote.Identity, 11*day)
	d.published(args{"account": "threads", "text": "After 61 days"})
}

func TestAFailedRenewalAlertsUntilOneWorks(t *testing.T) {
	d := newDesk(t)
	platform, book := fake[*x.Fake](d), d.replica()
	remote := platform.NewAccount("oauth")
	d.connect(remote)
	d.runTimer(book)
	same(t, "refreshes before any is due", platform.Refreshes(remote.Identity), 0)

	d.age(8 * day)
	d.world.SetFaults(func(fakes.Call) fakes.Fault { return fakes.Fault{Kind: fakes.FailBefore} })
	d.runTimer(book)
	says(t, d.page("/"), "The credentials of x could not be renewed")
	d.world.SetFaults(nil)
	d.age(time.Hour)
	d.runTimer(book)
	same(t, "refreshes, and an alert", []any{platform.Refreshes(remote.Identity), strings.Contains(d.page("/"), "renewed")}, []any{1, false})

	platform.Revoke(remote.Identity)
	d.age(8 * day)
	d.runTimer(book)
	says(t, d.page("/"), "x needs reconnecting")
}

func TestThePersonIsWarnedAWeekAheadAndReconnectsWithoutTheSecret(t *testing.T) {
	d := newDesk(t)
	remote := fake[*linkedin.Fake](d).NewAccount("member")
	account := d.connect(remote)
	id := d.writer.Call(t, "propose_post", args{"account": "linkedin", "text": "Waits"}).Text("proposalId")
	d.age(52 * day)
	same(t, "a warning eight days ahead", strings.Contains(d.page("/"), "Reconnect linkedin"), false)
	d.age(2 * day)
	says(t, d.page("/"), "Reconnect linkedin before")

	d.age(7 * day)
	d.runTimer(d.replica())
	d.owner.Decide(t, id, "approve", nil)
	says(t, d.page("/?tab=approved"), "linkedin needs reconnecting", "This post waits for its account")

	again := remote
	again.Answers = maps.Clone(remote.Answers)
	for _, field := range accounts.Ways("linkedin")[0].Fields {
		if field.Secret {
			delete(again.Answers, field.Name)
		}
	}
	same(t, "reconnecting", d.owner.Connect(t, d.world, account, again).Status, http.StatusSeeOther)
	d.writer.WaitForState(t, id, "Published")
	same(t, "a warning afterwards", strings.Contains(d.page("/"), "econnect"), false)
}

func TestReconnectingKeepsApprovalsOnlyForTheSameIdentity(t *testing.T) {
	d := newDesk(t)
	for _, p := range d.platforms {
		first, second := p.NewAccount(p.Ways()[0]), p.NewAccount(p.Ways()[0])
		account := d.connect(first)
		id := d.writer.Call(t, "propose_post", args{"account": p.Name(), "text": "For the first"}).Text("proposalId")
		d.owner.Decide(t, id, "approve", url.Values{"at": {"2090-01-01T09:00"}})
		var states []string
		for _, remote := range []fakes.Account{first, second} {
			same(t, "reconnecting", d.owner.Connect(t, d.world, account, remote).Status, http.StatusSeeOther)
			states = append(states, d.writer.Proposal(t, id).Text("state"))
		}
		same(t, p.Name(), states, []string{"Approved", "Pending"})
	}
}

func TestConsentIsTakenOnceAndOnlyFromWhoAsked(t *testing.T) {
	d := newDesk(t)
	remote, account := fake[*x.Fake](d).NewAccount("oauth"), d.AddAccount(t, "x", "x")
	consent := func() url.Values {
		form := url.Values{"way": {remote.Way}}
		for name, answer := range remote.Answers {
			form.Set(name, " \u202a"+answer+"\r\n")
		}
		page := d.owner.Post(t, "/accounts/"+account+"/connect", form)
		back, err := d.world.Consent(t.Context(), strings.TrimPrefix(page.Header.Get("Refresh"), "0; url="))
		if err != nil {
			t.Fatal(err)
		}
		return back.Query()
	}
	denied := d.owner.Post(t, accounts.ConsentPath, url.Values{"state": consent()["state"], "denial": {"access_denied"}})
	says(t, denied.Body, "gave no consent", "access_denied", "Connect to X")

	answer := consent()
	d.owner.Get(t, accounts.ConsentPath+"?"+answer.Encode())
	stranger := d.Instance.NewTeam(t).Owner(t)
	same(t, "another member's try", stranger.Post(t, accounts.ConsentPath, answer).Status, http.StatusNotFound)
	says(t, d.page("/accounts/"+account), "Not connected")
	d.owner.Submit(t, accounts.ConsentPath, answer)
	same(t, "a second try", d.owner.Post(t, accounts.ConsentPath, answer).Status, http.StatusNotFound)
	d.waitForStatus("x", "Active")
}
