package approvals

import (
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"uuid"

	"github.com/pendra/pendra/tests/fakes"
	"github.com/pendra/pendra/tests/fakes/telegram"
	"github.com/pendra/pendra/tests/instance"
)

// channelDesk publishes to a channel with the bot that takes its approvals, and has a webhook.
func channelDesk(t *testing.T) (d *desk, p *phone, channel fakes.Account, hook *receiver) {
	d = newSite(t).newDesk(t)
	channel = d.site.telegram.NewAccount("bot")
	d.AddConnected(t, d.site.world, "channel", channel)
	d.setBot(d.site.telegram.BotOf(channel.Answers["token"]))
	d.SkipUndoDelay(t)
	return d, d.pair(d.owner, "en"), channel, d.setWebhook()
}

// stir changes nothing, but has the watch and the senders look now, and not at their next sweep.
func (d *desk) stir() {
	d.t.Helper()
	d.owner.Submit(d.t, "/notifications/members/"+uuid.New().String()+"/unpair", nil)
}

func TestFailedAndUnconfirmedPostsAreSettledInTheChat(t *testing.T) {
	d, p, channel, hook := channelDesk(t)
	refuse := func(why string) { d.site.telegram.Change(channel.Identity, func(c *telegram.Chat) { c.Refusal = why }) }
	loseAnswer := func() {
		lost := false
		d.site.world.SetFaults(func(call fakes.Call) (fault fakes.Fault) {
			if call.IsSend && !p.isTarget(call) && !lost {
				lost, fault.Kind = true, fakes.FailAfter
			}
			return fault
		})
	}

	refuse("cannot take Secret draft")
	id := d.propose(args{"account": "channel", "text": "Secret draft"})
	p.tap(p.next("[Approve]"), "Approve")
	failed := p.next("could not be published")
	says(t, failed.Text, "cannot take", "Secret draft", "Failed")
	says(t, quotations(failed)[0], "cannot take Secret draft")
	same(t, "the event's proposal", hook.next("proposal.failed").Data["proposalId"], any(id))

	refuse("")
	loseAnswer()
	p.tap(failed, "Approve")
	doubted := p.next("may or may not have been published")
	hook.next("proposal.unconfirmed")
	p.tap(doubted, "It is there", "Yes, it is published")
	p.once(doubted, "Published")

	loseAnswer()
	d.propose(args{"account": "channel", "text": "Sent again"})
	p.tap(p.next("[Approve]"), "Approve")
	doubted = p.next("[Send again]")
	hook.next("proposal.unconfirmed")
	p.tap(doubted, "Send again")
	p.once(doubted, d.waitForPosts(channel, 3)[2].URL)

	loseAnswer()
	id = d.propose(args{"account": "channel", "text": "Dropped"})
	p.tap(p.next("[Approve]"), "Approve")
	doubted = p.next("[Send again]")
	hook.next("proposal.unconfirmed")
	p.tap(doubted, "It is not there", "Yes, send no more")
	same(t, "the state, and further news", []any{d.state(id), len(p.quiet()), hook.unread()}, []any{"Dropped", 0, 0})
	same(t, "a draft in an event", strings.Contains(hook.bodies(), "Secret draft"), false)
}

func TestHoldingBackAThreadRaisesNoAlarm(t *testing.T) {
	d, p, channel, hook := channelDesk(t)
	var sends atomic.Int32
	d.site.world.SetFaults(func(call fakes.Call) fakes.Fault {
		if call.IsSend && !p.isTarget(call) && sends.Add(1) == 2 {
			d.site.telegram.Change(channel.Identity, func(c *telegram.Chat) { c.Refusal = "no more" })
		}
		return fakes.Fault{}
	})
	d.propose(args{"account": "channel", "text": "One.", "thread": []string{"Two."}})
	p.tap(p.next("[Approve]"), "Approve")
	failed := p.next("could not be published")
	hook.next("proposal.failed")

	d.sql("UPDATE teams SET undo_seconds = 3600")
	p.tap(failed, "Approve", "Hold back the rest")
	held := p.next("published up to part 1")
	same(t, "an alarm in the chat", has(held, "did not go out"), false)
	// Events go out in order, so a false one would come before this.
	d.sql("UPDATE account_secrets SET renewal_error = 'It was down.'")
	d.stir()
	hook.next("account.renewal_failed")
	same(t, "further events", hook.unread(), 0)
}

func TestAnAlarmOutlastsALongOutage(t *testing.T) {
	d, p := newSite(t).pairedDesk(t)
	d.site.world.SetFaults(func(call fakes.Call) (fault fakes.Fault) {
		if p.isTarget(call) {
			fault.Kind = fakes.FailBefore
		}
		return fault
	})
	d.sql("UPDATE accounts SET connection = 'NeedsReauth' WHERE id = $1", d.AccountID(t, "feed"))
	d.stir()
	instance.WaitFor(t, "the alarm", func() bool { return d.value("SELECT count(*)::text FROM told_alarms") == "1" })
	d.sql("UPDATE chat_notes SET created_at = now() - interval '8 days'")
	d.sql("UPDATE handled_updates SET handled_at = now() - interval '8 days'")
	if err := d.Instance.Stop(); err != nil {
		t.Fatal(err)
	}
	d.start()
	instance.WaitFor(t, "old rows to go", func() bool { return d.value("SELECT count(*)::text FROM handled_updates") == "0" })
	d.site.world.SetFaults(nil)
	p.next("feed needs reconnecting")
}

func (d *desk) waitForPosts(channel fakes.Account, count int) []fakes.Post {
	instance.WaitFor(d.t, "the posts", func() bool { return len(d.site.world.Posts(channel.Identity)) == count })
	return d.site.world.Posts(channel.Identity)
}

func TestEachTroubleIsToldOnce(t *testing.T) {
	d, p, channel, hook := channelDesk(t)
	told := func(event string, phrases ...string) {
		t.Helper()
		d.stir()
		unread := p.upTo(phrases[0])
		same(t, "messages for "+event, len(unread), 1)
		says(t, unread[0].Text, phrases...)
		hook.next(event)
	}
	account := d.AccountID(t, "channel")

	d.sql("UPDATE account_secrets SET expires_at = now() + interval '3 days'")
	told("account.expiring", "The credentials of channel run out on", "/accounts/"+account)
	d.sql("UPDATE account_secrets SET renewal_error = 'It was down.'")
	told("account.renewal_failed", "could not be renewed", "It was down.")
	d.sql("UPDATE accounts SET connection = 'NeedsReauth' WHERE id = $1", account)
	told("account.needs_reconnecting", "channel needs reconnecting")
	d.owner.Connect(t, d.site.world, account, channel)

	d.site.telegram.Change(channel.Identity, func(c *telegram.Chat) { c.NoPosts = true })
	id := d.propose(args{"account": "channel", "text": "Held up"})
	card := p.next("[Approve]")
	p.tap(card, "Approve")
	told("account.paused", "Pendra paused channel", "administrator")
	p.once(card, "Nothing goes out while")

	d.sql("UPDATE proposals SET due_at = now() - interval '3 hours' WHERE id = $1", id)
	told("proposal.returned", "did not go out, and needs a new decision", "Held up")

	// The publisher waits for its lock, as if it had stalled.
	id = d.propose(args{"text": "Overdue"})
	p.next("[Approve]")
	d.owner.Decide(t, id, "approve", url.Values{"at": {"2040-01-01T09:00"}})
	holder, err := d.Instance.DB(t).Begin(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = holder.Rollback(t.Context()) }()
	if _, err := holder.Exec(t.Context(), "SELECT pg_advisory_xact_lock(hashtextextended('claims', 0))"); err != nil {
		t.Fatal(err)
	}
	d.sql("UPDATE proposals SET due_at = now() - interval '10 minutes' WHERE id = $1", id)
	told("queue.overdue", "1 approved post is overdue")
	same(t, "further news", []int{len(p.quiet()), hook.unread()}, []int{0, 0})
}
