package backups

import (
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/tests/fakes"
	"github.com/pendra/pendra/tests/instance"
)

func TestAMoveKeepsTheScheduleAndTheOldInstanceStops(t *testing.T) {
	t.Parallel()
	d, file := newDesk(t), newPath(t, "move.backup")
	d.connect("mastodon", "discord")
	later := d.schedule(d.propose("discord", "Later"), "1 hour")
	undecided := d.propose("discord", "Undecided")

	// A backup that fails leaves it publishing.
	failing := instance.Command(t, nil, "backup", "--move", "-", "--data", d.data())
	reader, writer, err := os.Pipe()
	must(t, err)
	must(t, reader.Close())
	defer writer.Close()
	if failing.Stdout = writer; failing.Run() == nil {
		t.Fatal("a backup to a closed pipe worked")
	}

	// The move comes in the middle of a thread.
	d.world.FailNextSend(fakes.Fault{Kind: fakes.Delay, Wait: 1 << 40})
	thread := d.writer.Call(t, "propose_post", args{"account": "mastodon", "text": "One", "thread": []string{"Two"}}).Text("proposalId")
	d.owner.Decide(t, thread, "approve", nil)
	d.waitForAttempt(thread)
	move := instance.Command(t, withPassphrase, "backup", "--move", file, "--data", d.data())
	must(t, move.Start())
	instance.WaitFor(t, "the panel to tell of the move", func() bool { return strings.Contains(d.page("/calendar"), "This Pendra has moved.") })
	d.world.EndWaits()
	must(t, move.Wait())
	same(t, "the thread at the move", d.shown("mastodon"), []string{"One"})

	says(t, d.writer.Refused(t, "FORBIDDEN", "propose_post", args{"account": "feed", "text": "Too late"}).Text("message"), "has moved")
	undo := d.owner.Post(t, "/proposals/"+later+"/undo", d.owner.Seen(t, later))
	same(t, "an undo that the new instance would not hear of", undo.Status, http.StatusConflict)
	d.sql("UPDATE proposals SET due_at = now() - interval '5 minutes' WHERE id = $1", later)
	old := d.data()
	d.stop()
	// It starts, and is ready, with posts that are overdue.
	d.start(old)
	d.speak("tr")
	says(t, d.page("/"), "Bu Pendra taşındı.", "pendra resume")
	d.speak("en")
	oldDesk := *d

	data := newPath(t, "data")
	says(t, pendra(t, data, withPassphrase, "restore", file), "keep their time: 1", "panel: 1, of which 1 had been approved")
	d.start(data)
	lacks(t, "the new instance", d.page("/"), "has moved", "was restored")
	lacks(t, "a proposal that only waited", d.page("/proposals/"+undecided), inDoubt)
	same(t, "the scheduled post", d.state(later), "Approved")
	d.sql("UPDATE proposals SET due_at = now() WHERE id = $1", later)
	d.publish(thread)
	d.writer.WaitForState(t, later, "Published")
	same(t, "the posts", slices.Concat(d.shown("mastodon"), d.shown("discord")), []string{"One", "Two", "Later"})
	says(t, refused(t, data, nil, "resume"), "has not moved")
	d.stop()

	*d = oldDesk
	same(t, "what the old instance did meanwhile", []string{d.state(later), d.state(thread)}, []string{"Approved", "Approved"})
	says(t, pendra(t, old, nil, "resume"), "publishes again", "panel: 3, of which 2 had been approved")
	says(t, d.page("/"), "back from its move", inDoubt)
	d.checkPublishes("Back again", "discord", "mastodon")
	same(t, "the posts after the way back", slices.Concat(d.shown("mastodon"), d.shown("discord")), []string{"One", "Two", "Back again", "Later", "Back again"})
}

func TestBackupWipeAndRestoreGivesTheSameData(t *testing.T) {
	t.Parallel()
	checkSameAfterAMove(t, newFilled(t), func() {})
}

// checkSameAfterAMove compares every row of every table, and then publishes. between runs while there is no instance.
func checkSameAfterAMove(t *testing.T, f *filled, between func()) {
	t.Helper()
	file := newPath(t, "move.backup")
	f.stop()
	var before, after map[string][]string
	inDatabase(t, f.data(), func(db *pgx.Conn) {
		fillBookkeeping(t, db)
		before = contents(t, db)
	})
	pendra(t, f.data(), withPassphrase, "backup", "--move", file)
	must(t, os.RemoveAll(f.data()))
	between()
	says(t, pendra(t, f.data(), withPassphrase, "restore", file), "keep their time: 4")
	inDatabase(t, f.data(), func(db *pgx.Conn) {
		same(t, "the operator's acts", column(t, db, "DELETE FROM audit_log WHERE action IN ('move', 'restore') RETURNING action"), []string{"move", "restore"})
		after = contents(t, db)
	})
	// A ticket is good only at the gateway that signed it.
	before["tickets"] = []string{}
	same(t, "the tables", after, before)

	f.start(f.data())
	f.checkPublishes("After the move", lasting...)
	f.checkOtherSecretsWork()
	// The approval from before still fits its revision.
	f.sql("UPDATE proposals SET due_at = now() WHERE id = $1", f.ids["scheduled article"])
	f.publish(f.ids["pending"])
	f.writer.WaitForState(t, f.ids["announcement"], "Published")
}
