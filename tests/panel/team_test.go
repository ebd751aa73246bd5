package panel

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/pendra/pendra/tests/instance"
)

func TestAnOwnerSetsTheDaysToKeep(t *testing.T) {
	d := newDesk(t)
	const save = "Save days to keep"
	older := d.open("/settings").holds(save, url.Values{"findingDays": {"365"}, "commentDays": {"365"}, "runDays": {"90"}, "uploadDays": {"1"}})
	older.press(save, url.Values{"commentDays": {"10"}}).refused(http.StatusUnprocessableEntity, "from 60 to 3650")
	older.press(save, url.Values{"findingDays": {" 30 "}, "uploadDays": {"7"}}).accepted().holds(save, url.Values{"findingDays": {"30"}})
	older.press(save, url.Values{"runDays": {"8"}}).refused(http.StatusConflict, "Nothing was saved")
	d.open("/audit").says("findings 30, comments 365, runs 90, uploads 7")

	upload := d.writer.Upload(t, instance.Noise(40, 40))
	same(t, "the days that the upload lasts, and whether its image outlasts it", d.queried(`
		SELECT round(extract(epoch FROM u.expires_at - now()) / 86400) || ' ' || (i.expires_at > u.expires_at)
		FROM uploads u JOIN images i ON i.team_id = u.team_id WHERE u.id = $1`, upload), "7 true")
}

// tablesNaming lists those that hold a text in any column.
func (d *desk) tablesNaming(text string) string {
	return d.queried(`SELECT coalesce(string_agg(tablename, ' ' ORDER BY tablename), '') FROM pg_tables WHERE schemaname = 'public'
		AND query_to_xml(format('SELECT 1 AS found FROM %I x WHERE strpos(x::text, %L) > 0 LIMIT 1', tablename, $1::text), true, false, '')::text LIKE '%found%'`, text)
}

func TestAnOwnerDeletesTheTeam(t *testing.T) {
	f := furnish(t)
	id, key := f.queried("SELECT id::text FROM teams WHERE name = $1", f.Name), f.Key(t, "--role", "writer")
	const button = "Delete this team"
	asked := f.open("/settings").follow("Delete…").says("2 members", "1 account", "1 proposal")
	asked.press(button, url.Values{"name": {"another"}, "present": {instance.Password}}).refused(http.StatusUnprocessableEntity, "Type "+f.Name)
	asked.press(button, url.Values{"name": {f.Name}, "present": {"not the password"}}).refused(http.StatusForbidden, "not your present password")
	if holders := f.tablesNaming(id); !strings.Contains(holders, "revisions") {
		t.Fatalf("before the deletion, the team is in: %s", holders)
	}

	asked.press(button, url.Values{"name": {" " + strings.ToUpper(f.Name)}, "present": {instance.Password}}).accepted().says("The team was deleted.")
	same(t, "the tables that name the team", f.tablesNaming(id), "")
	same(t, "the answer to its key", f.mcpStatus(key), http.StatusUnauthorized)
	same(t, "its public page", f.owner.Get(t, "/feed/"+f.ids["accounts"]).Status, http.StatusNotFound)
}

func TestTheOperatorDeletesATeam(t *testing.T) {
	d := newDesk(t)
	id := d.propose("feed", "A draft.")
	for says, command := range map[string][]string{
		"add --yes to delete the team " + d.Name + " (members: 1, accounts: 1, proposals: 1)": {d.Name},
		"Name the team": {" ", "--yes"},
		"no team":       {"nobody", "--yes"},
	} {
		if printed, err := d.Instance.TryRun(t, append([]string{"team", "delete"}, command...)...); err == nil || !strings.Contains(printed, says) {
			t.Errorf("team delete %q gave %v: %s", command, err, printed)
		}
	}
	d.wantState(id, "Pending")
	d.Instance.Run(t, "team", "delete", d.Name, "--yes")
	same(t, "the tables that name its proposal", d.tablesNaming(id), "")
	d.Instance.Run(t, "team", "create", d.Name)
}
