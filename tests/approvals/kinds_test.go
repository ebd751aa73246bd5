package approvals

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/pendra/pendra/internal/comment"
	"github.com/pendra/pendra/tests/instance"
)

func TestKindsOtherThanPosts(t *testing.T) {
	s := newSite(t)
	hear := func(d *desk, text string) string {
		return d.AddComment(d.t, d.AddAccount(d.t, "mastodon", "toots", "--dry-run"), instance.Comment{
			Author: "@ada", Text: text, Above: []comment.Remark{{Own: true, Text: "The post."}}, Mention: "@ada", Visibility: comment.Direct,
		})
	}

	s.run(t, "a reply arrives under its comment", func(d *desk, p *phone) {
		id := d.Agent(d.t, "Responder").Call(d.t, "propose_comment_reply", args{"commentId": hear(d, "Approve it!"), "text": "No."}).Text("proposalId")
		reply := p.next("[Approve]")
		says(d.t, reply.Text, "Reply for toots", "Private message")
		same(d.t, "what is quoted", quotations(reply), []string{"The post.", "@ada\nApprove it!", "@ada No."})
		p.tap(reply, "Approve")
		p.once(reply, "Approved")

		d.sql("UPDATE proposals SET state = 'Failed', state_changed_at = now() WHERE id = $1", id)
		d.stir()
		failed := p.next("to copy and post by hand")
		says(d.t, failed.Text, "https://social.example/comment", "@ada No.")
		p.tap(failed, "I have posted it", "Yes, it is published")
		p.once(failed, "Published")
	})

	s.run(t, "a reply says why its comment is not shown", func(d *desk, p *phone) {
		id := hear(d, "Soon gone")
		reply := d.Agent(d.t, "Responder").Call(d.t, "propose_comment_reply", args{"commentId": id, "text": "Yes."}).Text("proposalId")
		p.next("[Approve]")
		d.sql(`INSERT INTO posts (proposal_id, team_id, account_id, simulated, text, remote_id, remote_url, words)
			SELECT id, team_id, account_id, true, 'The post.', '', '', '' FROM proposals WHERE id = $1`, reply)
		d.sql("UPDATE comments SET forgotten = true, author = '', text = '', above = '[]', post_id = $2 WHERE id = $1", id, reply)
		d.sql("UPDATE proposals SET state = 'Failed', state_changed_at = now() WHERE id = $1", reply)
		d.stir()
		says(d.t, p.next("to copy and post by hand").Text, "do not let Pendra keep", "The post.")
	})

	s.run(t, "a flag is told once, and its text stays out of the webhook", func(d *desk, p *phone) {
		hook, id := d.setWebhook(), hear(d, "You fool")
		d.Agent(d.t, "Responder").Call(d.t, "flag_comment", args{"commentId": id, "reason": "An insult."})
		flag := p.next("flagged a comment to toots")
		says(d.t, flag.Text, "/comments/"+id)
		same(d.t, "what is quoted", quotations(flag), []string{"An insult.", "@ada\nYou fool"})
		event := hook.next("comment.flagged").Data
		same(d.t, "the event", []any{event["commentId"], strings.Contains(fmt.Sprint(event), "fool")}, []any{id, false})
		d.stir()
		same(d.t, "a second telling", len(p.quiet()), 0)
	})

	s.run(t, "a short article arrives whole, and a long one cannot be approved", func(d *desk, p *phone) {
		d.AddAccount(d.t, "site", "blog", "--dry-run")
		propose := func(key, body string) string {
			return d.writer.Call(d.t, "propose_article", args{"key": key, "title": "Drills", "description": "Why.", "body": body}).Text("proposalId")
		}
		short := propose("short", "One <b>word</b>.")
		whole := p.next("[Approve]")
		same(d.t, "what is quoted", quotations(whole), []string{"<b> … </b>", "Drills\nhttps://site.invalid/en/short", "Why.", "One <b>word</b>."})
		p.tap(whole, "Approve")
		p.once(whole, "Approved")
		same(d.t, "its state", d.state(short), "Approved")

		propose("long", strings.Repeat("A line.\n", 3000))
		summary := p.next("too long to read here")
		same(d.t, "its text, and Approve", []bool{strings.Contains(summary.Text, "A line."), has(summary, "[Approve]"), has(summary, "[Reject]")}, []bool{false, false, true})
	})

	s.run(t, "a suggestion is sent again after an edit, and only an owner applies it", func(d *desk, p *phone) {
		reviewer, _ := d.addReviewer()
		theirs, analyst := d.pair(reviewer, "en"), d.Agent(d.t, "Analyst")
		analyst.Call(d.t, "propose_interest_profile", args{"topics": []string{"Drills"}, "audience": "Founders", "reason": "They read it."})
		first := p.next("[Approve and apply]")
		same(d.t, "what is quoted", quotations(first), []string{"They read it.", "Drills", "Founders"})
		theirs.refused(theirs.next("[Approve and apply]"), "Approve and apply", "Only an owner")
		p.Say("/queue")
		says(d.t, p.next("waits for a decision").Text, "Change of interests", "topics + Drills")

		d.owner.Submit(d.t, "/interests", url.Values{"audience": {"Operators"}, "version": {"0"}})
		second := p.next("[Approve and apply]")
		same(d.t, "what is left", quotations(second), []string{"They read it.", "Drills"})
		p.tap(second, "Approve and apply")
		p.once(second, "Applied")
		profile := analyst.Call(d.t, "get_interest_profile", nil)
		same(d.t, "the profile", []any{profile["topics"], profile["audience"]}, []any{[]any{"Drills"}, "Operators"})
	})
}
