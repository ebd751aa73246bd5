// Package up tests `pendra up` as an operator meets it.
package up

import (
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pendra/pendra/internal/pgcluster/pgtest"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/secrets"
	"github.com/pendra/pendra/tests/instance"
)

func TestMain(m *testing.M) { instance.Main(m) }

type args = instance.Args

func wantFailure(t *testing.T, says string, env []string, command ...string) {
	t.Helper()
	printed, err := instance.Command(t, append([]string{"PENDRA_MCP=127.0.0.1:0", "PENDRA_PANEL=127.0.0.1:0"}, env...), command...).CombinedOutput()
	if err == nil || !strings.Contains(string(printed), says) {
		t.Errorf("pendra %q gave %v:\n%s\nwant a failure that says %q", command, err, printed, says)
	}
}

func TestMistakesGetClearErrors(t *testing.T) {
	t.Parallel()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	data := t.TempDir()
	wantFailure(t, "no instance is running", nil, "key", "create", "--name", "k", "--data", data)
	wantFailure(t, taken.Addr().String()+" is already in use", nil, "up", "--data", data, "--panel", taken.Addr().String())
	wantFailure(t, "--mcp takes HOST:PORT", nil, "up", "--data", data, "--mcp", "http://localhost:1/mcp")
	wantFailure(t, "PENDRA_PANEL_URL", []string{"PENDRA_PANEL_URL=https://example.com/pendra"}, "up", "--data", data)
	wantFailure(t, "10.0.0.0/99", []string{"PENDRA_ALLOW_HOSTS=10.0.0.0/99"}, "up", "--data", data)
	wantFailure(t, "PENDRA_RATE_LIMIT", []string{"PENDRA_RATE_LIMIT=-1"}, "up", "--data", data)

	project := t.TempDir()
	if err := os.WriteFile(filepath.Join(project, "run"), []byte("my script"), 0o600); err != nil {
		t.Fatal(err)
	}
	wantFailure(t, "is not Pendra's", nil, "up", "--data", project)
	if kept, _ := os.ReadFile(filepath.Join(project, "run")); string(kept) != "my script" {
		t.Error("someone's own file was replaced")
	}
}

func TestOneInstanceToAFolderAndNothingIsLostByAKill(t *testing.T) {
	t.Parallel()
	// Too long for a socket's path, and awkward in a URL.
	data := filepath.Join(t.TempDir(), strings.Repeat("Çok uzun, bir klasör ", 5))
	first := instance.StartIn(t, data, "PENDRA_RATE_LIMIT=")
	wantFailure(t, "already running", nil, "up", "--data", data)
	team := first.FirstTeam()
	header := map[string]string{"X-Pendra-Mcp-Key": team.Key(t, "--role", "scout,writer"), "X-Pendra-Agent": "scout"}
	finding := args{"url": "https://example.com/a", "title": "A", "summary": "a"}
	first.Connect(t, header).Call(t, "save_finding", finding)
	header["X-Pendra-Agent"] = "writer"
	id := first.Connect(t, header).Call(t, "propose_post", args{"text": "Survives"}).Text("proposalId")
	team.Owner(t).Decide(t, id, "approve", nil)

	children := first.Children(t)
	first.Kill()
	instance.WaitFor(t, "every child to end", func() bool { return !slices.ContainsFunc(children, instance.Child.Alive) })
	wantFailure(t, "no instance is running", nil, "key", "list", "--data", data)

	second := instance.StartIn(t, data, append([]string{"PGSERVICE=another", "PGCHANNELBINDING=require"}, instance.Open...)...)
	if second.OwnerLink != "" {
		t.Error("a link was printed for an owner who has a password")
	}
	second.Connect(t, header).WaitForState(t, id, "Published")
	header["X-Pendra-Agent"] = "scout"
	if again := second.Connect(t, header).Call(t, "save_finding", finding); again["applied"] != false {
		t.Errorf("the finding was saved twice: %v", again)
	}

	children, sockets := second.Children(t), second.SocketDir()
	if err := second.Stop(); err != nil || slices.ContainsFunc(children, instance.Child.Alive) {
		t.Errorf("stopping gave %v, or left a process", err)
	}
	if _, err := os.Stat(sockets); err == nil {
		t.Errorf("%s was left behind", sockets)
	}
}

func TestKilledPartsComeBack(t *testing.T) {
	t.Parallel()
	i := instance.Start(t, instance.Open...)
	team := i.FirstTeam()
	team.SkipUndoDelay(t)
	scout, writer := team.Agent(t, "scout"), team.Agent(t, "writer")
	parts := []string{"bin/postgres"}
	for _, s := range reach.Table {
		parts = append(parts, "serve "+string(s.Name))
	}
	for _, part := range parts {
		victim := i.Child(t, part)
		if err := syscall.Kill(victim.PID, syscall.SIGKILL); err != nil {
			t.Fatal(err)
		}
		instance.WaitFor(t, part+" to come back", func() bool { return !victim.Alive() && i.Ready() })
		retry(t, scout, "list_sources", nil)
		id := retry(t, writer, "propose_post", args{"text": "After " + part}).Text("proposalId")
		instance.WaitFor(t, "the panel", func() bool { return team.Owner(t).Get(t, "/proposals/"+id).Status == http.StatusOK })
		team.Owner(t).Decide(t, id, "approve", nil)
		writer.WaitForState(t, id, "Published")
	}
}

// retry does as an agent is told: it repeats a call for as long as the refusal is retryable.
func retry(t *testing.T, agent *instance.Agent, tool string, given args) (result instance.Result) {
	t.Helper()
	instance.WaitFor(t, tool, func() bool {
		var refused bool
		if result, refused = agent.Send(t, &mcp.CallToolParams{Name: tool, Arguments: given}); refused && result["retryable"] != true {
			t.Fatalf("%s: %v", tool, result)
		}
		return !refused
	})
	return result
}

func TestAConfiguredDatabaseAndPublicAddresses(t *testing.T) {
	t.Parallel()
	cluster, stop, err := pgtest.Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	superuser, err := pgx.Connect(t.Context(), cluster)
	if err != nil {
		t.Fatal(err)
	}
	defer superuser.Close(t.Context())
	// As on a managed server, the owner is no superuser.
	for _, sql := range []string{"CREATE ROLE boss LOGIN CREATEROLE PASSWORD 'owners-password'", `CREATE DATABASE "my-db" OWNER boss`} {
		if _, err := superuser.Exec(t.Context(), sql); err != nil {
			t.Fatal(err)
		}
	}
	address, err := url.Parse(cluster)
	if err != nil {
		t.Fatal(err)
	}
	address.User, address.Path = url.UserPassword("boss", "owners-password"), "/my-db"
	env := []string{"PENDRA_DATABASE_URL=" + address.String(), "PENDRA_PANEL_URL=HTTPS://Panel.example/", "PENDRA_MCP_URL=https://mcp.example"}

	data := t.TempDir()
	i := instance.StartIn(t, data, env...)
	proposed := i.FirstTeam().Agent(t, "writer").Call(t, "propose_post", args{"text": "Hello"})
	if !strings.HasPrefix(proposed.Text("approvalUrl"), "https://panel.example/proposals/") || !strings.Contains(i.Output(), "https://mcp.example/mcp") {
		t.Errorf("the public addresses are not used: %v\n%s", proposed, i.Output())
	}
	if children := i.Children(t); len(children) != len(reach.Table) {
		t.Errorf("want the services alone, each in a process: %v", children)
	}
	if err := i.Stop(); err != nil {
		t.Fatal(err)
	}
	wantFailure(t, "PENDRA_DATABASE_URL", nil, "up", "--data", data)

	owner, err := pgx.Connect(t.Context(), address.String())
	if err != nil {
		t.Fatal(err)
	}
	defer owner.Close(t.Context())
	if _, err := owner.Exec(t.Context(), "INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)"); err != nil {
		t.Fatal(err)
	}
	wantFailure(t, "run the newer Pendra", env, "up", "--data", data)
}

func TestServicesConnectAsSafelyAsTheOwner(t *testing.T) {
	t.Parallel()
	cluster, stop, err := pgtest.Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer stop()
	data := t.TempDir()
	if printed, err := instance.Command(t, []string{"PGREQUIREAUTH=scram-sha-256"}, "init", "--data", data, "--database-url", cluster).CombinedOutput(); err != nil {
		t.Fatalf("init: %v\n%s", err, printed)
	}
	if writer, err := secrets.Dir(data + "/secrets").Load(reach.Writer); !strings.Contains(writer.DatabaseURL, "require_auth=scram-sha-256") {
		t.Errorf("a setting from the environment did not reach the services: %v", err)
	}

	superuser, err := pgx.Connect(t.Context(), cluster)
	if err != nil {
		t.Fatal(err)
	}
	defer superuser.Close(t.Context())
	_, err = superuser.Exec(t.Context(), `DO $$ BEGIN
		EXECUTE format('COPY (VALUES (%L), (%L)) TO %L', 'local all postgres_queue trust', 'local all all scram-sha-256', current_setting('hba_file'));
		PERFORM pg_reload_conf();
	END $$`)
	if err != nil {
		t.Fatal(err)
	}
	instance.WaitFor(t, "init to refuse a role that needs no password", func() bool {
		printed, err := instance.Command(t, nil, "init", "--data", data, "--database-url", cluster).CombinedOutput()
		return err != nil && strings.Contains(string(printed), "must ask every role for its password")
	})
}
