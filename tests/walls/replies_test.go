package walls

import (
	"crypto/rand"
	"errors"
	"log/slog"
	"net/http"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/nats-io/nats.go"

	"github.com/pendra/pendra/internal/broker"
	"github.com/pendra/pendra/internal/comment"
	"github.com/pendra/pendra/internal/contract"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/role"
	"github.com/pendra/pendra/internal/service"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/tests/instance"
)

func wantDenied(t *testing.T, db *pgx.Conn, statements ...string) {
	t.Helper()
	for _, sql := range statements {
		_, err := db.Exec(t.Context(), sql)
		// A view over several tables is refused before privileges are looked at.
		if refused, ok := errors.AsType[*pgconn.PgError](err); !ok || refused.Code != "42501" && refused.Code != "55000" {
			t.Errorf("%s gave %v", sql, err)
		}
	}
}

func ticketID(t *testing.T, team *instance.Team, as role.Role) (id string) {
	team.Key(t)
	team.Ticket(t, as, func(claims *pendrav1.Ticket) { id = claims.GetId() })
	return id
}

func TestWithAllThatInboxHas(t *testing.T) {
	t.Parallel()
	i := instance.Shared(t)
	stolen := takeOver(t, i, reach.Inbox)
	if stolen.DatabaseURL != "" {
		t.Error("inbox-svc has a database login")
	}
	subjects := []string{string(reach.ProposalOpened), reach.InboxPrefix(reach.Analyst) + ".x"}
	for _, s := range reach.Table {
		for _, asker := range []reach.Name{reach.Inbox, reach.Responder} {
			subjects = append(subjects, reach.AskPrefix(asker, s.Name)+".x")
		}
	}
	for _, subject := range subjects {
		bus := must(nats.Connect(i.NATS, nats.UserInfo("inbox", stolen.BrokerPassword), nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {})))
		if _ = errors.Join(bus.Publish(subject, nil), bus.FlushTimeout(time.Minute)); !errors.Is(bus.LastError(), nats.ErrPermissionViolation) {
			t.Errorf("sending to %s gave %v", subject, bus.LastError())
		}
		bus.Close()
	}
}

func TestWithAllThatResponderHas(t *testing.T) {
	t.Parallel()
	i := instance.Shared(t)
	team, other := i.NewTeam(t), i.NewTeam(t)
	private := instance.Comment{Text: "Between us", Mention: "@ada", Visibility: comment.Direct}
	theirAccount := other.AddAccount(t, "mastodon", "toots", "--dry-run")
	own, theirs := team.AddComment(t, team.AddAccount(t, "mastodon", "toots", "--dry-run"), private), other.AddComment(t, theirAccount, private)

	stolen := takeOver(t, i, reach.Responder)
	db := must(pgx.Connect(t.Context(), stolen.DatabaseURL))
	defer db.Close(t.Context())
	wantDenied(t, db,
		"UPDATE comments SET visibility = 'public'", "UPDATE comments SET target = '{}'", "UPDATE comments SET state = 'New'",
		"INSERT INTO comments (text) VALUES ('Made up')", "UPDATE proposals SET state = 'Approved'", "SELECT sealed FROM account_secrets",
		"SELECT open_proposal(NULL, NULL, NULL, 0, NULL, NULL, NULL, '', NULL)", "SELECT write_reply(NULL, NULL, '')",
		"SELECT insert_proposal(NULL, 'post', NULL, '')", "SELECT title FROM findings")

	open := func(ticket, commentID string) (id string, err error) {
		err = db.QueryRow(t.Context(), "SELECT id FROM open_reply($1, NULL, $2, 0, $3, '@ada and @bob', '')", ticket, []byte(rand.Text()), commentID).Scan(&id)
		return id, err
	}
	ticket := ticketID(t, team, role.Responder)
	for what, call := range map[string][2]string{"another team's comment": {ticket, theirs}, "a Writer's ticket": {ticketID(t, team, role.Writer), own}} {
		if _, err := open(call[0], call[1]); err == nil {
			t.Errorf("a reply was opened with %s", what)
		}
	}
	widened := must(open(ticket, own))
	if page := team.Owner(t).Post(t, "/proposals/"+widened+"/approve", team.Owner(t).Seen(t, widened)); page.Status != http.StatusUnprocessableEntity {
		t.Errorf("approving a reply that more people could read gave %d", page.Status)
	}

	bus := must(broker.Connect(reach.Responder, service.Env{BrokerURL: i.NATS, Secrets: stolen, Log: slog.New(slog.DiscardHandler)}))
	defer bus.Close()
	ctx, queue := holding(t.Context(), team.Ticket(t, role.Responder, nil)), bus.Asking(reach.Queue)
	if _, err := pendrav1.NewCollectorServiceClient(queue).CollectComments(ctx, &pendrav1.CollectCommentsRequest{AccountId: theirAccount}); err == nil {
		t.Error("another team's account was scanned")
	}
	_, err := pendrav1.NewAdminServiceClient(queue).AddSources(ctx, &pendrav1.AddSourcesRequest{Team: team.Name})
	wantForbidden(t, "an admin command over NATS", err)
	for _, tool := range contract.Tools() {
		wantForbidden(t, tool.Name+" over NATS", queue.Invoke(ctx, tool.Method, tool.Request.New().Interface(), tool.Response.New().Interface()))
	}
}

func TestWithAllThatAnalystHas(t *testing.T) {
	t.Parallel()
	i := instance.Shared(t)
	team := i.NewTeam(t)
	db := must(pgx.Connect(t.Context(), takeOver(t, i, reach.Analyst).DatabaseURL))
	defer db.Close(t.Context())
	wantDenied(t, db,
		"UPDATE interest_profiles SET audience = ''", "INSERT INTO sources (url) VALUES ('https://example.com')", "UPDATE figures SET likes = 1",
		"INSERT INTO style_profiles (opening) VALUES ('Any text')", "SELECT parts FROM revisions", "SELECT text FROM comments")

	// Whatever it does manage to store, the queue still loads.
	ticket := ticketID(t, team, role.Analyst)
	for _, call := range [][2]string{
		{"post", `{}`}, {"source", `{}`}, {"source", `[]`}, {"source", `{"url":{"a":1},"title":7}`}, {"source", `{"url":"javascript:alert(1)"}`},
		{"interest_profile", `{"topics":[["a"],["b"]]}`}, {"interest_profile", `{"topics":[null,1,{}],"audience":[]}`}, {"interest_profile", `{"avoid":null}`},
		{"interest_profile", `{"topics":"a"}`}, {"interest_profile", `[]`},
	} {
		_, _ = db.Exec(t.Context(), "SELECT open_suggestion($1, NULL, $2, 0, $3, $4::text::jsonb, '')", ticket, []byte(rand.Text()), call[0], call[1])
		if page := team.Owner(t).Get(t, "/"); page.Status != http.StatusOK {
			t.Fatalf("after %v the queue gave %d", call, page.Status)
		}
	}
}
