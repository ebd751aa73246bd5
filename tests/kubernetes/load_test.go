//go:build kubernetes

package kubernetes

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pendra/pendra/tests/instance"
	"github.com/pendra/pendra/tests/rig"
)

const (
	storyPeriod = 80 * time.Millisecond
	maxStories  = 24
	// calmStreak is enough for each call to have had its turn at each replica.
	calmStreak = 4
)

// story is one finding's way to a decision, and holds what was acknowledged.
type story struct {
	number              int
	finding, proposalID string
	troubled            bool
}

func (s story) url() string  { return fmt.Sprint("https://news.test/", s.number) }
func (s story) text() string { return fmt.Sprint("Story number ", s.number) }
func (s story) score() int   { return s.number % 101 }

func (s story) verdict() string { return []string{"approve", "reject"}[s.number%2] }

// load is agents and a person at work. They repeat whatever fails, and hold each failure to the contract.
type load struct {
	t      *testing.T
	mcp    string
	client *http.Client
	keys   map[string]string
	person *instance.Person
	// mailbox is the path of a mailbox's form, and draft that of a proposal which stays Pending.
	mailbox, draft string

	// begun is the number of the latest story.
	begun atomic.Int64

	mu      sync.Mutex
	stories map[int]*story
	// counts has how often each kind of failure was met.
	counts map[string]int
	// away has, for each app, when a pod of it was last down. That is in the future while one is.
	away map[string]time.Time
}

var (
	linkPattern = regexp.MustCompile(`/setup/\S+`)
	idPattern   = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
)

func newLoad(c *cluster) *load {
	site := front(c.serviceIP("gateway"), c.serviceIP("queue"))
	// The keep-alives stand for an Ingress, which gives up a pod that has gone.
	dialer := net.Dialer{Timeout: 10 * time.Second, KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: time.Second, Interval: time.Second, Count: 5}}
	transport := &http.Transport{DialContext: dialer.DialContext, DisableKeepAlives: true}
	l := &load{
		t: c.t, mcp: site.MCP, client: &http.Client{Transport: transport}, person: site.Visitor(), keys: map[string]string{},
		stories: map[int]*story{}, counts: map[string]int{}, away: map[string]time.Time{},
	}
	l.person.Client.Transport = transport

	instance.WaitFor(c.t, "the first team", func() bool { return strings.Contains(c.pendra("team", "list"), "main") })
	l.person.Submit(c.t, linkPattern.FindString(c.pendra("team", "link")), url.Values{"username": {"owner"}, "password": {instance.Password}})
	for _, role := range []string{"scout", "curator", "writer", "responder", "analyst", "operator"} {
		var created struct{ Key string }
		must(c.t, json.Unmarshal([]byte(c.pendra("key", "create", "--name", role, "--role", role, "--json")), &created))
		l.keys[role] = created.Key
	}
	l.mailbox = "/accounts/" + idPattern.FindString(c.pendra("account", "add", "--platform", "linkedin", "--name", "mail", "--dry-run")) + "/mailbox"
	l.draft = "/proposals/" + l.call(c.t, false, "writer", "propose_post", instance.Args{"account": "feed", "text": "A draft."}).Text("proposalId")
	return l
}

// run begins stories at a steady pace until ctx ends, and then lets those under way finish.
func (l *load) run(ctx context.Context) {
	var playing sync.WaitGroup
	defer playing.Wait()
	room := make(chan struct{}, maxStories)
	for rig.Pause(ctx, storyPeriod) {
		select {
		case room <- struct{}{}:
			playing.Go(func() {
				l.play(&story{number: int(l.begun.Add(1))})
				<-room
			})
		default:
		}
	}
}

// play passes through every service.
func (l *load) play(s *story) {
	call := func(role, tool string, args instance.Args) (result instance.Result) {
		s.insist(l.t, tool, func(t testing.TB, again bool) { result = l.call(t, again, role, tool, args) })
		return result
	}
	visit := func(method, path string, form url.Values, want int) (body string) {
		s.insist(l.t, method+" "+path, func(t testing.TB, again bool) { body = l.visit(t, again, method, path, form, want) })
		return body
	}
	s.finding = call("scout", "save_finding", instance.Args{"url": s.url(), "title": s.text(), "summary": s.text()}).Text("findingId")
	call("curator", "score_finding", instance.Args{"findingId": s.finding, "score": s.score(), "reason": "It fits."})
	s.proposalID = call("writer", "propose_post", instance.Args{"account": "feed", "text": s.text(), "findingId": s.finding}).Text("proposalId")
	form := seenIn(visit(http.MethodGet, "/proposals/"+s.proposalID, nil, http.StatusOK))
	form.Set("reason", "off_topic")
	visit(http.MethodPost, "/proposals/"+s.proposalID+"/"+s.verdict(), form, http.StatusSeeOther)
	for _, role := range []string{"responder", "analyst", "operator"} {
		call(role, "list_accounts", instance.Args{})
	}
	// Only inbox-svc can say that there is no such mail server.
	visit(http.MethodPost, l.mailbox, url.Values{"address": {"owner@mail.test"}, "password": {"secret"}, "server": {"imap.mail.test"}}, http.StatusFailedDependency)

	l.mu.Lock()
	defer l.mu.Unlock()
	l.stories[s.number] = s
}

// insist sends the same request until it works, as an agent is told to, and as a person who reloads does.
func (s *story) insist(t *testing.T, what string, send func(t testing.TB, again bool)) {
	tries := 0
	rig.Retry(t, what, func(t testing.TB) {
		tries++
		send(t, tries > 1)
	})
	s.troubled = s.troubled || tries > 1
}

// writeMuch has an agent and the person each try once to store what needs new room.
func (l *load) writeMuch() {
	var much strings.Builder
	for range 100 {
		much.WriteString(rand.Text() + " ")
	}
	rig.Try(l.t, func(t testing.TB) {
		l.call(t, false, "scout", "save_finding", instance.Args{"url": "https://other.test/" + rand.Text(), "title": "Much", "summary": much.String()})
	})
	rig.Try(l.t, func(t testing.TB) {
		form := seenIn(l.visit(t, false, http.MethodGet, l.draft, nil, http.StatusOK))
		form.Set("text", much.String())
		l.visit(t, false, http.MethodPost, l.draft+"/edit", form, http.StatusSeeOther)
	})
}

func (l *load) count(what string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.counts[what]++
}

func (l *load) counted(what string) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.counts[what]
}

// markAway lets connections to app be lost until the returned function is called.
func (l *load) markAway(app string) (back func()) {
	mark := func(until time.Time) {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.away[app] = until
	}
	mark(time.Now().Add(time.Hour))
	return func() { mark(time.Now()) }
}

// awaitCalm returns once several stories in a row, begun from now on, have met no failure.
func (l *load) awaitCalm(while string) {
	l.t.Helper()
	latest := int(l.begun.Load())
	instance.WaitUpTo(l.t, rig.Patience, "calm while "+while, func() bool {
		l.mu.Lock()
		defer l.mu.Unlock()
		streak := 0
		for number := latest + 1; number <= int(l.begun.Load()) && streak < calmStreak; number++ {
			if streak++; l.stories[number] == nil || l.stories[number].troubled {
				streak = 0
			}
		}
		return streak == calmStreak || l.t.Failed()
	})
	if l.t.Failed() {
		l.t.Fatal("that was while ", while)
	}
}

func (l *load) report() string {
	var lines []string
	for what, count := range l.counts {
		lines = append(lines, fmt.Sprintf("%-70s %5d", what, count))
	}
	slices.Sort(lines)
	return fmt.Sprintf("%d stories\n%s", len(l.stories), strings.Join(lines, "\n"))
}
