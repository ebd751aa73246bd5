// Package bench times the real processes through MCP and the panel, on a new instance and on a large one.
package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/pendra/pendra/tests/instance"
)

func TestMain(m *testing.M) { instance.Main(m) }

type args = instance.Args

// sizes are the numbers of findings and proposals in the measured team.
var sizes = []struct {
	name                string
	findings, proposals int
}{{"new", 40, 120}, {"large", 500_000, 100_000}}

func BenchmarkInstance(b *testing.B) {
	for _, size := range sizes {
		b.Run(size.name, func(b *testing.B) {
			i := instance.Start(b, instance.Open...)
			team := i.FirstTeam()
			team.AddAccount(b, "bluesky", "busy", "--dry-run")
			team.AddAccount(b, "x", "quiet", "--dry-run")
			c := client{i, team.Key(b, "--role", "scout,curator,writer")}
			finding := fill(b, i, size.findings, size.proposals)
			serveSources(b, team)
			benchTools(b, c, finding)
			for _, path := range []string{"/", "/?tab=history", "/audit", "/feed/" + team.AccountID(b, "feed") + "/atom.xml"} {
				measure(b, i, "GET "+strings.ReplaceAll(path[:min(len(path), 13)], "/", ""), func(b *testing.B, _ int) {
					if page := team.Owner(b).Get(b, path); page.Status != http.StatusOK {
						b.Fatalf("%s gave %d", path, page.Status)
					}
				})
			}
		})
	}
}

func benchTools(b *testing.B, c client, finding string) {
	random := rand.New(rand.NewPCG(1, 2))
	sentence := func() string {
		words := make([]string, 25)
		for w := range words {
			words[w] = "w" + strconv.Itoa(random.IntN(20000))
		}
		return strings.Join(words, " ")
	}
	for _, call := range []struct {
		name, role string
		given      func(n int) args
	}{
		{"list_accounts", "writer", nil},
		{"get_interest_profile", "scout", nil},
		{"list_sources", "scout", nil},
		{"get_account_profile", "writer", func(int) args { return args{"account": "busy"} }},
		{"get_style_profile", "writer", func(int) args { return args{"account": "busy"} }},
		{"list_findings", "curator", func(int) args { return args{"days": 2} }},
		{"list_findings, by score", "curator", func(int) args { return args{"days": 30, "minScore": 50} }},
		{"get_finding", "writer", func(int) args { return args{"findingId": finding} }},
		{"list_past_posts", "writer", nil},
		{"list_past_posts, search", "writer", func(int) args { return args{"query": "w" + strconv.Itoa(10000+random.IntN(10000))} }},
		{"list_rejections", "writer", nil},
		{"list_rejections, quiet account", "writer", func(int) args { return args{"account": "quiet"} }},
		{"list_proposals", "writer", nil},
		{"list_proposals, pending", "writer", func(int) args { return args{"state": "Pending"} }},
		{"list_proposals, quiet account", "writer", func(int) args { return args{"account": "quiet"} }},
		{"scan_sources, 50 unchanged", "scout", nil},
		{"score_finding", "curator", func(n int) args { return args{"findingId": finding, "score": n % 100, "reason": sentence()} }},
		{"save_finding", "scout", func(int) args {
			return args{"url": "https://example.com/?" + url.QueryEscape(sentence()), "title": sentence(), "summary": sentence()}
		}},
		{"propose_post", "writer", func(int) args { return args{"account": "busy", "text": sentence(), "findingId": finding} }},
	} {
		tool, _, _ := strings.Cut(call.name, ",")
		measure(b, c.Instance, call.name, func(b *testing.B, n int) {
			given := args{}
			if call.given != nil {
				given = call.given(n)
			}
			c.call(b, call.role, tool, given)
		})
	}
}

// measure reports the time of one call at a time, and the CPU of all the instance's processes, PostgreSQL's too.
func measure(b *testing.B, i *instance.Instance, name string, call func(b *testing.B, n int)) {
	b.Run(name, func(b *testing.B) {
		for n := range 20 {
			call(b, n)
		}
		before, n := cpuTime(b, i), 0
		for ; b.Loop(); n++ {
			call(b, n)
		}
		// Work that a call leaves for later counts too.
		time.Sleep(500 * time.Millisecond)
		var used time.Duration
		for thread, total := range cpuTime(b, i) {
			used += total - before[thread]
		}
		b.ReportMetric(float64(used.Microseconds())/float64(n), "cpu-µs/op")
	})
}

// cpuTime reads each thread's time on a core, which needs Linux.
func cpuTime(b *testing.B, i *instance.Instance) map[string]time.Duration {
	times := map[string]time.Duration{}
	for _, process := range append(i.Children(b), instance.Child{PID: i.Process.Pid}) {
		threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", process.PID))
		for _, thread := range threads {
			var used time.Duration
			if stat, err := os.ReadFile(thread); err == nil {
				_, _ = fmt.Sscan(string(stat), &used)
				times[thread] = used
			}
		}
	}
	if len(times) == 0 {
		b.Fatal("the benchmark reads CPU time from Linux's /proc")
	}
	return times
}

// client speaks protocol 2026-07-28 by hand, so that an SDK's own cost is not in the time.
type client struct {
	*instance.Instance
	key string
}

func (c client) call(b *testing.B, role, tool string, given args) {
	const revision = "2026-07-28"
	body, err := json.Marshal(args{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": args{"name": tool, "arguments": given, "_meta": args{
		"io.modelcontextprotocol/protocolVersion":    revision,
		"io.modelcontextprotocol/clientInfo":         args{"name": "bench", "version": "1"},
		"io.modelcontextprotocol/clientCapabilities": args{},
	}}})
	if err != nil {
		b.Fatal(err)
	}
	request, err := http.NewRequest(http.MethodPost, c.MCP, bytes.NewReader(body))
	if err != nil {
		b.Fatal(err)
	}
	request.Header = http.Header{
		"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "Mcp-Protocol-Version": {revision},
		"Mcp-Method": {"tools/call"}, "Mcp-Name": {tool}, "X-Pendra-Mcp-Key": {c.key}, "X-Pendra-Agent": {role},
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		b.Fatal(err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil || !bytes.Contains(answer, []byte(`"structuredContent"`)) || bytes.Contains(answer, []byte(`"isError":true`)) {
		b.Fatalf("%s gave %s, %v", tool, answer, err)
	}
}

func serveSources(b *testing.B, team *instance.Team) {
	started := time.Now()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var items strings.Builder
		for n := range 20 {
			fmt.Fprintf(&items, "<item><title>Story %d</title><link>https://example.com%s/%[1]d</link><pubDate>%[3]s</pubDate></item>",
				n, r.URL.Path, started.Add(-time.Duration(n)*6*time.Hour).Format(time.RFC1123Z))
		}
		http.ServeContent(w, r, "feed.xml", started, strings.NewReader("<rss><channel>"+items.String()+"</channel></rss>"))
	}))
	b.Cleanup(server.Close)
	for n := range 50 {
		team.Run(b, "source", "add", fmt.Sprint(server.URL, "/", n))
	}
}
