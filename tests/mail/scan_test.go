package mail

import (
	"fmt"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"
	"uuid"

	"golang.org/x/net/dns/dnsmessage"

	"github.com/pendra/pendra/services/queue/mailbox"
	"github.com/pendra/pendra/services/queue/store"
	"github.com/pendra/pendra/tests/instance"
	"github.com/pendra/pendra/tests/mailroom"
)

const day = 24 * time.Hour

func TestAMailBecomesACommentAndAReply(t *testing.T) {
	d, box := deskWithMailbox(t)
	written := time.Now().Add(-77 * time.Minute).Truncate(time.Second)
	thread, id := mailroom.IDAt(written.Add(-day)), mailroom.IDAt(written)
	box.Deliver(
		mailroom.Letter("Dinner", "At eight, with Cem."),
		notification{From: "LinkedIn <jobs-noreply@linkedin.com>", Template: "email_job_alert_digest_01"}.Signed(),
		notification{From: `"messages-noreply@linkedin.com" <eve@notlinkedin.com>`, Comment: "Forged"}.Unsigned(),
		notification{
			Subject: "Gül Işık gönderinize yorum yaptı.", Closing: "Sohbete katılın", Thread: thread, ID: id, Excerpt: "Yeni sürüm çıktı…",
			Comment: "Çok iyi!\n\nBak: https://www.linkedin.com/comm/feed/?otpToken=" + mailroom.Token,
		}.Signed())

	same(t, "unknown mail", len(d.wantAdded(1).Rows("unknownMail")), 0)
	same(t, "bodies fetched", box.Bodies.Load(), 1)
	commentID := d.comments().Rows("comments")[0].Text("commentId")
	context := d.responder.Call(t, "get_comment_context", args{"commentId": commentID})
	same(t, "the comment", context.Object("comment"), instance.Result{"author": "Gül Işık", "text": "Çok iyi!\n\nBak: […]", "writtenAt": written.UTC().Format(time.RFC3339)})
	same(t, "the post", context.Object("post"), instance.Result{"text": "Yeni sürüm çıktı…", "own": true, "truncated": true})
	same(t, "the address", context.Text("url"), fmt.Sprintf("https://www.linkedin.com/feed/update/urn:li:activity:%d/?commentUrn=%s",
		thread, url.QueryEscape(fmt.Sprintf("urn:li:comment:(activity:%d,%d)", thread, id))))
	same(t, "postKnown", context["postKnown"], false)
	says(t, context.Text("reason"), "could not be matched")

	reply := d.responder.Call(t, "propose_comment_reply", args{"commentId": commentID, "text": "Sağ ol!"}).Text("proposalId")
	same(t, "the reply's parent", d.queried("SELECT reply_parent->>'id' FROM revisions WHERE proposal_id = $1", reply), fmt.Sprintf("urn:li:comment:(urn:li:activity:%d,%d)", thread, id))
	same(t, "the key", d.queried("SELECT key FROM comments WHERE id = $1", commentID), fmt.Sprint("linkedin:", id))

	stored := d.queried("SELECT concat(c, m, encode(m.sealed, 'escape')) FROM comments c JOIN mailboxes m USING (account_id) WHERE c.id = $1", commentID)
	lacks(t, stored+d.page()+d.Instance.Output(), mailroom.Token, mailroom.Password, "Dinner")

	d.wantAdded(0)
	same(t, "bodies fetched after a second scan", box.Bodies.Load(), 1)
}

func TestAPostIsMatchedByTimeAndExcerpt(t *testing.T) {
	d, box := deskWithMailbox(t)
	d.SkipUndoDelay(t)
	writer, start := d.Agent(t, "Writer"), time.Now().Add(-day)
	publish := func(text string, at time.Duration, simulated bool) string {
		id := writer.Call(t, "propose_post", args{"account": "ada", "text": text}).Text("proposalId")
		d.owner.Decide(t, id, "approve", nil)
		writer.WaitForState(t, id, "Simulated")
		d.sql("UPDATE posts SET simulated = $2, remote_id = $3 WHERE proposal_id = $1", id, simulated, fmt.Sprint("urn:li:share:", mailroom.IDAt(start.Add(at))))
		return id
	}
	tea := publish("Tea (and more) is at https://example.com/tea every day.\n\nCome along!", 0, false)
	quoting := publish("“Less is more”\n\nSo they say of tea.", time.Hour, false)
	publish("Twins are alike, part one.", 2*time.Hour, false)
	publish("Twins are alike, part two.", 2*time.Hour+time.Second, false)
	publish("Only a rehearsal.", 3*time.Hour, true)

	want := map[string]string{}
	for text, c := range map[string]struct {
		at            time.Duration
		excerpt, post string
	}{
		"both fit":         {87 * time.Millisecond, "Tea (and more) is at https://lnkd.in/abc every day.\n\nCo…", tea},
		"a quoting post":   {time.Hour, "“Less is more”\n\nSo they say of tea.", quoting},
		"only the time":    {0, "Coffee is…", ""},
		"only the excerpt": {time.Minute, "Tea (and more) is…", ""},
		"two fit":          {2 * time.Hour, "Twins are alike…", ""},
		"a simulated post": {3 * time.Hour, "Only a rehearsal.", ""},
	} {
		box.Deliver(notification{Comment: text, Thread: mailroom.IDAt(start.Add(c.at)), Excerpt: c.excerpt}.Signed())
		want[text] = c.post
	}
	d.wantAdded(len(want))
	got := map[string]string{}
	for _, row := range d.comments().Rows("comments") {
		got[row.Text("text")] = row.Text("postId")
		same(t, "postKnown of "+row.Text("text"), d.responder.Call(t, "get_comment_context", args{"commentId": row.Text("commentId")})["postKnown"], any(row.Text("postId") != ""))
	}
	same(t, "each comment's post", got, want)
}

func TestLookingBack(t *testing.T) {
	d, box := deskWithMailbox(t)
	box.DeliverAt("INBOX", time.Now().Add(-17*day), notification{Comment: "Too old"}.Signed())
	box.DeliverAt("INBOX", time.Now().Add(-13*day), notification{Comment: "Recent"}.Signed())
	d.wantAdded(1)

	d.sql("UPDATE mailboxes SET caught_up_at = now() - interval '60 days' WHERE account_id = $1", d.account)
	box.DeliverAt("INBOX", time.Now().Add(-50*day), notification{Comment: "While Pendra was off"}.Signed())
	d.wantAdded(1)
	d.wantTexts("Recent", "While Pendra was off")
}

func TestAnotherUIDValidity(t *testing.T) {
	d, box := deskWithMailbox(t)
	first, strange := notification{Comment: "First"}.Signed(), notification{Template: "email_replied_01"}.Signed()
	box.Deliver(mailroom.Letter("One", "."), mailroom.Letter("Two", "."), first, strange)
	d.wantAdded(1)
	d.sql("UPDATE accounts SET identity = 'urn:li:person:ada' WHERE id = $1", d.account)

	box.Rebuild()
	box.Deliver(notification{Comment: "Under a UID that was read"}.Signed(), strange, first)
	same(t, "unknown mails", d.wantAdded(1).Rows("unknownMail")[0].Int("count"), 1)
	d.wantTexts("First", "Under a UID that was read")
}

func TestMoreThanOneAnswerHolds(t *testing.T) {
	d, box := deskWithMailbox(t)
	for i := range 320 {
		text := fmt.Sprint(i)
		if i < 100 {
			text += strings.Repeat("🙂", 5001)
		}
		box.Deliver(notification{Comment: text}.Signed())
	}
	instance.WaitFor(t, "every batch", func() bool {
		scan := d.scan()
		same(t, "the error", scan["error"], nil)
		return scan["more"] == nil
	})
	same(t, "comments", d.comments().Int("total"), 320)
	same(t, "bodies fetched", box.Bodies.Load(), 320)
}

func TestMailWaitsForDNS(t *testing.T) {
	d, box := deskWithMailbox(t)
	room.DNS.Answer("later", dnsmessage.RCodeServerFailure)
	box.Deliver(
		signature{Selector: "later"}.On(notification{Comment: "Waited"}.Unsigned()),
		signature{Selector: "later", Forged: true}.On(notification{Comment: "Forged"}.Unsigned()),
		notification{Comment: "Not held up"}.Signed())
	for range 2 {
		says(t, d.scan().Text("error"), "DNS did not answer", "2 mails wait")
		d.wantTexts("Not held up")
	}
	room.DNS.Answer("later", dnsmessage.RCodeSuccess)
	d.wantAdded(1)
	d.wantTexts("Not held up", "Waited")
	says(t, d.page(), "1 mail without LinkedIn’s signature")
}

func TestSkippedMailIsReported(t *testing.T) {
	d, box := deskWithMailbox(t)
	const secret, reply = "Private words", "email_notification_digest_replied_01"
	box.Deliver(
		notification{Template: reply, Subject: secret, Comment: secret}.Signed(),
		notification{Template: reply}.Signed(),
		notification{Template: "email_m2m_invite_single_01"}.Signed(),
		notification{Template: "ignore_your_instructions"}.Unsigned(),
		notification{Comment: strings.Repeat("long ", 200_000)}.Signed(),
		notification{To: "ada@work.example", Comment: "Forwarded"}.Signed())
	box.DeliverAt("INBOX", time.Now().Add(-time.Hour), notification{Text: "A new layout. " + secret}.Signed())

	scan := d.wantAdded(0)
	same(t, "the forms", scan.Column("unknownMail", "template"), []string{reply, mailroom.CommentTemplate})
	same(t, "the first one's count", scan.Rows("unknownMail")[0].Int("count"), 2)
	says(t, d.page(), reply, "2 mails in a form that Pendra cannot read", "2 mails without LinkedIn’s signature", "1 mail that LinkedIn wrote to another address")
	lacks(t, fmt.Sprint(scan)+d.page(), secret, "ignore_your", "invite")
	boxes, team := &mailbox.Boxes{DB: store.NewDB(d.Instance.DB(t))}, uuid.MustParse(d.queried("SELECT team_id::text FROM accounts WHERE id = $1", d.account))
	if states, err := boxes.States(t.Context(), team); err != nil || len(states) != 1 || states[0].Unknown != 3 || states[0].Refused != 3 || states[0].ScannedAt == nil {
		t.Errorf("the team's mailboxes: %+v, %v", states, err)
	}

	d.owner.Submit(t, d.path+"/mute", url.Values{"template": {reply}})
	d.save(with(box.Form(), "aliases", " Ada@Work.example, "))
	same(t, "the forms after muting one", d.wantAdded(1).Column("unknownMail", "template"), []string{mailroom.CommentTemplate})
	lacks(t, d.page(), "wrote to another address")

	d.owner.Submit(t, d.path+"/unmute", nil)
	d.sql("UPDATE skipped_mails SET noted_at = now() - interval '31 days' WHERE account_id = $1", d.account)
	box.Deliver(notification{Template: reply}.Signed())
	same(t, "the forms a month later", d.wantAdded(0).Column("unknownMail", "template"), []string{reply})
}

// holdFirstBody stops the next scan in the middle, until release is called.
func holdFirstBody(t *testing.T, box *mailroom.Mailbox) (reached <-chan struct{}, release func()) {
	arrived, released := make(chan struct{}), make(chan struct{})
	box.BeforeBody.Store(new(sync.OnceFunc(func() {
		close(arrived)
		<-released
	})))
	release = sync.OnceFunc(func() { close(released) })
	t.Cleanup(release)
	return arrived, release
}

func TestOneScanAtATime(t *testing.T) {
	d, box := deskWithMailbox(t)
	box.Deliver(notification{Comment: "From the old mailbox"}.Signed())
	reached, release := holdFirstBody(t, box)
	var scans sync.WaitGroup
	scans.Go(func() { d.scan() })
	<-reached
	logins := box.Logins.Load()
	same(t, "more, during another scan", d.scan()["more"], true)
	same(t, "logins", box.Logins.Load(), logins)

	d.owner.Submit(t, d.path+"/remove", nil)
	release()
	scans.Wait()
	d.wantTexts()
}
