package articles

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"syscall"
	"testing"

	"github.com/pendra/pendra/internal/site"
	"github.com/pendra/pendra/tests/instance"
)

func TestWhatCannotBeAnArticleLeavesNoRecord(t *testing.T) {
	d := newDesk(t)
	profile := d.writer.Call(t, "get_account_profile", args{"account": "blog"}).Object("site")
	same(t, "the site's languages", profile["languages"], any([]any{"en", "tr"}))
	says(t, profile.Text("fieldsSchema"), `"required":["category"]`)
	d.site.WriteByHand("about")
	turkish := func(more args) args {
		translation := args{"language": "tr", "title": "Başlık", "description": "Özet", "body": "Metin"}
		maps.Copy(translation, more)
		return args{"translations": []args{translation}}
	}
	for _, c := range []struct {
		given       args
		code, field string
	}{
		{args{"fields": nil}, "SITE_REJECTED", "fields"},
		{turkish(args{"fields": []args{{"name": "category", "json": "null"}}}), "SITE_REJECTED", "translations[0].fields"},
		{args{"key": "about"}, "SITE_REJECTED", "key"},
		{args{"key": "../about"}, "INVALID_PARAMETER", "key"},
		{args{"language": "../tr"}, "INVALID_PARAMETER", "language"},
		{args{"language": "tr"}, "INVALID_PARAMETER", "translations[0].language"},
		{turkish(args{"body": " \u200b"}), "INVALID_PARAMETER", "translations[0].body"},
		{args{"body": "a\u0007b"}, "INVALID_PARAMETER", "body"},
		{args{"fields": []args{{"name": "category", "json": "notes"}}}, "INVALID_PARAMETER", "fields[0]"},
		{args{"fields": []args{{"name": "category", "json": `"\u0000"`}}}, "INVALID_PARAMETER", "fields"},
		{args{"fields": []args{{"name": "category", "value": "notes"}, {"name": "size", "json": `{"a":[1e100000]}`}}}, "INVALID_PARAMETER", "fields"},
		{args{"fields": []args{{"name": "category", "json": strings.Repeat("[", 21) + strings.Repeat("]", 21)}}}, "TOO_LONG", "fields"},
		{turkish(args{"body": strings.Repeat("a|", 4000) + "\n" + strings.Repeat("-|", 4000) + strings.Repeat("\nb", 40_000)}), "TOO_LONG", "translations[0].body"},
		{args{"fields": []args{{"name": "category", "value": "notes"}, {"name": "draft: true\nmood", "value": "calm"}}}, "INVALID_PARAMETER", "fields"},
		{args{"body": strings.Repeat("[a](", 2501)}, "TOO_LONG", "body"},
		{args{"account": "feed"}, "UNSUPPORTED", "account"},
	} {
		same(t, c.code+" "+c.field, d.writer.Refused(t, c.code, "propose_article", article("drills", c.given)).Text("field"), c.field)
	}
	d.writer.Refused(t, "UNSUPPORTED", "propose_post", args{"account": "blog", "text": "A post."})
	same(t, "the records", d.writer.Call(t, "list_proposals", nil).Int("total"), 0)
}

func TestASiteThatIsDownSlowOrAnswersNonsenseIsNamed(t *testing.T) {
	d := newDesk(t)
	first := d.call("propose_article", article("first"))
	for cause, front := range map[string]func(http.ResponseWriter, *http.Request, http.Handler){
		"No answer came": func(http.ResponseWriter, *http.Request, http.Handler) { panic(http.ErrAbortHandler) },
		"text/html":      func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { fmt.Fprint(w, "<html>Welcome</html>") },
		"took too long": func(_ http.ResponseWriter, r *http.Request, _ http.Handler) {
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
		},
	} {
		d.site.Intercept(front)
		refused := d.writer.Refused(t, "UPSTREAM_FAILED", "propose_article", article("drills"))
		says(t, refused.Text("message"), "nothing was saved", cause)
		same(t, "a repeat, which needs no site", d.call("propose_article", article("first")), first)
	}
	says(t, fmt.Sprint(d.writer.Call(t, "get_account_profile", args{"account": "blog"})), "as it last gave them", "category")
	same(t, "the records", d.writer.Call(t, "list_proposals", nil).Int("total"), 1)
}

func TestAnArticleIsShownAsTextAndApprovedOnlyWhole(t *testing.T) {
	d := newDesk(t)
	id := d.call("propose_article", article("drills", args{
		"title": "<i>Drills</i>", "body": "# Why\n\n<script>steal()</script>\n\n[Read](javascript:go()) ![x](https://tracker.example/p.png)\n\n```\n{{ .Site }}\n```",
	}))
	whole := d.owner.Get(t, "/proposals/"+id).Body
	says(t, whole, "<h3>Why</h3>", "raw HTML or a script link", "<script>steal()</script>", "template code", "{{ .Site }}", "tracker.example/p.png", "On iki tatbikat.", d.address("drills"))
	for _, live := range []string{"<script>steal", "<i>Drills", `="javascript:`, `="https://tracker`} {
		same(t, live+" as markup", strings.Contains(whole, live), false)
	}
	listed := d.page("/")
	same(t, "the body, and Approve, in the queue", []bool{strings.Contains(listed, "On iki tatbikat."), strings.Contains(listed, id+"/approve")}, []bool{false, false})
	same(t, "an edit as of a post", d.owner.Post(t, "/proposals/"+id+"/edit", withText(d.owner.Seen(t, id))).Status, http.StatusUnprocessableEntity)
	instance.WaitFor(t, "the search", func() bool { return strings.Contains(d.page("/?q=tatbikat"), id) })
}

func withText(form url.Values) url.Values {
	form.Set("text", "Other text")
	return form
}

func TestAnEditIsCheckedByTheSiteAndItsPostsFollow(t *testing.T) {
	d := newDesk(t)
	id := d.call("propose_article", article("drills"))
	approved, pending := d.announce(id, "Approved first."), d.announce(id, "Still pending.")
	d.owner.Decide(t, approved, "approve", nil)

	refused := d.edit(id, url.Values{"fields1": {"mood: calm"}, "body0": {"A long edit that must not be lost."}})
	same(t, "the status", refused.Status, http.StatusUnprocessableEntity)
	says(t, refused.Body, "tr category: it is required", "A long edit that must not be lost.")

	stale := d.owner.Seen(t, id)
	same(t, "a good edit", d.edit(id, url.Values{"key": {" Fire-Drills "}, "body0": {"    indented\r\n\r\nEdited."}, "fields0": {"category:essays\r\n\r\n"}}).Status, http.StatusSeeOther)
	same(t, "an approval from before it", d.owner.Post(t, "/proposals/"+id+"/approve", stale).Status, http.StatusConflict)
	moved := d.writer.Proposal(t, approved)
	same(t, "the approved post", []string{moved.Text("state"), moved.Text("text")}, []string{"Pending", "Approved first.\n\n" + d.address("fire-drills")})
	says(t, moved.Text("reason"), "address turned out to be")
	says(t, d.writer.Proposal(t, pending).Text("text"), d.address("fire-drills"))

	d.approve(id, "Published")
	sent := d.site.Articles()["fire-drills"].Versions[0]
	same(t, "what the site got", []string{sent.Body, string(sent.Fields["category"])}, []string{"    indented\n\nEdited.", `"essays"`})
}

func TestAnUpdateNeverSilentlyOverwritesAHandEdit(t *testing.T) {
	d := newDesk(t)
	id := d.live("drills")
	d.writer.Refused(t, "INVALID_PARAMETER", "propose_article_update", args{"articleProposalId": id, "title": "Restore drills"})
	update := d.call("propose_article_update", args{"articleProposalId": id, "body": "Twelve drills.\n\nFour failed."})
	d.writer.Refused(t, "CONFLICT", "propose_article_update", args{"articleProposalId": id, "title": "A second at once"})
	says(t, d.page("/proposals/"+update), "<del>Three</del><ins>Four</ins>", "Nothing changes in this language.")

	d.site.EditByHand("drills", "By hand.")
	says(t, d.approve(update, "Failed").Text("reason"), "changed on the site")
	same(t, "the page", d.site.Articles()["drills"].Versions[0].Body, "By hand.")
	d.edit(update, url.Values{"body0": {"Twelve drills.\n\nFour failed."}})
	says(t, d.page("/proposals/"+update), "edited on the site after Pendra published it")
	d.approve(update, "Published")
	stored := d.writer.Call(t, "get_article", args{"key": "Drills"})
	same(t, "the bodies", stored.Column("versions", "body"), []string{"Twelve drills.\n\nFour failed.", "On iki tatbikat."})
	same(t, "the past posts", d.writer.Call(t, "list_past_posts", nil).Column("posts", "url"), []string{d.address("drills")})
	says(t, d.page("/history?q=four"), update)

	d.site.MoveTo("news")
	says(t, d.writer.Refused(t, "SITE_REJECTED", "propose_article_update", args{"articleProposalId": id, "title": "Moved"}).Text("message"), "must keep its address")
}

func TestALongArticleIsReadInPieces(t *testing.T) {
	d := newDesk(t)
	body := strings.Repeat("Çay ☕\n", site.MaxBody/6) + "son"
	id, read := d.call("propose_article", article("long", args{"body": body})), ""
	for offset, more := 0, true; more; {
		version := d.writer.Call(t, "get_article", args{"articleProposalId": id, "language": "en", "offset": offset}).Rows("versions")[0]
		read, offset, more = read+version.Text("body"), version.Int("nextOffset"), version["truncated"] == true
	}
	same(t, "whether the pieces make the body", read == body, true)
}

func TestACrashInTheMiddleOfAPublishEndsWithOneArticle(t *testing.T) {
	t.Parallel()
	d := deskOf(t, instance.Start(t, instance.Open...).FirstTeam())
	id := d.call("propose_article", article("drills"))
	post := d.announce(id, "New.")
	d.owner.Decide(t, post, "approve", nil)
	queue := d.Instance.Child(t, "serve queue")
	d.site.Intercept(func(w http.ResponseWriter, r *http.Request, contract http.Handler) {
		if contract.ServeHTTP(w, r); d.site.Calls(site.Put) == 1 && queue.Alive() {
			_ = syscall.Kill(queue.PID, syscall.SIGKILL)
		}
	})
	d.owner.Decide(t, id, "approve", nil)
	instance.WaitFor(t, "the crash", func() bool { return !queue.Alive() })
	d.sql("UPDATE proposals SET claimed_until = now() WHERE id = $1", id)
	d.writer.WaitForState(t, post, "Published")
	same(t, "the articles, and the puts", []int{len(d.site.Articles()), d.site.Calls(site.Put)}, []int{1, 2})
}
