// Package monitoring checks what an operator sees of the real binary: logs, metrics, the status page, and a stop.
package monitoring

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/pendra/pendra/tests/fakes"
	"github.com/pendra/pendra/tests/fakes/all"
	"github.com/pendra/pendra/tests/instance"
)

func TestMain(m *testing.M) { instance.Main(m) }

type args = instance.Args

// desk is an instance of its own that logs all it can, as JSON, and reaches only the fakes.
type desk struct {
	*instance.Team
	world     *fakes.World
	platforms []fakes.Platform
	env       []string
}

func newDesk(t *testing.T) *desk {
	t.Helper()
	t.Parallel()
	d := &desk{world: fakes.Start(t)}
	d.env = slices.Concat(instance.Open, []string{
		"PENDRA_PLATFORM_RELAY=" + d.world.URL, "PENDRA_METRICS=127.0.0.1:0", "PENDRA_LOG_FORMAT=JSON", "PENDRA_LOG_LEVEL=debug",
	})
	d.platforms, d.Team = all.Add(d.world), instance.Start(t, d.env...).FirstTeam()
	d.SkipUndoDelay(t)
	return d
}

// connect adds an account that is named after its platform.
func (d *desk) connect(t *testing.T, platform string) (fakes.Platform, fakes.Account) {
	t.Helper()
	fake := d.platforms[slices.IndexFunc(d.platforms, func(p fakes.Platform) bool { return p.Name() == platform })]
	remote := fake.NewAccount(fake.Ways()[0])
	d.AddConnected(t, d.world, platform, remote)
	return fake, remote
}

func (d *desk) approved(t *testing.T, writer *instance.Agent, post args) (id string) {
	t.Helper()
	id = writer.Call(t, "propose_post", post).Text("proposalId")
	d.Owner(t).Decide(t, id, "approve", nil)
	return id
}

func (d *desk) sql(t *testing.T, statement string, arguments ...any) {
	t.Helper()
	db := d.Instance.DB(t)
	defer db.Close()
	if _, err := db.Exec(t.Context(), statement, arguments...); err != nil {
		t.Fatal(err)
	}
}

type logLine struct{ Level, Msg, Service, Request, Error, Outcome string }

// logged gives the lines so far that keep picks.
func (d *desk) logged(keep func(logLine) bool) (lines []logLine) {
	for text := range strings.Lines(d.Instance.Output()) {
		if line := (logLine{}); json.Unmarshal([]byte(text), &line) == nil && keep(line) {
			lines = append(lines, line)
		}
	}
	return lines
}

type transport func(*http.Request) (*http.Response, error)

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) { return t(r) }

func wantAll(t *testing.T, what, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%s lacks %q:\n%s", what, phrase, text)
		}
	}
}

func wantNone(t *testing.T, what, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			t.Errorf("%s holds %q:\n%s", what, phrase, text)
		}
	}
}
