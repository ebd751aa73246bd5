package publisher_test

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/seal"
)

// anyServer signs everyone in without using the network, and notes the hosts that were asked.
type anyServer struct{ hosts []string }

func (s *anyServer) RoundTrip(r *http.Request) (*http.Response, error) {
	s.hosts = append(s.hosts, r.URL.Host)
	var given struct{ Identifier string }
	if err := json.NewDecoder(r.Body).Decode(&given); err != nil {
		return nil, err
	}
	answer := httptest.NewRecorder()
	token := "e30." + base64.RawURLEncoding.EncodeToString([]byte(`{}`)) + ".c2ln"
	err := json.NewEncoder(answer).Encode(map[string]string{
		"did": "did:plc:" + strings.Repeat(given.Identifier[:1], 24), "handle": given.Identifier, "accessJwt": token, "refreshJwt": token,
	})
	return answer.Result(), err
}

func TestReconnectingKeepsApprovalsOnlyForTheSameIdentity(t *testing.T) {
	d := newDesk(t)
	server := &anyServer{}
	d.book.HTTP, d.book.SealKey = &http.Client{Transport: server}, must(seal.NewPrivateKey())
	d.book.SealTo = must(seal.PublicKey(d.book.SealKey))
	a := d.account("a")
	d.ok(d.book.ConnectBluesky(t.Context(), d.by, a, "own.example", "first.test", "password"))
	id := d.approved(a, "For the first")

	for _, step := range []struct{ handle, state string }{{"first.test", proposal.Approved}, {"second.test", proposal.Pending}} {
		d.ok(d.book.ConnectBluesky(t.Context(), d.by, a, " ", step.handle, "password"))
		if got := d.get(id); got.State != step.state || got.Account.Handle != step.handle {
			t.Errorf("as %s, the post is %s for %s", step.handle, got.State, got.Account.Handle)
		}
	}
	if !slices.Equal(server.hosts, []string{"own.example", "own.example", "own.example"}) {
		t.Errorf("with the server left blank, the password went to %v", server.hosts)
	}
}
