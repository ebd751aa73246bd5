//go:build kubernetes

package kubernetes

import (
	"bytes"
	"cmp"
	"encoding/json"
	"html"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/pendra/pendra/tests/instance"
)

// Each call here is one try. It gives t a failure that may be retried, and fails the whole test at any other.

const (
	databaseAway, diskFull = "Pendra's database is not answering", "The disk of Pendra's database is full"

	repeatedWrite    = "a repeated write had been applied"
	repeatedDecision = "a repeated decision had been taken"
)

var (
	seenPattern  = regexp.MustCompile(`name="(revision|state)" value="([^"]*)"`)
	clearPattern = regexp.MustCompile("A part of Pendra is not answering|" + databaseAway + "|" + diskFull)
)

// seenIn gives the hidden fields of a proposal's page.
func seenIn(page string) url.Values {
	form := url.Values{}
	for _, field := range seenPattern.FindAllStringSubmatch(page, -1) {
		form.Set(field[1], field[2])
	}
	return form
}

// send may lose its connection only with a pod of app.
func (l *load) send(t testing.TB, app string, client *http.Client, request *http.Request) (status int, body string) {
	began := time.Now()
	response, err := client.Do(request)
	var content []byte
	if err == nil {
		defer response.Body.Close()
		content, err = io.ReadAll(response.Body)
	}
	if err != nil {
		l.mu.Lock()
		expected := l.away[app].After(began)
		l.mu.Unlock()
		if !expected && l.t.Context().Err() == nil {
			l.t.Errorf("a connection was lost while every %s was up: %v", app, err)
		}
		l.count("the connection to " + app + " was lost")
		t.Fatal(err)
	}
	return response.StatusCode, string(content)
}

// call speaks MCP without a client, which would hide the body of an HTTP error.
func (l *load) call(t testing.TB, again bool, role, tool string, args instance.Args) (result instance.Result) {
	message, err := json.Marshal(instance.Args{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": instance.Args{"name": tool, "arguments": args}})
	must(t, err)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, l.mcp, bytes.NewReader(message))
	must(t, err)
	request.Header = http.Header{"X-Pendra-Mcp-Key": {l.keys[role]}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	status, body := l.send(t, "gateway", l.client, request)
	if json.Unmarshal([]byte(body), &result) == nil && status == http.StatusOK {
		result = result.Object("result").Object("structuredContent")
	}
	switch {
	case result["retryable"] == true:
		l.count("retryable: " + cmp.Or(clearPattern.FindString(result.Text("message")), result.Text("message")))
		t.Fatal(body)
	case result == nil || result.Text("status") == "error" || status != http.StatusOK:
		l.t.Errorf("%s failed with %d, and not as retryable: %s", tool, status, body)
	case result["applied"] == false && !again:
		l.t.Errorf("a first %s was taken for a repeat: %s", tool, body)
	case result["applied"] == false:
		l.count(repeatedWrite)
	}
	return result
}

func (l *load) visit(t testing.TB, again bool, method, path string, form url.Values, want int) string {
	status, body := l.send(t, "queue", l.person.Client, l.person.Request(t, method, path, form))
	switch told := clearPattern.FindString(html.UnescapeString(body)); {
	case status == want:
	case status == http.StatusConflict && again:
		l.count(repeatedDecision)
	case status == http.StatusServiceUnavailable && told != "":
		l.count("the panel: " + told)
		t.Fatal(told)
	default:
		l.t.Errorf("%s %s gave %d, with no clear message:\n%.1500s", method, path, status, body[max(0, strings.Index(body, "<main")):])
	}
	return body
}
