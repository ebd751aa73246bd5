package backups

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/hex"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/tests/fakes"
	"github.com/pendra/pendra/tests/instance"
)

const inDoubt = "may have been published or decided on already"

func TestAfterARestoreNothingIsSentTwice(t *testing.T) {
	t.Parallel()
	f, file := newFilled(t), newPath(t, "pendra.backup")
	f.connect("bluesky", "threads", "x")
	f.AddConnected(t, f.world, "profile", f.newRemote("linkedin"))
	f.remotes["profile"] = f.remotes["linkedin"]
	f.fake("x").Expire(f.remotes["x"].Identity)
	pressed := f.propose("discord", "Approved in Telegram after the backup")
	message, button := f.approveButton("Approved in Telegram after the backup")
	// Its send is under way when the snapshot is taken. With an image, that may take two minutes.
	f.world.FailNextSend(fakes.Fault{Kind: fakes.Delay, Wait: 1 << 40})
	sending := f.writer.Call(t, "propose_post", args{
		"account": "bluesky", "text": "On its way", "images": []args{{"uploadId": f.writer.Upload(t, instance.Noise(32, 32)), "altText": "Grain"}},
	}).Text("proposalId")
	f.owner.Decide(t, sending, "approve", nil)
	f.waitForAttempt(sending)

	says(t, pendra(t, f.data(), withPassphrase, "backup", file), "with the secrets")
	info, err := os.Stat(file)
	must(t, err)
	same(t, "the file's mode", info.Mode(), 0o600)

	// All of this is lost with the folder.
	f.world.EndWaits()
	f.writer.WaitForState(t, sending, "Published")
	f.phone.Press(message, button)
	f.writer.WaitForState(t, pressed, "Published")
	f.publish(f.ids["pending"])
	f.sql("UPDATE proposals SET due_at = now() WHERE id = ANY ($1)", []string{f.ids["scheduled"], f.ids["scheduled article"]})
	f.checkPublishes("This spends the refresh token", "x")
	for _, what := range []string{"scheduled", "scheduled article", "announcement"} {
		f.writer.WaitForState(t, f.ids[what], "Published")
	}
	signedIn := f.owner.Client.Jar
	f.stop()
	must(t, os.RemoveAll(f.data()))
	before := map[string][]string{}
	for account := range f.remotes {
		before[account] = f.shown(account)
	}

	says(t, pendra(t, f.data(), withPassphrase, "restore", file), "is restored", "wait for you in the panel: 7, of which 5 had been approved")
	f.phone.Press(message, button)
	f.start(f.data())
	instance.WaitFor(t, "the bot to take the old button's press", func() bool { return f.bot.Unconfirmed() == 0 })

	same(t, "the post that was on its way", f.state(sending), "Unconfirmed")
	for _, id := range []string{pressed, f.ids["pending"], f.ids["scheduled"], f.ids["scheduled article"], f.ids["announcement"]} {
		same(t, "a proposal that went out after the backup", f.state(id), "Pending")
		says(t, f.page("/proposals/"+id), inDoubt, "Already published?")
	}
	says(t, f.page("/proposals/"+f.ids["scheduled"]), "Suggested")
	same(t, "the reply", f.state(f.ids["reply"]), "Pending")
	for _, id := range []string{f.ids["reply"], f.reply(f.ids["comment"])} {
		says(t, f.page("/proposals/"+id), "may have been answered already")
	}
	lacks(t, "a new proposal", f.page("/proposals/"+f.propose("feed", "New")), inDoubt, "Already published?")
	says(t, f.page("/"), "Pendra was restored from a backup of", "revoked a key")
	says(t, f.page("/audit"), "Backup restored", "another copy may have published it")
	f.speak("tr")
	says(t, f.page("/"), "bir yedekten geri yüklendi", "zaten yayımlanmış ya da karara bağlanmış olabilir")
	f.speak("en")

	for _, id := range []string{sending, f.ids["pending"], f.ids["scheduled article"], f.ids["announcement"]} {
		f.owner.Decide(t, id, "confirm", nil)
		same(t, "a proposal that the person found", f.state(id), "Published")
	}
	same(t, "the article", f.writer.Call(t, "get_article", args{"articleProposalId": f.ids["scheduled article"]}).Text("state"), "Live")
	says(t, f.page("/history/"+f.ids["pending"]), "And a second part")

	stale := f.Instance.Visitor()
	stale.Client.Jar = signedIn
	same(t, "a sign-in from before", stale.Get(t, "/").Status, http.StatusSeeOther)
	same(t, "an app's token from before", f.statusWith(f.ids["access token"]), http.StatusUnauthorized)

	for account, posts := range before {
		same(t, "the posts of "+account, f.shown(account), posts)
	}
	f.checkPublishes("After the restore", "bluesky", "discord", "mastodon", "profile", "telegram", "threads")
	f.publish(f.proposeArticle("after"))
	f.checkOtherSecretsWork()

	// X's refresh token was spent after the backup. The post keeps its approval until the person reconnects.
	waiting := f.propose("x", "After reconnecting")
	f.owner.Decide(t, waiting, "approve", nil)
	f.waitForStatus("x", "NeedsReauth")
	f.owner.Connect(t, f.world, f.AccountID(t, "x"), f.remotes["x"])
	f.writer.WaitForState(t, waiting, "Published")
}

// approveButton waits until the phone shows a proposal.
func (f *filled) approveButton(text string) (message int64, data string) {
	f.t.Helper()
	instance.WaitFor(f.t, "the bot to show "+text, func() bool {
		for _, m := range f.phone.Messages() {
			if strings.Contains(m.Text, text) && len(m.Buttons) > 0 {
				message, data = m.ID, m.Buttons[0].Data
			}
		}
		return data != ""
	})
	return message, data
}

func (d *desk) waitForAttempt(id string) {
	d.t.Helper()
	db := d.Instance.DB(d.t)
	defer db.Close()
	instance.WaitFor(d.t, "the send to begin", func() (begun bool) {
		must(d.t, db.QueryRow(d.t.Context(), "SELECT EXISTS (SELECT FROM attempts WHERE proposal_id = $1)", id).Scan(&begun))
		return begun
	})
}

func (d *desk) waitForStatus(account, status string) {
	d.t.Helper()
	instance.WaitFor(d.t, account+" to be "+status, func() bool {
		return d.writer.Call(d.t, "get_account_profile", args{"account": account}).Text("status") == status
	})
}

func (d *desk) statusWith(token string) int {
	d.t.Helper()
	request, err := http.NewRequestWithContext(d.t.Context(), http.MethodPost, d.Instance.MCP, strings.NewReader("{}"))
	must(d.t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	return d.Instance.Visitor().Do(d.t, request).Status
}

// checkOtherSecretsWork uses the bot's token and the mailbox's password.
func (f *filled) checkOtherSecretsWork() {
	f.t.Helper()
	f.phone.Say("/help")
	instance.WaitFor(f.t, "the bot to poll", func() bool { return f.bot.Unconfirmed() == 0 })
	f.owner.Submit(f.t, "/accounts/"+f.ids["linkedin"]+"/mailbox/test", nil)
}

func TestABackupWithoutAPassphraseHoldsNoSecret(t *testing.T) {
	t.Parallel()
	f := newFilled(t)
	f.approveButton("And a second part")
	db := f.Instance.DB(t)
	rows, _ := db.Query(t.Context(), `
		SELECT encode(sealed, 'hex') FROM (
			SELECT sealed FROM account_secrets UNION SELECT sealed_form FROM account_secrets UNION SELECT sealed FROM consents UNION SELECT sealed FROM mailboxes
			UNION SELECT sealed_token FROM bots UNION SELECT sealed_secret FROM webhooks UNION SELECT sealed_key FROM search_settings) s
		UNION SELECT password_hash FROM members WHERE password_hash IS NOT NULL
		UNION SELECT secret::text FROM showings UNION SELECT secret::text FROM uploads UNION SELECT id::text FROM tickets`)
	stored, err := pgx.CollectRows(rows, pgx.RowTo[string])
	must(t, err)
	db.Close()
	own, err := f.Instance.Secrets().Read()
	must(t, err)

	// Through the standard streams, as in compose.
	packed := []byte(f.Instance.Run(t, "backup", "-"))
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	must(t, err)
	text, err := io.ReadAll(reader)
	must(t, err)
	says(t, string(text), "Published before the backup")
	typed := []string{f.key, f.bot.Token, f.site.Secret, f.remotes["mastodon"].Answers["token"], "made-up-search-key", "made-up-hook-token", own.ClusterPassword}
	for _, secret := range typed {
		stored = append(stored, secret, hex.EncodeToString([]byte(secret)))
	}
	lacks(t, "the backup", string(text), append(stored, base64.StdEncoding.EncodeToString(own.SealKeys[reach.Queue]))...)
	f.stop()

	data := newPath(t, "data")
	restore := instance.Command(t, nil, "restore", "-", "--data", data)
	restore.Stdin = bytes.NewReader(packed)
	printed, err := restore.CombinedOutput()
	must(t, err)
	says(t, string(printed), "holds no passwords", "connect the accounts again")
	f.start(data)
	same(t, "the other owner's old password", f.Instance.Visitor().Post(t, "/sign-in", url.Values{"username": {"second"}, "password": {instance.Password}}).Status, http.StatusForbidden)
	says(t, f.Run(t, "team", "link", "--member", "second"), "/setup/")
	says(t, f.page("/"), "mastodon needs reconnecting")
	lacks(t, "the page of notifications", f.page("/notifications"), f.bot.Username)
	f.publish(f.propose("feed", "The feed needs no secret"))

	f.waitForStatus("mastodon", "NeedsReauth")
	f.owner.Connect(t, f.world, f.AccountID(t, "mastodon"), f.remotes["mastodon"])
	f.publish(f.ids["pending"])
	same(t, "the posts", f.shown("mastodon"), []string{"Published before the backup", "Waits, with a picture", "And a second part"})
	same(t, "the images of the post", len(f.world.Posts(f.remotes["mastodon"].Identity)[1].Images), 1)
}
