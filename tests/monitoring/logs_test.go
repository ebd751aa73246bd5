package monitoring

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pendra/pendra/internal/requestid"
	"github.com/pendra/pendra/tests/instance"
)

// waitForRequest waits until each service has logged a line about a request.
func (d *desk) waitForRequest(t *testing.T, id string, services ...string) {
	t.Helper()
	for _, service := range services {
		instance.WaitFor(t, service+" to log the request "+id, func() bool {
			return id != "" && len(d.logged(func(l logLine) bool { return l.Request == id && l.Service == service })) > 0
		})
	}
}

func (d *desk) aRequestIsFollowedThroughEveryService(t *testing.T) {
	var last atomic.Value
	scout := d.Instance.ConnectThrough(t, transport(func(r *http.Request) (*http.Response, error) {
		r.Header.Set(requestid.Header, "0123456789abcdef")
		response, err := http.DefaultTransport.RoundTrip(r)
		if err == nil && r.Method == http.MethodPost {
			last.Store(response.Header.Get(requestid.Header))
		}
		return response, err
	}), map[string]string{"X-Pendra-Mcp-Key": d.Key(t, "--role", "scout")})
	scout.Call(t, "list_sources", nil)
	d.waitForRequest(t, last.Load().(string), "gateway", "scout", "curator")
	d.waitForRequest(t, d.Owner(t).Get(t, "/status").Header.Get(requestid.Header), "queue", "inbox")

	d.sql(t, "ALTER TABLE interest_profiles RENAME TO misplaced")
	defer d.sql(t, "ALTER TABLE misplaced RENAME TO interest_profiles")
	refused := scout.Refused(t, "INTERNAL", "get_interest_profile", nil)
	page := d.Owner(t).Get(t, "/interests")
	for id, told := range map[string]string{last.Load().(string): refused.Text("message"), page.Header.Get(requestid.Header): page.Body} {
		wantAll(t, "the refusal", told, "under request "+id)
		wantNone(t, "the refusal", told, "interest_profiles")
		instance.WaitFor(t, "the cause to be logged", func() bool {
			return len(d.logged(func(l logLine) bool {
				return l.Request == id && l.Level == "ERROR" && strings.Contains(l.Error, "interest_profiles")
			})) > 0
		})
	}
	wantNone(t, "the log", d.Instance.Output(), "0123456789abcdef")
}

func (d *desk) theLogHoldsNoSecretOrDraftAndNoErrorOfAPlatforms(t *testing.T) {
	const draft = "Zebra crossing at midnight"
	key := d.Key(t, "--role", "writer")
	writer := d.Instance.Connect(t, map[string]string{"X-Pendra-Mcp-Key": key})
	private := []string{draft, key, instance.Password}
	// These two clients wrap their failures.
	for _, platform := range []string{"linkedin", "telegram"} {
		fake, remote := d.connect(t, platform)
		for _, answer := range remote.Answers {
			if len(answer) >= 16 {
				private = append(private, answer)
			}
		}
		writer.WaitForState(t, d.approved(t, writer, args{"account": platform, "text": draft}), "Published")
		fake.Revoke(remote.Identity)
		d.approved(t, writer, args{"account": platform, "text": draft + ", again"})
	}
	writer.Refused(t, "INVALID_PARAMETER", "propose_post", args{"account": "feed", "text": draft, "publishAt": draft})
	d.Instance.Visitor().Post(t, "/sign-in", url.Values{"username": {draft}, "password": {instance.Password}})
	instance.WaitFor(t, "both accounts to be signed out", func() bool {
		statuses := writer.Call(t, "list_accounts", nil).Column("accounts", "status")
		return len(slices.DeleteFunc(statuses, func(s string) bool { return s != "NeedsReauth" })) == 2
	})

	if told := d.logged(func(l logLine) bool { return l.Outcome == "signed_out" && l.Level == "INFO" }); len(told) != 2 {
		t.Errorf("the two failures were logged as %v", told)
	}
	if faults := d.logged(func(l logLine) bool { return l.Level == "ERROR" && l.Service == "queue" }); len(faults) > 0 {
		t.Errorf("nothing was Pendra's fault, but it logged %v", faults)
	}
	wantNone(t, "the log", d.Instance.Output(), private...)
}
