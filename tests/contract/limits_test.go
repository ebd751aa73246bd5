package contract

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/pendra/pendra/tests/instance"
)

// The limits of docs/limits.md that apply before any tool or page sees a request.
func TestRequestLimits(t *testing.T) {
	t.Parallel()
	i := instance.Start(t)
	team := i.FirstTeam()
	key, feed, owner := team.Key(t, "--role", "writer"), "/feed/"+team.AccountID(t, "feed"), team.Owner(t)
	send := func(t *testing.T, method, address string, body io.Reader, header ...string) instance.Page {
		t.Helper()
		request, err := http.NewRequestWithContext(t.Context(), method, address, body)
		if err != nil {
			t.Fatal(err)
		}
		request.Header = http.Header{"Authorization": {"Bearer " + key}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
		for ; len(header) > 0; header = header[2:] {
			request.Header.Set(header[0], header[1])
		}
		return i.Visitor().Do(t, request)
	}
	padded := func(value string) string {
		return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"list_accounts","_meta":{"a":` + value + `}}}`
	}
	nested := func(depth int) string { return padded(strings.Repeat("[", depth) + strings.Repeat("]", depth)) }
	batch := func(size int) string {
		pings := make([]string, size)
		for n := range pings {
			pings[n] = `{"jsonrpc":"2.0","id":"` + strings.Repeat("i", n+1) + `","method":"ping"}`
		}
		return " \n[" + strings.Join(pings, ",") + "]"
	}
	text := func(size int) string { return `"` + strings.Repeat("a", size) + `"` }
	form := []string{"Content-Type", "application/x-www-form-urlencoded"}

	for name, c := range map[string]struct {
		address, body string
		header        []string
		status        int
		says          string
	}{
		"a large call":          {i.MCP, padded(text(4<<20 - 200)), nil, http.StatusOK, "accounts"},
		"too large a call":      {i.MCP, padded(text(4 << 20)), nil, http.StatusRequestEntityTooLarge, "4194304 bytes"},
		"a deep call":           {i.MCP, nested(990), nil, http.StatusOK, "accounts"},
		"too deep a call":       {i.MCP, nested(1000), nil, http.StatusBadRequest, "depth of 1000"},
		"a batch":               {i.MCP, batch(20), nil, http.StatusOK, strings.Repeat("i", 20)},
		"too long a batch":      {i.MCP, batch(21), nil, http.StatusRequestEntityTooLarge, "20 messages"},
		"a batch of today":      {i.MCP, batch(21), []string{"Mcp-Protocol-Version", "2025-11-25"}, http.StatusBadRequest, "batching is not supported"},
		"large headers":         {i.MCP, padded("1"), []string{"X-Padding", text(60 << 10)}, http.StatusOK, "accounts"},
		"too large headers":     {i.MCP, padded("1"), []string{"X-Padding", text(80 << 10)}, http.StatusRequestHeaderFieldsTooLarge, "Too Large"},
		"too large a form":      {i.Panel + "/sign-in", "a=" + text(1<<20), form, http.StatusRequestEntityTooLarge, "1 MB"},
		"too large a client":    {i.Panel + "/oauth/register", `{"client_name":` + text(16<<10) + `}`, nil, http.StatusBadRequest, "16384 bytes"},
		"too large an exchange": {i.Panel + "/oauth/token", "code=" + text(16<<10), form, http.StatusBadRequest, "16384 bytes"},
	} {
		if page := send(t, http.MethodPost, c.address, strings.NewReader(c.body), c.header...); page.Status != c.status || !strings.Contains(page.Body, c.says) {
			t.Errorf("%s gave %d: %.300s", name, page.Status, page.Body)
		}
	}

	refused := flood(t, strings.TrimSuffix(i.MCP, "mcp")+"nothing").JSON(t)
	want(t, "the refusal", []any{refused["code"], refused["retryable"]}, []any{"RATE_LIMITED", true})
	flood(t, i.Panel+"/feed/")
	want(t, "the panel during a flood of the feed", owner.Get(t, "/").Status, http.StatusOK)
	want(t, "another reader", send(t, http.MethodGet, i.Panel+feed, nil, "X-Forwarded-For", "192.0.2.1").Status, http.StatusOK)

	long := strings.Repeat("a", 5000)
	for _, command := range [][]string{{"key", "create", "--name", long}, {"team", "create", long}, {"account", "add", "--platform", "feed", "--name", long}, {"source", "add", "https://example.com/" + long}} {
		if printed, err := i.TryRun(t, command...); err == nil || len(printed) > 500 {
			t.Errorf("%s with 5,000 characters gave %v: %.600s", command[:2], err, printed)
		}
	}
}

// flood gives the first 429. Its requests wait for no answer and cost the server little, so that a slow machine gets there too.
func flood(t *testing.T, address string) instance.Page {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatalf("no 429 came from %s: %v", address, err)
		}
	}
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	must(err)
	var one bytes.Buffer
	must(request.Write(&one))
	conn, err := net.Dial("tcp", request.Host)
	must(err)
	defer conn.Close()
	go func() {
		_, _ = conn.Write(bytes.Repeat(one.Bytes(), 20_000)) // The connection is closed at the first 429.
		_ = conn.(*net.TCPConn).CloseWrite()
	}()
	for answers := bufio.NewReader(conn); ; {
		answer, err := http.ReadResponse(answers, request)
		must(err)
		body, err := io.ReadAll(answer.Body)
		must(errors.Join(err, answer.Body.Close()))
		if answer.StatusCode == http.StatusTooManyRequests {
			want(t, "Retry-After", answer.Header.Get("Retry-After"), "1")
			return instance.Page{Body: string(body)}
		}
	}
}
