package monitoring

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/tests/fakes"
	"github.com/pendra/pendra/tests/instance"
)

func refusesConnections(address string) bool {
	host, _, _ := strings.Cut(strings.TrimPrefix(address, "http://"), "/")
	conn, err := net.Dial("tcp", host)
	if err == nil {
		_ = conn.Close()
	}
	return err != nil
}

// holdNextSend has the platforms sit on the next send until the world is settled, and waits for start to cause one.
func (d *desk) holdNextSend(start func()) {
	sending := make(chan struct{})
	var first sync.Once
	d.world.SetFaults(func(call fakes.Call) (fault fakes.Fault) {
		if call.IsSend {
			first.Do(func() {
				fault = fakes.Fault{Kind: fakes.Delay, Wait: time.Hour}
				close(sending)
			})
		}
		return fault
	})
	start()
	<-sending
}

func TestAStopLetsCallsAndSendsFinish(t *testing.T) {
	d := newDesk(t)
	writer, scout := d.Agent(t, "writer"), d.Agent(t, "scout")
	// Telegram cannot be asked whether a post is there, so a send that was cut off would be Unconfirmed.
	_, remote := d.connect(t, "telegram")

	// Each service by itself, as in a container.
	var first string
	d.holdNextSend(func() { first = d.approved(t, writer, args{"account": "telegram", "text": "First"}) })
	var stopped []instance.Child
	for _, s := range reach.Table {
		stopped = append(stopped, d.Instance.Child(t, "serve "+string(s.Name)))
		if err := syscall.Kill(stopped[len(stopped)-1].PID, syscall.SIGTERM); err != nil {
			t.Fatal(err)
		}
	}
	for i, child := range stopped {
		if reach.Table[i].Name != reach.Queue {
			instance.WaitFor(t, child.Command+" to stop", func() bool { return !child.Alive() })
		}
	}
	d.world.Settle()
	instance.WaitFor(t, "every service to be back", func() bool {
		return len(d.logged(func(l logLine) bool { return l.Msg == "restarting a process" })) == len(reach.Table) && d.Instance.Ready()
	})
	if ended := strings.Count(d.Instance.Output(), "it ended (exit status 0)"); ended != len(reach.Table) {
		t.Errorf("%d services ended well", ended)
	}
	writer.WaitForState(t, first, "Published")

	// All of it, by Ctrl-C, during a send and a call that has yet to go through scout-svc and curator-svc.
	asked, answer := make(chan struct{}), make(chan struct{})
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		close(asked)
		<-answer
		fmt.Fprint(w, `<rss version="2.0"><channel><title>Slow</title><item><title>Worth the wait</title><link>https://example.com/a</link></item></channel></rss>`)
	}))
	defer site.Close()
	d.Run(t, "source", "add", site.URL)
	var second string
	d.holdNextSend(func() { second = d.approved(t, writer, args{"account": "telegram", "text": "Second"}) })
	var calling sync.WaitGroup
	calling.Go(func() {
		result, err := scout.CallTool(t.Context(), &mcp.CallToolParams{Name: "fetch_feed", Arguments: args{"url": site.URL}})
		if err != nil || !strings.Contains(fmt.Sprint(result.StructuredContent), "Worth the wait") {
			t.Errorf("the call in flight gave %+v, %v", result, err)
		}
	})
	<-asked
	if err := d.Instance.Process.Signal(syscall.SIGINT); err != nil {
		t.Fatal(err)
	}
	instance.WaitFor(t, "the gateway to take no more calls", func() bool { return refusesConnections(d.Instance.MCP) })
	close(answer)
	calling.Wait()
	instance.WaitFor(t, "the panel to take no more requests", func() bool { return refusesConnections(d.Instance.Panel) })
	d.world.Settle()
	if err := d.Instance.Stop(); err != nil {
		t.Fatal(err)
	}
	wantNone(t, "the log", d.Instance.Output(), "killed a process", "publishing was interrupted")

	d.Instance = instance.StartIn(t, string(d.Instance.Folder), d.env...)
	var state string
	var audited int
	err := d.Instance.DB(t).QueryRow(t.Context(), `SELECT state, (SELECT count(*) FROM audit_log WHERE action = 'fetch_feed' AND outcome = 'ok') FROM proposals WHERE id = $1`, second).Scan(&state, &audited)
	if posts := d.world.Posts(remote.Identity); err != nil || state != "Published" || audited != 1 || len(posts) != 2 {
		t.Errorf("after the stop, the post is %s, the call has %d audit entries, and the platform shows %v (%v)", state, audited, posts, err)
	}
}
