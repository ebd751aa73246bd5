package panel

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/pendra/pendra/internal/comment"
	"github.com/pendra/pendra/tests/instance"
)

func said(text string) instance.Comment {
	return instance.Comment{Author: "<i>@ada</i>", Text: text, Above: []comment.Remark{{Own: true, Text: "The post."}}}
}

func TestAFlaggedCommentWaitsForAPerson(t *testing.T) {
	d := newDesk(t)
	responder := d.Agent(t, "Responder")
	d.open("/comments").says("No new comments", "None of your accounts")
	id := d.AddComment(t, d.AddAccount(t, "bluesky", "sky", "--dry-run"), said("<script>You fool</script>"))
	responder.Call(t, "flag_comment", instance.Args{"commentId": id, "reason": "An <b>insult</b>."})
	responder.Refused(t, "CONFLICT", "propose_comment_reply", instance.Args{"commentId": id, "text": "Calm down."})

	flagged := d.open("/").says("An agent has flagged 1 comment").follow("Open the comments")
	flagged.says("<script>You fool</script>", "An <b>insult</b>.", "<i>@ada</i>", "The post.")
	same(t, "markup from outside", len(flagged.all(".comment script, .comment b, .comment i")), 0)
	d.open("/comments").says("You fool")
	flagged.press("Leave unanswered", nil).accepted().says("is left unanswered", "Nothing is flagged")
	flagged.press("Hand to the agents", nil).refused(http.StatusConflict, "has been dealt with")
	d.open("/").lacks("has flagged")
	responder.Refused(t, "CONFLICT", "flag_comment", instance.Args{"commentId": id, "reason": "Still rude."})

	d.open("/comments?tab=left").press("Hand to the agents", nil).accepted()
	same(t, "the new comments", responder.Call(t, "list_notifications", nil).Column("comments", "commentId"), []string{id})
	stranger := d.Instance.NewTeam(t).Owner(t)
	same(t, "another team's page", stranger.Get(t, "/comments/"+id).Status, http.StatusNotFound)
	same(t, "another team's reply", stranger.Post(t, "/comments/"+id+"/reply", url.Values{"text": {"Hi."}}).Status, http.StatusNotFound)
}

func TestAReplyIsWrittenByHand(t *testing.T) {
	d := newDesk(t)
	private := said("Between us: how?")
	private.Mention, private.Visibility = "@ada", comment.Direct
	id := d.AddComment(t, d.AddAccount(t, "mastodon", "toots", "--dry-run"), private)
	form := d.open("/comments").says("Private message", "Open on social.example").follow("Write a reply").holds("Review the reply", url.Values{"text": {"@ada "}})
	form.press("Review the reply", url.Values{"text": {"Ask @bob."}}).refused(http.StatusUnprocessableEntity, "would show the reply to them too").
		holds("Review the reply", url.Values{"text": {"Ask @bob."}})
	proposal := form.press("Review the reply", url.Values{"text": {"Slowly.\r\n"}}).accepted().says("Reply for toots", "Between us", "@ada Slowly.", "Private message", "by hand")
	form.press("Review the reply", url.Values{"text": {"A second thought."}}).refused(http.StatusConflict, "already has a reply").says("A second thought.")
	proposal.follow("Edit").says("Between us").lacks("Add a part", "Add an image")
	proposal.press("Approve", nil).accepted()
	d.open("/comments/" + id).says("Reply proposed")
}

func TestAReplySaysWhatItDrewOn(t *testing.T) {
	d := newDesk(t)
	responder, sky := d.Agent(t, "Responder"), d.AddAccount(t, "bluesky", "sky", "--dry-run")
	var ids []string
	for i := range 25 {
		ids = append(ids, d.AddComment(t, sky, said(fmt.Sprintf("Number %d: see https://known.example/%d", i, i))))
	}
	for _, id := range ids[1:4] {
		responder.Call(t, "get_comment_context", instance.Args{"commentId": id})
	}
	reply := responder.Call(t, "propose_comment_reply", instance.Args{"commentId": ids[0], "text": "https://known.example/0 and https://other.example/x"})
	shown := d.open("/proposals/"+reply.Text("proposalId")).says("Number 0:", "Number 1:", "Number 2:", "Number 3:").lacks("Number 4:")
	same(t, "the warnings", len(shown.all(".warning")), 1)
	d.open("/").says("other.example/x", "1 more")

	first := d.open("/comments")
	same(t, "the pages", []int{len(first.all(".comment")), len(first.follow("Older").all(".comment"))}, []int{20, 4})
	page := responder.Call(t, "list_notifications", instance.Args{"state": "All"})
	rest := responder.Call(t, "list_notifications", instance.Args{"state": "All", "cursor": page.Text("nextCursor")})
	same(t, "the tool's last page", rest.Column("comments", "commentId"), []string{ids[4], ids[3], ids[2], ids[1], ids[0]})

	locked := d.Instance.Connect(t, map[string]string{"X-Pendra-Mcp-Key": d.Key(t, "--role", "responder"), "X-Pendra-Account": "feed"})
	same(t, "what a locked connection lists", locked.Call(t, "list_notifications", nil).Int("total"), 0)
	locked.Refused(t, "NOT_FOUND", "get_comment_context", instance.Args{"commentId": ids[5]})
	locked.Refused(t, "NOT_FOUND", "flag_comment", instance.Args{"commentId": ids[5], "reason": "Rude."})
	responder.Refused(t, "UNSUPPORTED", "propose_comment_reply", instance.Args{"commentId": d.AddComment(t, d.AddAccount(t, "x", "ex", "--dry-run"), said("Hi")), "text": "Hello."})
}
