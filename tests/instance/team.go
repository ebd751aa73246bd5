package instance

import (
	"crypto/rand"
	"encoding/json"
	"regexp"
	"strings"
	"testing"
)

// Team is one team of an instance. It starts with the account "feed".
type Team struct {
	Instance *Instance
	Name     string
	// Link is the owner's one-time link.
	Link string

	owner *Person
}

// NewTeam adds a team.
func (i *Instance) NewTeam(t testing.TB) *Team {
	t.Helper()
	name := strings.ToLower(rand.Text()[:10])
	return &Team{Instance: i, Name: name, Link: linkPattern.FindString(i.Run(t, "team", "create", name))}
}

// FirstTeam is the team that the first start made.
func (i *Instance) FirstTeam() *Team { return &Team{Instance: i, Name: "main", Link: i.OwnerLink} }

// Run runs an admin command in the team.
func (team *Team) Run(t testing.TB, args ...string) string {
	t.Helper()
	return team.Instance.Run(t, append(args, "--team", team.Name)...)
}

// Key makes a key with the given flags of `pendra key create`.
func (team *Team) Key(t testing.TB, flags ...string) string {
	t.Helper()
	var created struct{ Key string }
	if err := json.Unmarshal([]byte(team.Run(t, append([]string{"key", "create", "--name", "test", "--json"}, flags...)...)), &created); err != nil {
		t.Fatal(err)
	}
	return created.Key
}

// Agent connects with a new key for one role.
func (team *Team) Agent(t testing.TB, role string) *Agent {
	t.Helper()
	return team.Instance.Connect(t, map[string]string{"X-Pendra-Mcp-Key": team.Key(t, "--role", role)})
}

var idPattern = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

// AddAccount adds an account with any further flags, and gives its id.
func (team *Team) AddAccount(t testing.TB, platform, name string, flags ...string) string {
	t.Helper()
	return idPattern.FindString(team.Run(t, append([]string{"account", "add", "--platform", platform, "--name", name}, flags...)...))
}

// AccountID finds an account's id.
func (team *Team) AccountID(t testing.TB, name string) string {
	t.Helper()
	return idPattern.FindString(regexp.MustCompile(`(?m)^` + name + ` .*`).FindString(team.Run(t, "account", "list")))
}

// SkipUndoDelay makes the team's approved posts go out at once.
func (team *Team) SkipUndoDelay(t testing.TB) {
	t.Helper()
	db := team.Instance.DB(t)
	defer db.Close()
	if _, err := db.Exec(t.Context(), "UPDATE teams SET undo_seconds = 0 WHERE name = $1", team.Name); err != nil {
		t.Fatal(err)
	}
}
