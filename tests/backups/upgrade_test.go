package backups

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/tests/fakes"
)

const migrations = "../../internal/database/schema/migrations"

var release = flag.String("sample", "", "write the sample of this release anew")

// sample describes the backup beside it.
type sample struct {
	MadeAt time.Time
	Key    string
	IDs    map[string]string
	// Remotes are the fakes' accounts, with their made-up credentials.
	Remotes map[string]fakes.Account
	Rows    map[string]int
	// Migrations has the SHA-256 of each file.
	Migrations map[string]string
}

func checksums(t *testing.T) map[string]string {
	sums := map[string]string{}
	for path, sum := range filesOf(t, migrations) {
		sums[filepath.Base(path)] = fmt.Sprintf("%x", sum)
	}
	return sums
}

func eachSample(t *testing.T, test func(t *testing.T, s sample, file string)) {
	described, _ := filepath.Glob("testdata/*.json")
	if len(described) == 0 {
		t.Fatal("there is no sample; run make sample")
	}
	for _, path := range described {
		var s sample
		must(t, json.Unmarshal(contentOf(t, path), &s))
		name := strings.TrimSuffix(path, ".json")
		t.Run(filepath.Base(name), func(t *testing.T) { test(t, s, name+".backup") })
	}
}

func TestReleasedMigrationsNeverChange(t *testing.T) {
	present := checksums(t)
	eachSample(t, func(t *testing.T, s sample, _ string) {
		var last string
		for name, sum := range s.Migrations {
			if last = max(last, name); present[name] != sum {
				t.Errorf("%s is released, and has been changed or removed; put the change in a new migration", name)
			}
		}
		for name := range present {
			if s.Migrations[name] == "" && name < last {
				t.Errorf("%s is new, so it must come after the released %s", name, last)
			}
		}
	})
}

func TestEachReleasedFormatOpens(t *testing.T) {
	t.Parallel()
	eachSample(t, func(t *testing.T, s sample, file string) {
		t.Parallel()
		data := newPath(t, "data")
		lacks(t, "the restore's report", pendra(t, data, withPassphrase, "restore", file), "connect the accounts again")
		inDatabase(t, data, func(db *pgx.Conn) {
			checkRows(t, s, contents(t, db))
			bringForward(t, db, time.Since(s.MadeAt))
		})

		// The sample names ports that are now someone else's, so only the fakes may be reached.
		d := newWorld(t)
		d.env = append(d.env, "PENDRA_ALLOW_HOSTS="+strings.TrimPrefix(d.relay, "http://"))
		d.key = s.Key
		d.acceptOld(s.Remotes)
		d.start(data)
		d.findEverything(s.IDs)
		d.checkPublishes("After the upgrade", remade...)
		d.publish(s.IDs["pending"])
		sent := d.world.Posts(d.remotes["mastodon"].Identity)[1]
		same(t, "the post with the stored image", []any{sent.Text, len(sent.Images)}, []any{"Waits, with a picture", 1})
	})
}

// checkRows leaves out the tables that a restore empties.
func checkRows(t *testing.T, s sample, tables map[string][]string) {
	t.Helper()
	ended := strings.Fields("access_tokens chat_notes consents known_browsers member_links oauth_grants pairing_links showings sign_ins tickets webhook_events")
	for table, count := range s.Rows {
		if slices.Contains(ended, table) {
			same(t, "the rows of "+table, len(tables[table]), 0)
		} else if len(tables[table]) < count {
			t.Errorf("%s has %d of the sample's %d rows", table, len(tables[table]), count)
		}
	}
}

// bringForward moves every stored time, so that nothing has expired however old the sample is.
func bringForward(t *testing.T, db *pgx.Conn, by time.Duration) {
	t.Helper()
	updates := column(t, db, fmt.Sprintf(`
		SELECT format('UPDATE %%I SET %%s', table_name, string_agg(format('%%I = %%1$I + interval ''%d seconds''', column_name), ', '))
		FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
		WHERE table_schema = 'public' AND table_type = 'BASE TABLE' AND data_type = 'timestamp with time zone' AND is_generated = 'NEVER' AND table_name <> 'gaps'
		GROUP BY table_name`, int(by.Seconds())))
	_, err := db.Exec(t.Context(), "SET session_replication_role = replica;"+strings.Join(updates, ";"))
	must(t, err)
}

// remade are the platforms whose fakes give an account the same identity each time.
var remade = []string{"mastodon", "telegram"}

// acceptOld makes the fakes' accounts again, and has them take the sample's credentials in place of their new ones.
func (d *desk) acceptOld(remotes map[string]fakes.Account) {
	var pairs []string
	for _, platform := range remade {
		old, fresh := remotes[platform], d.newRemote(platform)
		same(d.t, "the fake's account on "+platform, fresh.Identity, old.Identity)
		pairs = append(pairs, old.Answers["token"], fresh.Answers["token"])
	}
	renew := strings.NewReplacer(pairs...)
	d.world.SetFaults(func(call fakes.Call) (none fakes.Fault) {
		call.Request.URL.Path = renew.Replace(call.Request.URL.Path)
		if token := call.Request.Header.Get("Authorization"); token != "" {
			call.Request.Header.Set("Authorization", renew.Replace(token))
		}
		return none
	})
}

func (d *desk) findEverything(ids map[string]string) {
	t := d.t
	for _, look := range []struct {
		role, tool string
		given      args
		finds      []string
	}{
		{"scout", "get_interest_profile", nil, []string{"Restore drills", "Operators"}},
		{"scout", "list_sources", nil, []string{"/feed.xml"}},
		{"curator", "get_finding", args{"findingId": ids["finding"]}, []string{"Drills pay", "A made-up story.", "88", "On topic."}},
		{"curator", "list_past_posts", args{"query": "published"}, []string{"Published before the backup"}},
		{"curator", "list_rejections", nil, []string{"Turned down", "Too loud."}},
		{"writer", "list_accounts", nil, append([]string{"blog", "feed", "linkedin", "DryRun", "NotConnected"}, lasting...)},
		{"writer", "get_style_profile", args{"account": "mastodon"}, []string{"question"}},
		{"writer", "get_article", args{"articleProposalId": ids["live article"]}, []string{"Live", "Three failed.", "/en/blog/drills/"}},
		{"writer", "list_proposals", nil, []string{ids["pending"], ids["scheduled"], ids["announcement"], ids["scheduled article"]}},
		{"operator", "list_providers", nil, []string{"Sample provider"}},
		{"responder", "list_notifications", nil, []string{"How often do you drill?"}},
	} {
		says(t, fmt.Sprint(d.as(look.role).Call(t, look.tool, look.given)), look.finds...)
	}
	for path, finds := range map[string][]string{
		"/":                             {"Waits, with a picture", "Scheduled for next week", "New on the blog", "On restores", "Every month.", "/other.xml"},
		"/proposals/" + ids["pending"]:  {awkward, "Drills pay", `alt="Grain"`},
		"/history?q=published":          {"Published before the backup"},
		"/history/" + ids["published"]:  {"main approved it", "it is on the platform"},
		"/insights/" + ids["published"]: {"Published before the backup"},
		"/comments/" + ids["comment"]:   {"A reader", "How often do you drill?"},
		"/members":                      {"second", "Invited"},
		"/keys":                         {"test"},
		"/settings":                     {"Brave"},
		"/notifications":                {"_bot", "Tester"},
		"/accounts/" + ids["linkedin"] + "/mailbox": {"127.0.0.1"},
		"/audit": {"Backup restored", "Post proposal"},
		"/feed/" + d.AccountID(t, "feed") + "/atom.xml": {"On the feed before the backup"},
	} {
		says(t, d.page(path), finds...)
	}
	image := regexp.MustCompile(`/images/[0-9a-f]{64}`).FindString(d.page("/proposals/" + ids["pending"]))
	same(t, "the image", fmt.Sprintf("/images/%x", sha256.Sum256([]byte(d.page(image)))), image)
}

// TestWriteTheSample is `make sample`.
func TestWriteTheSample(t *testing.T) {
	if *release == "" {
		t.Skip("make sample runs this")
	}
	f := newFilled(t)
	f.approveButton("And a second part")
	f.stop()
	s := sample{MadeAt: time.Now().UTC(), Key: f.key, IDs: f.ids, Remotes: f.remotes, Rows: map[string]int{}, Migrations: checksums(t)}
	inDatabase(t, f.data(), func(db *pgx.Conn) {
		fillBookkeeping(t, db)
		for table, rows := range contents(t, db) {
			if s.Rows[table] = len(rows); len(rows) == 0 {
				t.Errorf("the sample has nothing in %s; add a row in fill_test.go", table)
			}
		}
	})
	if t.Failed() {
		return
	}
	described, err := json.MarshalIndent(s, "", "  ")
	must(t, err)
	must(t, os.MkdirAll("testdata", 0o755))
	pendra(t, f.data(), withPassphrase, "backup", "testdata/"+*release+".backup")
	must(t, os.WriteFile("testdata/"+*release+".json", append(described, '\n'), 0o644))
}
