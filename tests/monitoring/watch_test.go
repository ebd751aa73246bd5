package monitoring

import (
	"bufio"
	"html"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/version"
	"github.com/pendra/pendra/tests/instance"
)

// The steps share one instance, and each begins with the troubles that those before it made.
func TestWhatAnOperatorSees(t *testing.T) {
	d := newDesk(t)
	t.Run("the log holds no secret or draft", d.theLogHoldsNoSecretOrDraftAndNoErrorOfAPlatforms)
	t.Run("a request is followed", d.aRequestIsFollowedThroughEveryService)
	t.Run("overdue and unconfirmed posts show", d.troublesShowToTheirTeamAndInTheMetrics)
	t.Run("the rules name real metrics", d.everyRuleNamesAnExportedMetric)
	t.Run("metrics are served as in containers", d.metricsAreServedAsInContainers)
	t.Run("a part that is down shows", d.aPartThatIsDownShows)
}

func get(t *testing.T, address string) (status int, body string) {
	t.Helper()
	response, err := http.Get(address)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, string(content)
}

func (d *desk) scrape(t *testing.T) string {
	t.Helper()
	_, body := get(t, d.Instance.Metrics)
	return body
}

var tags = regexp.MustCompile(`(\s*<[^>]*>\s*)+`)

func statusPage(t *testing.T, team *instance.Team) string {
	t.Helper()
	return html.UnescapeString(tags.ReplaceAllString(team.Owner(t).Get(t, "/status").Body, " "))
}

func (d *desk) troublesShowToTheirTeamAndInTheMetrics(t *testing.T) {
	writer, other := d.Agent(t, "writer"), d.Instance.NewTeam(t)
	d.sql(t, "UPDATE teams SET undo_seconds = 3600")
	late, unsure := d.approved(t, writer, args{"account": "feed", "text": "Late"}), d.approved(t, writer, args{"account": "feed", "text": "Unsure"})
	d.sql(t, "UPDATE proposals SET state = 'Unconfirmed' WHERE id = $1", unsure)
	// The publisher stalls on its lock.
	stall, err := d.Instance.DB(t).Begin(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = stall.Rollback(t.Context()) }()
	if _, err := stall.Exec(t.Context(), "SELECT pg_advisory_xact_lock(hashtextextended('claims', 0))"); err != nil {
		t.Fatal(err)
	}
	d.sql(t, "UPDATE proposals SET due_at = now() - interval '5 minutes' WHERE id = $1", late)

	scraped := d.scrape(t)
	wantAll(t, "the metrics", scraped,
		`pendra_overdue_posts{service="queue"} 1`+"\n", `pendra_waiting_proposals{service="queue",state="Unconfirmed"} 1`+"\n",
		`pendra_troubled_accounts{service="queue",trouble="signed_out"} 2`+"\n", `pendra_sends_total{outcome="sent",platform="telegram",service="queue"} 1`+"\n",
		`pendra_requests_total{outcome="INTERNAL",service="curator"} 1`+"\n", `pendra_tool_call_seconds_count{service="gateway",tool="list_sources"} 1`+"\n",
		`pendra_build_info{service="inbox",version="`)
	wantNone(t, "the metrics", scraped, other.Name, `"main"`, late, d.AccountID(t, "feed"))
	wantAll(t, "the status page", statusPage(t, d.Team), version.String(),
		"1 approved post overdue", "1 post may or may not be published Look on the platform", "linkedin needs reconnecting")
	others := statusPage(t, other)
	wantAll(t, "another team's status page", others, "No post is overdue")
	wantNone(t, "another team's status page", others, "linkedin", "approved post overdue", "may or may not")
	for _, origin := range []string{d.Instance.Panel, strings.TrimSuffix(d.Instance.MCP, "/mcp")} {
		if status, _ := get(t, origin+"/metrics"); status != http.StatusNotFound {
			t.Errorf("%s/metrics gave %d", origin, status)
		}
	}

	if err := stall.Rollback(t.Context()); err != nil {
		t.Fatal(err)
	}
	d.approved(t, writer, args{"account": "feed", "text": "This wakes the publisher"})
	writer.WaitForState(t, late, "Published")
	wantAll(t, "the metrics", d.scrape(t), `pendra_overdue_posts{service="queue"} 0`+"\n")
}

var (
	selector = regexp.MustCompile(`(pendra_\w+)(?:\{([^}]*)\})?`)
	matcher  = regexp.MustCompile(`(\w+)=~?"([^"]*)"`)
)

func (d *desk) everyRuleNamesAnExportedMetric(t *testing.T) {
	var file struct {
		Groups []struct {
			Rules []struct{ Alert, Expr string }
		}
	}
	content, err := os.ReadFile("../../deploy/monitoring/alerts.yml")
	if err != nil || yaml.Unmarshal(content, &file) != nil {
		t.Fatal("the rules cannot be read", err)
	}
	scraped, checked := d.scrape(t), 0
	for _, rule := range file.Groups[0].Rules {
		for _, named := range selector.FindAllStringSubmatch(rule.Expr, -1) {
			wanted := []string{"service="}
			for _, match := range matcher.FindAllStringSubmatch(named[2], -1) {
				for value := range strings.SplitSeq(match[2], "|") {
					wanted = append(wanted, match[1]+`="`+value+`"`)
				}
			}
			for _, label := range wanted {
				if checked++; !regexp.MustCompile(`(?m)^` + named[1] + `\{.*` + label).MatchString(scraped) {
					t.Errorf("%s needs %s with %s, which is not exported", rule.Alert, named[1], label)
				}
			}
		}
	}
	if checked == 0 {
		t.Error("no rule names a metric")
	}
}

// serving runs a command until the test ends, and gives the address of its metrics.
func serving(t *testing.T, args ...string) string {
	t.Helper()
	command := instance.Command(t, nil, args...)
	logs, err := command.StderrPipe()
	if err != nil || command.Start() != nil {
		t.Fatal(args, "did not start", err)
	}
	t.Cleanup(func() {
		if err := command.Process.Signal(syscall.SIGTERM); err != nil || command.Wait() != nil {
			t.Error(args, "did not stop well", err, command.ProcessState)
		}
	})
	line, _ := bufio.NewReader(logs).ReadString('\n')
	_, address, found := strings.Cut(strings.TrimSpace(line), "address=")
	if !found {
		t.Fatal(args, "said", line)
	}
	return "http://" + address + "/metrics"
}

func (d *desk) metricsAreServedAsInContainers(t *testing.T) {
	folder := func(name, target string) string {
		dir, err := os.MkdirTemp("/tmp", "pendra-test") // Short enough for a socket.
		if err != nil || os.Symlink(target, filepath.Join(dir, name)) != nil {
			t.Fatal("no folder was made", err)
		}
		t.Cleanup(func() { _ = os.RemoveAll(dir) })
		return dir
	}
	export := func(sockets string) string {
		_, scraped := get(t, serving(t, "metrics", "--listen", "127.0.0.1:0", "--data", folder("run", sockets)))
		return scraped
	}
	alone := folder("secrets", string(d.Instance.Secrets()))
	own := serving(t, "serve", "inbox", "--metrics", "127.0.0.1:0", "--nats-url", d.Instance.NATS, "--data", alone)
	const inboxIsUp = `pendra_service_up{service="inbox"} 1`
	instance.WaitFor(t, "a service's own port to say that it is ready", func() bool { _, scraped := get(t, own); return strings.Contains(scraped, inboxIsUp) })
	wantAll(t, "an exporter without secrets", export(filepath.Join(alone, "run")), inboxIsUp, `go_goroutines{service="inbox"}`, `pendra_service_up{service="scout"} 0`)
	wantNone(t, "one that has no token for the services of pendra up", export(d.Instance.SocketDir()), inboxIsUp, "go_goroutines")
}

func (d *desk) aPartThatIsDownShows(t *testing.T) {
	instance.WaitFor(t, "every part to be shown as working", func() bool { return strings.Count(statusPage(t, d.Team), " Working ") == len(reach.Table)+2 })

	// The gateway reports at its start, and then only once a minute.
	d.sql(t, "ALTER ROLE pendra_writer NOLOGIN; SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'pendra_writer'")
	wantAll(t, "the metrics", d.scrape(t), `pendra_service_up{service="writer"} 0`, `pendra_service_up{service="scout"} 1`)
	if err := syscall.Kill(d.Instance.Child(t, "serve gateway").PID, syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	writerIsDown := regexp.MustCompile(`writer Takes [^.]*\. Checked at \S+ Whoever runs [^.]*\. Not answering`)
	instance.WaitFor(t, "writer to be shown as down", func() bool { return writerIsDown.MatchString(statusPage(t, d.Team)) })

	d.sql(t, "REVOKE UPDATE ON service_reports FROM pendra_gateway; UPDATE service_reports SET checked_at = now() - interval '3 minutes'")
	wantAll(t, "the status page", statusPage(t, d.Team), "pendra doctor . Not answering scout", "It can be checked once the gateway answers. Not known")

	d.sql(t, "ALTER ROLE pendra_queue NOLOGIN; SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'pendra_queue'")
	wantAll(t, "the status page", statusPage(t, d.Team), "The database is not answering")
}
