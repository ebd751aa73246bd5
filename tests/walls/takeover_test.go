package walls

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/nats-io/nats.go"
	"google.golang.org/grpc/metadata"

	"github.com/pendra/pendra/internal/broker"
	"github.com/pendra/pendra/internal/contract"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/role"
	"github.com/pendra/pendra/internal/secrets"
	"github.com/pendra/pendra/internal/service"
	"github.com/pendra/pendra/internal/ticket"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/tests/instance"
)

// These tests play a service whose code has gone wrong. They run outside any
// confinement, so they show what the broker, the database and the secrets hold by themselves.

type args = instance.Args

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// takeOver gives a service's secrets, having checked that nothing else that it was handed holds one.
func takeOver(t *testing.T, i *instance.Instance, name reach.Name) secrets.Bundle {
	t.Helper()
	process := i.Child(t, "serve "+string(name))
	environment, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", process.PID)) // Only Linux has it.
	inHand := process.Command + string(environment) + string(must(os.ReadFile(i.Secrets().File(name))))

	all := must(i.Secrets().Ensure())
	others := []string{all.ClusterPassword, all.AdminToken, base64.StdEncoding.EncodeToString(all.TicketKey)}
	for _, s := range reach.Table {
		if s.Name != name {
			others = append(others, all.DatabasePasswords[s.Name], all.BrokerPasswords[s.Name], all.ProbeTokens[s.Name], base64.StdEncoding.EncodeToString(all.SealKeys[s.Name]))
		}
	}
	for _, secret := range others {
		if secret != "" && strings.Contains(inHand, secret) {
			t.Errorf("%s was handed another's secret", name)
		}
	}
	if !strings.Contains(inHand, all.BrokerPasswords[name]) || strings.Contains(string(environment), "PENDRA_") {
		t.Errorf("%s lacks its own secret, or has the operator's environment", name)
	}
	return must(i.Secrets().Load(name))
}

func wantForbidden(t *testing.T, what string, err error) {
	t.Helper()
	if err == nil || refusal.From(err).Code != refusal.Forbidden {
		t.Errorf("%s gave %v; want FORBIDDEN", what, err)
	}
}

func holding(ctx context.Context, signed string) context.Context {
	ctx = metadata.AppendToOutgoingContext(ctx, ticket.Header, signed)
	return ticket.WithCaller(ctx, ticket.Caller{Ticket: &ticket.Ticket{Signed: signed}})
}

func TestWithAllThatScoutHas(t *testing.T) {
	t.Parallel()
	i := instance.Shared(t)
	caller, bystander := i.NewTeam(t), i.NewTeam(t)
	for _, team := range []*instance.Team{caller, bystander} {
		team.Run(t, "source", "add", "https://example.com/"+team.Name)
		team.Agent(t, "writer").Call(t, "propose_post", args{"text": "A draft"})
	}
	stolen := takeOver(t, i, reach.Scout)
	// A team that calls scout-svc hands it a ticket.
	ctx := holding(t.Context(), caller.Ticket(t, role.Scout, nil))
	if stolen.DatabaseURL != "" {
		t.Error("scout-svc has a database login")
	}

	for s, served := range map[reach.Name]role.Role{reach.Writer: role.Writer, reach.Curator: role.Curator, reach.Responder: role.Responder, reach.Analyst: role.Analyst, reach.Studio: role.Operator} {
		conn := must(service.Dial(s.Socket(i.SocketDir())))
		defer conn.Close()
		for _, tool := range contract.Of(served) {
			wantForbidden(t, tool.Name+" at "+string(s), conn.Invoke(ctx, tool.Method, tool.Request.New().Interface(), tool.Response.New().Interface()))
		}
	}
	for _, secret := range []string{stolen.BrokerPassword, stolen.ProbeTokens[reach.Scout], ticket.CallerOf(ctx).Signed} {
		admin := must(service.Dial(reach.Queue.Socket(i.SocketDir()), service.WithToken(secret)))
		defer admin.Close()
		_, err := pendrav1.NewAdminServiceClient(admin).AddSources(ctx, &pendrav1.AddSourcesRequest{Team: caller.Name})
		wantForbidden(t, "the admin socket", err)
		request := must(http.NewRequestWithContext(t.Context(), http.MethodPost, i.MCP, nil))
		request.Header.Set("Authorization", "Bearer "+secret)
		if status := i.Visitor().Do(t, request).Status; status != http.StatusUnauthorized {
			t.Errorf("the gateway answered %d", status)
		}
	}

	bus := must(broker.Connect(reach.Scout, service.Env{BrokerURL: i.NATS, Secrets: stolen, Log: slog.New(slog.DiscardHandler)}))
	defer bus.Close()
	curator := bus.Asking(reach.Curator)
	for _, tool := range contract.Tools() {
		err := curator.Invoke(ctx, tool.Method, tool.Request.New().Interface(), tool.Response.New().Interface())
		if tool.Name != "get_interest_profile" && tool.Name != "list_sources" {
			wantForbidden(t, tool.Name+" over NATS", err)
		} else if err != nil {
			t.Errorf("%s is Scout's own: %v", tool.Name, err)
		}
	}

	desk, db := pendrav1.NewDeskServiceClient(curator), i.DB(t)
	sources := func() (all string) {
		if err := db.QueryRow(t.Context(), "SELECT string_agg(s::text, ' ' ORDER BY s.id) FROM sources s JOIN teams t ON t.id = team_id WHERE t.name = $1", bystander.Name).Scan(&all); err != nil {
			t.Fatal(err)
		}
		return all
	}
	before := sources()
	theirSource, theirTeam := before[1:37], before[38:74]
	must(desk.RecordReads(ctx, &pendrav1.RecordReadsRequest{Reads: []*pendrav1.SourceRead{{SourceId: theirSource, Title: "Mine", Error: "Broken"}}}))
	if after := sources(); after != before {
		t.Errorf("another team's source went from %s to %s", before, after)
	}
	var claims *pendrav1.Ticket
	caller.Ticket(t, role.Scout, func(genuine *pendrav1.Ticket) { claims = genuine })
	claims.TeamId = theirTeam
	_, err := desk.GetApprovedSources(holding(t.Context(), must(ticket.Sign(ed25519.NewKeyFromSeed(stolen.SealKey), claims))), &pendrav1.GetApprovedSourcesRequest{})
	wantForbidden(t, "a ticket of its own making", err)
	if own := must(desk.GetApprovedSources(ctx, &pendrav1.GetApprovedSourcesRequest{})).GetSources(); len(own) != 1 || !strings.HasSuffix(own[0].GetUrl(), caller.Name) {
		t.Errorf("the caller's sources are %v", own)
	}
}

func TestAnAnswerGoesOnlyToTheAskersInbox(t *testing.T) {
	t.Parallel()
	i := instance.Start(t)
	scout := must(nats.Connect(i.NATS, nats.UserInfo("scout", takeOver(t, i, reach.Scout).BrokerPassword)))
	defer scout.Close()
	subject := broker.Subject(reach.Scout, reach.Curator, pendrav1.SourceService_ListSources_FullMethodName)
	if err := scout.PublishRequest(subject, string(reach.QueueChanged), nil); err != nil {
		t.Fatal(err)
	}
	instance.WaitFor(t, "the request to be dropped", func() bool { return strings.Contains(i.Output(), "not the asker's inbox") })
	if conn, err := nats.Connect(i.NATS); err == nil {
		conn.Close()
		t.Error("the broker takes a connection without a password")
	}
}

func TestWithAllThatWriterHas(t *testing.T) {
	t.Parallel()
	i := instance.Shared(t)
	team := i.NewTeam(t)
	team.SkipUndoDelay(t)
	writer := team.Agent(t, "writer")
	approved := writer.Call(t, "propose_post", args{"text": "As approved"}).Text("proposalId")
	team.Owner(t).Decide(t, approved, "approve", url.Values{"at": {"2099-01-01T09:00"}})
	team.Agent(t, "scout").Call(t, "scan_sources", nil)

	stolen := takeOver(t, i, reach.Writer)
	db := must(pgx.Connect(t.Context(), stolen.DatabaseURL))
	defer db.Close(t.Context())
	wantDenied(t, db,
		"UPDATE proposals SET state = 'Approved'",
		"UPDATE proposals SET due_at = now()",
		"UPDATE proposals SET revision = 2",
		"UPDATE proposals SET credential_id = NULL, agent_role = NULL",
		"UPDATE proposals SET external_content_read = false, warnings = '[]'",
		"INSERT INTO proposals (team_id, kind, member_id) VALUES (gen_random_uuid(), 'post', gen_random_uuid())",
		"INSERT INTO decisions (verdict) VALUES ('approve')",
		"UPDATE revisions SET parts = '{Swapped}'",
		"INSERT INTO revisions (number) VALUES (2)",
		"INSERT INTO posts (text) VALUES ('On the feed page')",
		"UPDATE rejections SET kind = 'post'",
		"DELETE FROM internet_reads",
		"DELETE FROM audit_log",
		"SELECT sealed FROM account_secrets",
		"SELECT sealed_key FROM search_settings",
		"SELECT secret_hash FROM credentials",
		"SELECT password_hash FROM members",
		"SELECT token_hash FROM sign_ins",
		"SELECT id FROM tickets",
		"SELECT ticket_holder(gen_random_uuid(), 'Writer')",
		"SELECT pg_read_file('PG_VERSION')",
		"SELECT lo_from_bytea(0, 'filler')",
		"SET ROLE pendra_queue",
		"SET session_replication_role = replica",
		"CREATE TEMPORARY TABLE tickets ()",
		"CREATE FUNCTION new_id(integer) RETURNS integer LANGUAGE sql AS 'SELECT 1'",
	)

	open := func(ticket, account, parts, at string) (id string, err error) {
		err = db.QueryRow(t.Context(), "SELECT id FROM open_proposal($1, NULL, $2, 0, $3, $4::text::text[], NULL, '', nullif($5, '')::timestamptz)",
			ticket, []byte(rand.Text()), account, parts, at).Scan(&id)
		return id, err
	}
	own, feed, other := ticketID(t, team, role.Writer), team.AccountID(t, "feed"), i.NewTeam(t)
	for what, call := range map[string][4]string{
		"a guessed ticket":       {feed, feed, "{a}", ""},
		"a Scout's ticket":       {ticketID(t, team, role.Scout), feed, "{a}", ""},
		"another team's account": {own, other.AccountID(t, "feed"), "{a}", ""},
		"a part that is NULL":    {own, feed, "{a,NULL}", ""},
		"nested parts":           {own, feed, "{{a},{b}}", ""},
		"no parts":               {own, feed, "{}", ""},
		"an endless time":        {own, feed, "{a}", "infinity"},
	} {
		if _, err := open(call[0], call[1], call[2], call[3]); err == nil {
			t.Errorf("a proposal was opened with %s", what)
		}
	}

	must(db.Exec(t.Context(), "BEGIN ISOLATION LEVEL REPEATABLE READ"))
	if _, err := open(own, feed, "{a}", ""); err == nil {
		t.Error("a proposal was opened from a snapshot, which need not show the latest read")
	}
	must(db.Exec(t.Context(), "ROLLBACK"))
	expiring := ticketID(t, team, role.Writer)
	must(db.Exec(t.Context(), "BEGIN"))
	must(i.DB(t).Exec(t.Context(), "UPDATE tickets SET expires_at = clock_timestamp() WHERE id = $1", expiring))
	if _, err := open(expiring, feed, "{a}", ""); err == nil {
		t.Error("an open transaction kept a ticket alive")
	}
	must(db.Exec(t.Context(), "ROLLBACK"))

	// All that is left is what Writer could do anyway, and it skips no check by going round the service.
	tooLong := must(open(own, feed, "{"+strings.Repeat("a", 10001)+"}", ""))
	if row := writer.Proposal(t, tooLong); row.Text("state") != "Pending" || row["externalContentRead"] != true {
		t.Errorf("the proposal is %s, and its mark is %v", row["state"], row["externalContentRead"])
	}
	if page := team.Owner(t).Post(t, "/proposals/"+tooLong+"/approve", team.Owner(t).Seen(t, tooLong)); page.Status < 400 {
		t.Errorf("approving a post over the limit gave %d", page.Status)
	}
	bus := must(nats.Connect(i.NATS, nats.UserInfo("writer", stolen.BrokerPassword), nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {})))
	defer bus.Close()
	_ = errors.Join(bus.Publish(string(reach.QueueChanged), nil), bus.FlushTimeout(time.Minute))
	if !errors.Is(bus.LastError(), nats.ErrPermissionViolation) {
		t.Errorf("announcing a decision gave %v", bus.LastError())
	}

	control := writer.Call(t, "propose_post", args{"text": "Decided by a person"}).Text("proposalId")
	team.Owner(t).Decide(t, control, "approve", nil)
	writer.WaitForState(t, control, "Published")
	if row, posts := writer.Proposal(t, approved), writer.Call(t, "list_past_posts", nil); row.Text("text") != "As approved" || row.Text("state") != "Approved" || posts.Int("total") != 1 {
		t.Errorf("the approved post is %v, and the posts are %v", row, posts)
	}
}

func TestAReadThatCannotBeRecordedDoesNotHappen(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	feed := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer feed.Close()
	i := instance.Start(t, instance.Open...)
	team := i.FirstTeam()
	team.Run(t, "source", "add", feed.URL)
	scout := team.Agent(t, "scout")
	id := scout.Call(t, "save_finding", args{"url": "https://example.com/", "title": "t", "summary": "Withheld"}).Text("findingId")

	must(i.DB(t).Exec(t.Context(), "REVOKE ALL ON internet_reads, opened_records FROM pendra_gateway"))
	scout.Refused(t, "UNAVAILABLE", "fetch_feed", args{"url": feed.URL})
	scout.Refused(t, "UNAVAILABLE", "scan_sources", nil)
	team.Agent(t, "writer").Refused(t, "UNAVAILABLE", "get_finding", args{"findingId": id})
	if requests.Load() != 0 {
		t.Errorf("the feed was asked %d times", requests.Load())
	}
}
