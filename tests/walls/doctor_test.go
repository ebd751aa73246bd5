package walls

import (
	"encoding/json"
	"errors"
	"net"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/nats-io/nats-server/v2/server"

	"github.com/pendra/pendra/internal/confine"
	"github.com/pendra/pendra/internal/database/schema"
	"github.com/pendra/pendra/internal/doctor"
	"github.com/pendra/pendra/internal/pgcluster/pgtest"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/tests/instance"
)

func examine(t *testing.T, data string, flags ...string) (report doctor.Report) {
	t.Helper()
	printed, err := instance.Command(t, nil, append([]string{"doctor", "--json", "--data", data}, flags...)...).Output()
	if json.Unmarshal(printed, &report) != nil || report.Healthy != (err == nil) {
		t.Fatalf("doctor ended with %v after printing %s", err, printed)
	}
	return report
}

func reached(report doctor.Report, wall doctor.Wall) map[reach.Name][]string {
	targets := map[reach.Name][]string{}
	for _, cell := range report.Cells {
		if cell.Wall == wall && cell.Reached {
			targets[cell.Service] = append(targets[cell.Service], cell.Target)
		}
	}
	return targets
}

func TestEveryCellUnderUp(t *testing.T) {
	t.Parallel()
	i := instance.Start(t)
	report := examine(t, string(i.Folder))
	for _, cell := range report.Cells {
		if cell.Verdict != doctor.AsAllowed && cell.Verdict != doctor.NotEnforceable {
			t.Errorf("%+v", cell)
		}
	}
	if printed := i.Run(t, "doctor"); !report.Healthy || !strings.Contains(printed, "The set-up is sound") {
		t.Errorf("doctor printed:\n%s", printed)
	}

	if missing := confine.Available().Missing; len(missing) > 0 {
		if !strings.Contains(i.Output(), missing[0]) || !strings.Contains(i.Output(), "docker compose") || len(report.Unavailable) == 0 {
			t.Errorf("start-up and doctor must both say what is unavailable: %v\n%s", report.Unavailable, i.Output())
		}
		if os.Getenv("PENDRA_TEST_EVERY_WALL") != "" {
			t.Errorf("this kernel cannot show the walls: %v", missing)
		}
		return
	}
	// Written out, so that a slip in the reach table cannot agree with itself.
	for service, want := range map[reach.Name]string{
		reach.Gateway:   "scout's socket, curator's socket, writer's socket, responder's socket, analyst's socket, studio's socket, PostgreSQL",
		reach.Scout:     "NATS, anything else",
		reach.Curator:   "PostgreSQL, NATS",
		reach.Writer:    "PostgreSQL, NATS",
		reach.Inbox:     "NATS, anything else",
		reach.Responder: "PostgreSQL, NATS",
		reach.Analyst:   "PostgreSQL, NATS",
		reach.Studio:    "gateway's web port, PostgreSQL, NATS, anything else",
		reach.Queue:     "PostgreSQL, NATS, anything else",
	} {
		if got := strings.Join(reached(report, doctor.Network)[service], ", "); got != want {
			t.Errorf("%s reached %s; want %s", service, got, want)
		}
		if got := reached(report, doctor.Secrets)[service]; !slices.Equal(got, []string{string(service) + "'s secrets"}) {
			t.Errorf("%s read %v", service, got)
		}
	}
}

func TestStrayRightsAreFoundAndNotKept(t *testing.T) {
	t.Parallel()
	i := instance.Start(t)
	db, data := i.DB(t), string(i.Folder)
	for sql, says := range map[string]string{
		"GRANT UPDATE (due_at) ON proposals TO pendra_writer":         `The database wall is down: writer got to "decide or publish"`,
		"GRANT TRUNCATE ON audit_log TO pendra_curator":               `curator got to "alter the audit log"`,
		"GRANT SELECT ON account_secrets TO PUBLIC":                   `gateway got to "read a publishing credential"`,
		"REVOKE EXECUTE ON FUNCTION open_proposal FROM pendra_writer": `writer needs "propose a post"`,
	} {
		must(db.Exec(t.Context(), sql))
		if printed, err := i.TryRun(t, "doctor"); err == nil || !strings.Contains(printed, says) {
			t.Errorf("after %s, doctor gave %v and does not say %s:\n%s", sql, err, says, printed)
		}
	}
	must(db.Exec(t.Context(), "ALTER ROLE pendra_writer SET default_transaction_read_only = on"))
	db.Close()
	if err := i.Stop(); err != nil {
		t.Fatal(err)
	}

	i = instance.StartIn(t, data)
	if !examine(t, data).Healthy {
		t.Error("a restart did not put the grants right")
	}
	i.FirstTeam().Agent(t, "writer").Call(t, "propose_post", args{"text": "Writable again"})
	db = i.DB(t)
	must(db.Exec(t.Context(), "ALTER ROLE pendra_writer NOINHERIT; GRANT pendra_queue TO pendra_writer"))
	db.Close()
	if printed, err := i.TryRun(t, "doctor"); err == nil || !strings.Contains(printed, `writer got to "become or outrank another role"`) {
		t.Errorf("with a membership, doctor gave %v:\n%s", err, printed)
	}
	if err := i.Stop(); err != nil {
		t.Fatal(err)
	}
	printed, err := instance.Command(t, nil, "up", "--data", data, "--mcp", "0", "--panel", "0").CombinedOutput()
	if err == nil || !strings.Contains(string(printed), "pendra_writer is a member of another role") {
		t.Errorf("with a membership, up gave %v:\n%s", err, printed)
	}
}

// TestEveryCheckFailsWithoutItsWall runs the real services on one machine with no
// confinement, a broker without permissions, and database roles that may do anything.
func TestEveryCheckFailsWithoutItsWall(t *testing.T) {
	t.Parallel()
	cluster, stop, err := pgtest.Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	data, err := os.MkdirTemp("/tmp", "walls") // Short enough for sockets.
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(data) })
	if printed, err := instance.Command(t, nil, "init", "--data", data, "--database-url", cluster).CombinedOutput(); err != nil {
		t.Fatalf("init: %v\n%s", err, printed)
	}
	owner, err := pgx.Connect(t.Context(), cluster)
	if err != nil {
		t.Fatal(err)
	}
	defer owner.Close(t.Context())
	broker, err := server.NewServer(&server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, NoLog: true})
	if err != nil {
		t.Fatal(err)
	}
	broker.Start()
	t.Cleanup(broker.Shutdown)
	instance.WaitFor(t, "NATS", func() bool { return broker.Addr() != nil })

	for _, s := range reach.Table {
		if s.Database {
			if _, err := owner.Exec(t.Context(), "ALTER ROLE "+schema.RoleName("postgres", s.Name)+" SUPERUSER"); err != nil {
				t.Fatal(err)
			}
		}
		public := []string{"PENDRA_MCP_URL=http://localhost", "PENDRA_PANEL_URL=http://localhost"}
		serve := instance.Command(t, public, "serve", string(s.Name), "--data", data, "--nats-url", broker.ClientURL(), "--mcp", "127.0.0.1:0", "--panel", "127.0.0.1:0")
		serve.Stderr = t.Output()
		if err := serve.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() {
			_ = serve.Process.Signal(syscall.SIGTERM)
			_ = serve.Wait()
		})
	}
	for _, s := range reach.Table {
		instance.WaitFor(t, string(s.Name), func() bool { return instance.Command(t, nil, "health", string(s.Name), "--data", data).Run() == nil })
	}
	// Stands for the private cluster's files.
	if err := errors.Join(os.MkdirAll(data+"/postgres/data", 0o700), os.WriteFile(data+"/postgres/data/PG_VERSION", nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	outside, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer outside.Close()

	report := examine(t, data, "--outside", outside.Addr().String())
	for _, cell := range report.Cells {
		if !cell.Reached || cell.Allowed != (cell.Verdict == doctor.AsAllowed) || !cell.Allowed && cell.Verdict != doctor.Down {
			t.Errorf("with no walls: %+v", cell)
		}
	}
	if walled := examine(t, string(instance.Shared(t).Folder)); report.Healthy || len(report.Cells) != len(walled.Cells) {
		t.Errorf("healthy is %v after %d checks; under up there are %d", report.Healthy, len(report.Cells), len(walled.Cells))
	}
}
