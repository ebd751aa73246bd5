//go:build browser

package browser

import (
	"net/url"
	"testing"
	"time"

	"github.com/pendra/pendra/internal/comment"
	"github.com/pendra/pendra/tests/fakes"
	"github.com/pendra/pendra/tests/fakes/bluesky"
	"github.com/pendra/pendra/tests/instance"
)

func commentScenes(t *testing.T, s *stage) []scene {
	d, network := newDesk(t, s.NewTeam(t)), fake[*bluesky.Fake](s)
	d.SkipUndoDelay(t)
	responder, analyst, remote := d.Agent(t, "Responder"), d.Agent(t, "Analyst"), network.NewAccount("password")
	d.AddConnected(t, s.world, "sky", remote)
	d.AddAccount(t, "linkedin", "work", "--dry-run")
	post := d.writer.Call(t, "propose_post", instance.Args{"account": "sky", "text": "We restored twelve backups this year. Three failed, each for a reason that no check had shown."}).Text("proposalId")
	d.owner.Decide(t, post, "approve", nil)
	d.writer.WaitForState(t, post, "Published")
	say := func(parent, author, text string) string {
		return network.Comment(remote.Identity, fakes.Comment{Parent: parent, Author: author, Text: text})
	}
	top := s.world.Posts(remote.Identity)[0].ID
	say(say(top, "deniz", "Which three? Asking for a friend with a very quiet pager."), "mira", rightToLeft)
	gone := say(top, "ada", "Does this hold for object storage as well?")
	say(top, "troll", "Nobody cares. "+unbroken)
	responder.Call(t, "scan_inbox", nil)
	ids := responder.Call(t, "list_notifications", nil).Column("comments", "commentId")
	responder.Call(t, "flag_comment", instance.Args{"commentId": ids[0], "reason": "It is an insult, with no question in it."})
	reply := func(id, text string) string {
		responder.Call(t, "get_comment_context", instance.Args{"commentId": id})
		return responder.Call(t, "propose_comment_reply", instance.Args{"commentId": id, "text": text, "note": "A plain question."}).Text("proposalId")
	}
	failed := reply(ids[1], "It does. A bucket that was never restored from is only a hope.")
	network.Delete(remote.Identity, gone)
	d.owner.Decide(t, failed, "approve", nil)
	d.writer.WaitForState(t, failed, "Failed")
	private := reply(d.AddComment(t, d.AddAccount(t, "mastodon", "toots", "--dry-run"), instance.Comment{
		Author: "@ada@social.example", Text: "Could you send me the checklist?", Mention: "@ada@social.example", Visibility: comment.Direct,
		Above: []comment.Remark{{Own: true, Text: "A restore drill takes an hour.", At: time.Now()}, {Gap: true}, {Author: "@bob", Text: "Only an hour?"}},
	}), "Gladly. It is on its way.")

	d.owner.Submit(t, "/interests", url.Values{"topics": {"Backups\nQueues\nConference gossip"}, "audience": {"Operators"}, "version": {"0"}})
	interests := analyst.Call(t, "propose_interest_profile", instance.Args{
		"topics": []string{"Backups", "Queues", "Restore drills"}, "audience": "Operators and founders of small teams", "reason": "Drill posts did twice as well.",
	}).Text("proposalId")
	analyst.Call(t, "propose_source", instance.Args{"url": "https://weekly.example/" + unbroken[:70], "title": "Operations weekly", "reason": "The best posts cited it."})

	return append(seenBy(d.owner, "comments", []scene{
		{name: "flagged", path: "/comments", shows: ".warning.bad"},
		{name: "new", path: "/comments?tab=new", shows: ".said"},
		{name: "one", path: "/comments/" + ids[2], shows: "textarea"},
		{name: "queue", path: "/", shows: ".change ins"},
		{name: "reply-editor", path: "/proposals/" + private + "/edit", shows: ".said"},
		{name: "reply-failed", path: "/proposals/" + failed, shows: ".copyable"},
		{name: "interests", path: "/proposals/" + interests, shows: ".change del"},
	}), seenBy(s.NewTeam(t).Owner(t), "comments", []scene{{name: "empty", path: "/comments", shows: ".empty"}})...)
}
