// Package mastodon is a fake of a Mastodon server.
//
// Every second account ignores Idempotency-Key, as a server that lost its keys would, so no test can lean on it.
package mastodon

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/pendra/pendra/tests/fakes"
)

// Host is the server's name.
const Host = "mastodon.example"

// Fake is the server.
type Fake struct {
	world *fakes.World

	mu       sync.Mutex
	server   Server
	lastID   uint64
	accounts map[string]*account
	tokens   map[string]*account
}

type account struct {
	Quirks
	id, username, token string
	statuses            []*status
	uploads             map[string]*upload
	keys                map[string]*status
	notifications       []*notification
	followers           int64
}

func (a *account) identity() string { return Host + "/" + a.id }

// New makes the fake.
func New(world *fakes.World) *Fake {
	return &Fake{world: world, server: Stock, lastID: 113000000000000000, accounts: map[string]*account{}, tokens: map[string]*account{}}
}

func (f *Fake) newID() string {
	f.lastID++
	return strconv.FormatUint(f.lastID, 10)
}

// Name implements fakes.Platform.
func (*Fake) Name() string { return "mastodon" }

// Hosts implements fakes.Platform.
func (*Fake) Hosts() []string { return []string{Host} }

// Ways implements fakes.Platform.
func (*Fake) Ways() []string { return []string{"token"} }

// NewAccount implements fakes.Platform.
func (f *Fake) NewAccount(way string) fakes.Account {
	f.mu.Lock()
	defer f.mu.Unlock()
	a := &account{
		id: f.newID(), username: fmt.Sprintf("user%d", len(f.accounts)+1), token: rand.Text() + rand.Text(),
		uploads: map[string]*upload{}, keys: map[string]*status{}, IgnoresKey: len(f.accounts)%2 == 0,
	}
	f.accounts[a.identity()], f.tokens[a.token] = a, a
	return fakes.Account{
		Platform: f.Name(), Way: way, Identity: a.identity(), Answers: map[string]string{"server": Host, "token": a.token}, CanLookUp: true, SaysWait: true,
	}
}

// Revoke implements fakes.Platform.
func (f *Fake) Revoke(identity string) {
	f.with(identity, func(a *account) { delete(f.tokens, a.token) })
}

// Expire implements fakes.Platform. Tokens last, so one that ends is as good as revoked.
func (f *Fake) Expire(identity string) bool {
	f.Revoke(identity)
	return false
}

// IsSend implements fakes.Platform.
func (*Fake) IsSend(r *http.Request) bool {
	return r.Method == http.MethodPost && r.URL.Path == "/api/v1/statuses"
}

// Throttle implements fakes.Platform.
func (*Fake) Throttle(w http.ResponseWriter, wait time.Duration) { throttled(wait).write(w) }

// Break implements fakes.Platform. The answer is the web server's, in HTML.
func (*Fake) Break(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "text/html")
	w.WriteHeader(http.StatusBadGateway)
	fmt.Fprint(w, "<html><body><h1>502 Bad Gateway</h1></body></html>")
}
