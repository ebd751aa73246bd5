package mail

import (
	"log/slog"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/pendra/pendra/internal/broker"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/service"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/tests/instance"
	"github.com/pendra/pendra/tests/mailroom"
)

func TestAWrongPasswordIsNotTriedOverAndOver(t *testing.T) {
	d, box := deskWithMailbox(t)
	box.Deliver(notification{Comment: "Kept for later"}.Signed())
	box.SetPassword("revoked")
	before := box.Logins.Load()
	for range 3 {
		says(t, d.scan().Text("error"), box.Server+" refused the user name or password", d.path)
	}
	same(t, "logins", box.Logins.Load()-before, 1)

	pause := func() string {
		return d.queried("SELECT round(extract(epoch FROM held_until - now()) / 600)::text || '0 minutes' FROM mailboxes WHERE account_id = $1", d.account)
	}
	same(t, "the first pause", pause(), "30 minutes")
	d.sql("UPDATE mailboxes SET held_until = now() WHERE account_id = $1", d.account)
	d.scan()
	same(t, "the second pause", pause(), "60 minutes")

	says(t, d.page(), "Not working", "refused the user name or password")
	request := d.owner.Request(t, http.MethodGet, d.path, nil)
	request.Header.Set("Accept-Language", "tr")
	says(t, d.owner.Do(t, request).Body, box.Server+" kullanıcı adını ya da parolayı reddetti")
	lacks(t, d.page()+d.Instance.Output(), mailroom.Password)

	box.SetPassword(mailroom.Password)
	d.owner.Submit(t, d.path+"/test", nil)
	same(t, "the error after a test that worked", d.scan()["error"], nil)
	d.wantTexts("Kept for later")
}

func TestADeadServerKeepsTheLastScan(t *testing.T) {
	d, box := deskWithMailbox(t)
	worked := d.wantAdded(0).Text("scannedAt")
	box.Stop()
	scan := d.scan()
	says(t, scan.Text("error"), box.Server+" refused the connection")
	same(t, "scannedAt", scan.Text("scannedAt"), worked)
	says(t, d.owner.Post(t, d.path+"/test", nil).Body, box.Server+" refused the connection")
}

func TestASealedLoginGoesNowhereElse(t *testing.T) {
	d, box := deskWithMailbox(t)
	elsewhere := room.NewMailbox(t, mailroom.ImplicitTLS)
	d.sql("UPDATE mailboxes SET server = $2 WHERE account_id = $1", d.account, elsewhere.Server)
	says(t, d.scan().Text("error"), "not for this mailbox")
	same(t, "logins at the other server", elsewhere.Logins.Load(), 0)

	other := sharedDesk(t)
	other.save(box.Form())
	other.sql("UPDATE mailboxes SET sealed = (SELECT sealed FROM mailboxes WHERE account_id = $2) WHERE account_id = $1", other.account, d.account)
	says(t, other.scan().Text("error"), "not for this mailbox")

	box.AddFolder("Private")
	box.DeliverAt("Private", time.Now(), notification{Comment: "In another folder"}.Signed())
	d.sql("UPDATE mailboxes SET server = $2, folder = 'Private' WHERE account_id = $1", d.account, box.Server)
	d.wantAdded(0)
}

// The instance is its own, since it restarts, and may reach one server only.
func TestTheTimerAndTheAddressGuard(t *testing.T) {
	t.Parallel()
	box, unlisted := room.NewMailbox(t, mailroom.ImplicitTLS), room.NewMailbox(t, mailroom.ImplicitTLS)
	env := append(room.Env(), "PENDRA_ALLOW_HOSTS="+box.Server)
	d := newDesk(t, instance.Start(t, env...).FirstTeam())
	says(t, d.owner.Post(t, d.path, unlisted.Form()).Body, "was not contacted", "PENDRA_ALLOW_HOSTS")
	same(t, "logins at the unlisted server", unlisted.Logins.Load(), 0)

	for range 250 {
		box.Deliver(notification{Comment: "By the timer"}.Signed())
	}
	d.owner.Submit(t, d.path, box.Form())
	if err := d.Instance.Stop(); err != nil {
		t.Fatal(err)
	}
	d.Instance = instance.StartIn(t, string(d.Instance.Folder), env...)
	instance.WaitFor(t, "the timer to read both batches", func() bool { return d.queried("SELECT count(*)::text FROM comments") == "250" })
	same(t, "minutes until the next scan", d.queried("SELECT round(extract(epoch FROM due_at - scanned_at) / 60)::text FROM mailboxes"), "10")
}

func TestAPageHasNoMailbox(t *testing.T) {
	d, box := deskWithMailbox(t)
	d.sql("UPDATE accounts SET identity = 'urn:li:organization:7' WHERE id = $1", d.account)
	before := box.Logins.Load()
	says(t, d.scan().Text("error"), "is now a Page")
	same(t, "saving", d.owner.Post(t, d.path, box.Form()).Status, http.StatusUnprocessableEntity)
	same(t, "logins", box.Logins.Load(), before)
	d.owner.Submit(t, d.path+"/remove", url.Values{})
}

func TestEachAskerHasOneMethod(t *testing.T) {
	t.Parallel()
	i := instance.Shared(t)
	ask := func(asker reach.Name) (scan, test refusal.Code) {
		own, err := i.Secrets().Load(asker)
		if err != nil {
			t.Fatal(err)
		}
		bus, err := broker.Connect(asker, service.Env{BrokerURL: i.NATS, Secrets: own, Log: slog.New(slog.DiscardHandler)})
		if err != nil {
			t.Fatal(err)
		}
		defer bus.Close()
		_, scanErr := pendrav1.NewMailScanServiceClient(bus.Asking(reach.Inbox)).ScanMailbox(t.Context(), &pendrav1.ScanMailboxRequest{})
		_, testErr := pendrav1.NewMailTestServiceClient(bus.Asking(reach.Inbox)).TestMailbox(t.Context(), &pendrav1.TestMailboxRequest{})
		return refusal.From(scanErr).Code, refusal.From(testErr).Code
	}
	// An empty request that is let in is found invalid.
	for asker, want := range map[reach.Name][]refusal.Code{
		reach.Responder: {refusal.InvalidParameter, refusal.Forbidden},
		reach.Queue:     {refusal.Forbidden, refusal.InvalidParameter},
	} {
		scan, test := ask(asker)
		same(t, "a scan and a test by "+string(asker), []refusal.Code{scan, test}, want)
	}
}
