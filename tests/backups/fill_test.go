package backups

import (
	"net/http"
	"net/url"
	"regexp"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/comment"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/seal"
	"github.com/pendra/pendra/tests/fakes/telegram"
	"github.com/pendra/pendra/tests/fakes/website"
	"github.com/pendra/pendra/tests/instance"
	"github.com/pendra/pendra/tests/mailroom"
)

// lasting are the platforms whose credentials are never renewed, so that a sample can be years old.
var lasting = []string{"discord", "mastodon", "telegram"}

// awkward has what COPY must escape, and its end of data.
const awkward = "Geri yükleme\ttatbikatı 🌱\n\\.\n\\N \"quoted\""

// filled is a desk with something of every kind, all made up.
type filled struct {
	*desk
	bot     *telegram.Bot
	phone   *telegram.Person
	mailbox *mailroom.Mailbox
	// ids are by what they are of.
	ids map[string]string
}

func newFilled(t *testing.T) *filled {
	t.Helper()
	room := mailroom.Start(t)
	f := &filled{desk: newDesk(t, room.Env()...), mailbox: room.NewMailbox(t, mailroom.ImplicitTLS), ids: map[string]string{}}
	f.connect(lasting...)
	f.fillSettings()
	f.fillPosts()
	f.fillArticles()
	f.fillReplies()
	f.fillStudio()
	return f
}

func (f *filled) fillSettings() {
	t := f.t
	f.owner.Submit(t, "/interests", url.Values{"topics": {"Restore drills"}, "audience": {"Operators"}, "version": {"0"}})
	f.Run(t, "source", "add", f.site.URL+"/feed.xml")
	f.owner.Submit(t, "/settings/search", url.Values{"provider": {"brave"}, "address": {f.site.URL}, "key": {"made-up-search-key"}})
	f.ids["linkedin"] = f.AddAccount(t, "linkedin", "linkedin", "--dry-run")
	f.owner.Submit(t, "/accounts/"+f.ids["linkedin"]+"/mailbox", f.mailbox.Form())
	same(t, "saving the webhook", f.owner.Post(t, "/notifications/webhook", url.Values{"url": {f.site.URL + "/hook/made-up-hook-token"}}).Status, http.StatusOK)

	// A consent that was begun and not finished.
	begun := f.fake("x").NewAccount(f.fake("x").Ways()[0])
	form := url.Values{"way": {begun.Way}}
	for name, answer := range begun.Answers {
		form.Set(name, answer)
	}
	f.owner.Post(t, "/accounts/"+f.AddAccount(t, "x", "unfinished")+"/connect", form)

	invited := f.owner.Post(t, "/members", url.Values{"name": {"Second"}, "role": {"owner"}})
	f.Instance.Visitor().Submit(t, regexp.MustCompile(`/setup/\w+`).FindString(invited.Body), url.Values{"username": {"second"}, "password": {instance.Password}})
	f.owner.Post(t, "/members", url.Values{"name": {"Invited"}, "role": {"reviewer"}})
	app := f.Instance.NewApp(t, "Sample app", "https://app.example/callback")
	f.ids["access token"] = app.Exchange(t, f.owner.Allow(t, app, "Writer")).JSON(t).Text("access_token")

	f.bot = f.fake("telegram").(*telegram.Fake).NewBot()
	f.owner.Submit(t, "/notifications/bot", url.Values{"token": {f.bot.Token}})
	f.phone = f.bot.NewPerson("en")
	f.phone.Say("/start " + regexp.MustCompile(`\?start=([\w-]+)`).FindStringSubmatch(f.owner.Post(t, "/notifications/pair", nil).Body)[1])
	instance.WaitFor(t, "the pairing", func() bool { return len(f.phone.Messages()) > 0 })
}

func (f *filled) fillPosts() {
	t := f.t
	f.ids["finding"] = f.as("scout").Call(t, "save_finding", args{"url": f.site.URL + "/story", "title": "Drills pay", "summary": "A made-up story."}).Text("findingId")
	f.as("curator").Call(t, "score_finding", args{"findingId": f.ids["finding"], "score": 88, "reason": "On topic."})
	f.writer.Call(t, "get_finding", args{"findingId": f.ids["finding"]})

	f.ids["pending"] = f.writer.Call(t, "propose_post", args{
		"account": "mastodon", "text": "Waits, with a picture", "thread": []string{"And a second part"}, "note": awkward, "findingId": f.ids["finding"],
		"images": []args{{"uploadId": f.writer.Upload(t, instance.Noise(48, 32)), "altText": "Grain"}},
	}).Text("proposalId")
	f.ids["published"] = f.publish(f.propose("mastodon", "Published before the backup"))
	f.ids["on the feed"] = f.publish(f.propose("feed", "On the feed before the backup"))
	f.ids["scheduled"] = f.schedule(f.propose("discord", "Scheduled for next week"), "7 days")
	f.ids["rejected"] = f.propose("telegram", "Turned down")
	f.owner.Decide(t, f.ids["rejected"], "reject", url.Values{"reason": {"wrong_tone"}, "note": {"Too loud."}})

	analyst := f.as("analyst")
	analyst.Call(t, "get_post_stats", args{"proposalId": f.ids["published"]})
	analyst.Call(t, "update_style_profile", args{"account": "mastodon", "opening": "question", "sampleSize": 1})
	f.ids["suggestion"] = analyst.Call(t, "propose_source", args{"url": f.site.URL + "/other.xml", "reason": "It is often cited."}).Text("proposalId")
}

func (f *filled) proposeArticle(key string) string {
	return f.writer.Call(f.t, "propose_article", args{
		"key": key, "title": "On " + key, "description": "Why we run them.", "body": "Twelve drills.\n\nThree failed.",
		"fields": []args{{"name": website.Required, "value": "notes"}},
	}).Text("proposalId")
}

func (f *filled) fillArticles() {
	f.AddSite(f.t, "blog", url.Values{"way": {"contract"}, "address": {f.site.Endpoint}, "secret": {f.site.Secret}})
	f.ids["live article"] = f.publish(f.proposeArticle("drills"))
	f.ids["scheduled article"] = f.schedule(f.proposeArticle("restores"), "7 days")
	f.ids["announcement"] = f.writer.Call(f.t, "propose_post", args{
		"account": "telegram", "text": "New on the blog", "articleProposalId": f.ids["scheduled article"], "language": "en",
	}).Text("proposalId")
	f.owner.Decide(f.t, f.ids["announcement"], "approve", nil)
}

func (f *filled) fillReplies() {
	account := f.AccountID(f.t, "mastodon")
	f.ids["comment"] = f.AddComment(f.t, account, instance.Comment{Remark: comment.Remark{Author: "A reader", Text: "How often do you drill?"}})
	answered := f.AddComment(f.t, account, instance.Comment{Remark: comment.Remark{Author: "Another reader", Text: "Does it work?"}})
	f.ids["reply"] = f.schedule(f.reply(answered), "7 days")
}

func (d *desk) reply(comment string) string {
	d.t.Helper()
	return d.as("responder").Call(d.t, "propose_comment_reply", args{"commentId": comment, "text": "Every month."}).Text("proposalId")
}

// fillStudio stores a provider with a key, and a run that has ended.
func (f *filled) fillStudio() {
	db := f.Instance.DB(f.t)
	defer db.Close()
	binding := seal.Binding{Purpose: seal.ProviderKey, Host: f.site.URL}
	must(f.t, db.QueryRow(f.t.Context(), "SELECT id FROM teams").Scan(&binding.Team))
	queue, err := f.Instance.Secrets().Load(reach.Queue)
	must(f.t, err)
	sealed, err := seal.Seal(queue.SealTo[reach.Studio], binding, []byte("made-up-provider-key"))
	must(f.t, err)
	f.sql("INSERT INTO providers (team_id, name, kind, base_url, sealed_key, model) SELECT id, 'Sample provider', 'openai', $1, $2, 'small' FROM teams", f.site.URL, sealed)
	f.sql(`
		INSERT INTO studios (team_id) SELECT id FROM teams;
		INSERT INTO chain_accounts (account_id, team_id) SELECT id, team_id FROM accounts WHERE name = 'feed';
		INSERT INTO stages (team_id, name, role, gives, follows, optional, model, instruction) SELECT id, 'shorten', 'Writer', 'post', '', true, '', 'Shorten it.' FROM teams;
		INSERT INTO account_instructions (team_id, stage, account_id, instruction) SELECT team_id, 'shorten', id, 'Be brief.' FROM accounts WHERE name = 'feed';
		INSERT INTO runs (team_id, kind, member_id, state, ended_at) SELECT team_id, 'chain', id, 'Done', now() FROM members WHERE username = 'main';
		INSERT INTO steps (team_id, run_id, number, place, stage, role, gives, provider_id, provider, model, instruction, state, result)
		SELECT r.team_id, r.id, 1, 1, 'scout', 'Scout', 'notes', p.id, p.name, p.model, 'Collect.', 'Done', '{Nothing new.}' FROM runs r, providers p;
		INSERT INTO step_events (team_id, step_id, kind, tool, arguments, code, problem) SELECT team_id, id, 'call', 'list_sources', '{}', '', '' FROM steps;
		INSERT INTO model_use (team_id, day, turns) SELECT id, current_date, 1 FROM teams`)
}

// fillBookkeeping adds to a stopped instance the rows that come and go by themselves.
func fillBookkeeping(t *testing.T, db *pgx.Conn) {
	t.Helper()
	_, err := db.Exec(t.Context(), `
		INSERT INTO chat_notes (team_id, chat_id, message, message_id) SELECT team_id, id, '{"text": "Sent"}', 1 FROM chats;
		INSERT INTO comment_scans (account_id, team_id, identity) SELECT id, team_id, identity FROM accounts WHERE name = 'mastodon' ON CONFLICT DO NOTHING;
		INSERT INTO figure_turns (account_id, team_id) SELECT id, team_id FROM accounts WHERE name = 'mastodon' ON CONFLICT DO NOTHING;
		INSERT INTO finding_cards (finding_id, team_id, title, description) SELECT id, team_id, title, summary FROM findings ON CONFLICT DO NOTHING;
		INSERT INTO gaps (began_at, ended_at, cause) VALUES (now() - interval '31 days', now() - interval '30 days', 'restore');
		INSERT INTO internet_reads (member_id, team_id, read_at) SELECT id, team_id, now() - interval '1 day' FROM members ON CONFLICT DO NOTHING;
		INSERT INTO pairing_links (member_id, team_id, code_hash, expires_at) SELECT id, team_id, sha256('made up'), now() FROM members WHERE username = 'second';
		INSERT INTO read_quotas (identity, purpose, day, calls, granted) VALUES ('made up', 'figures', now(), 1, 1);
		INSERT INTO readable_addresses (team_id, url_hash, expires_at) SELECT id, sha256('made up'), now() FROM teams;
		INSERT INTO skipped_mails (account_id, digest, reason, template, received_at) SELECT account_id, sha256('made up'), 'unknown', 'digest', now() FROM mailboxes;
		INSERT INTO told_alarms (listener_id, key, team_id) SELECT id, 'made up', team_id FROM chats;
		INSERT INTO unread_posts (post_id, team_id, gone, retry_at) SELECT proposal_id, team_id, true, now() FROM posts WHERE text LIKE 'On the feed%' ON CONFLICT DO NOTHING;
		INSERT INTO webhook_events (team_id, body, due_at) SELECT team_id, '{}', now() + interval '1 day' FROM webhooks`)
	must(t, err)
}
