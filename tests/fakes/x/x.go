// Package x is a fake of X's sign-in and of the parts of its v2 API that publish, list and count posts.
package x

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/pendra/pendra/tests/fakes"
)

// Settings are how X treats one user and their app.
type Settings struct {
	// Public makes the app one without a secret.
	Public bool
	// Withheld is a scope that is left out of a grant though it was asked for.
	Withheld string
	// AccessLife is what a new access token is said to last. Only Expire ends one.
	AccessLife time.Duration

	// NoCredit, Capped, Suspended, NotEnrolled and Firewalled each refuse every call of the API.
	NoCredit, Capped, Suspended, NotEnrolled, Firewalled bool
	// DailyReset refuses every call as the limit for 24 hours does, until that time.
	DailyReset time.Time
	// RefuseDuplicates turns away repeated text, which X does for a time that it does not state.
	RefuseDuplicates bool
	// LoseMedia forgets uploads, as a day does.
	LoseMedia bool

	// ListLimit shortens each page of the timeline, and ListErrors answers with a 200 that has only errors.
	ListLimit  int
	ListErrors bool
	// References is the timeline's name for a post's references; empty leaves them out.
	References string
	// OmitEntities leaves out where the timeline's short links lead.
	OmitEntities bool
	// Reposts is the name of that figure. HidePosts answers a look-up by id as for a post that is withheld.
	Reposts   string
	HidePosts bool
}

// user is an account with an app of its own.
type user struct {
	Settings
	id, name, clientID, clientSecret string
	// Tokens of an earlier epoch are dead.
	accessEpoch, refreshEpoch int
	refreshes, charged        int
	posts                     []*post
}

// Fake implements fakes.Platform.
type Fake struct {
	world *fakes.World
	mux   *http.ServeMux

	mu                      sync.Mutex
	serial                  int64
	byID, byClientID        map[string]*user
	codes, access, renewals map[string]grant
	media                   map[string]*upload
	posts                   map[string]*post
}

// New makes the fake.
func New(world *fakes.World) *Fake {
	f := &Fake{
		world: world, mux: http.NewServeMux(), serial: 2_100_730_000_000_000_000,
		byID: map[string]*user{}, byClientID: map[string]*user{},
		codes: map[string]grant{}, access: map[string]grant{}, renewals: map[string]grant{},
		media: map[string]*upload{}, posts: map[string]*post{},
	}
	f.mux.HandleFunc("GET x.com/i/oauth2/authorize", f.consent)
	f.mux.HandleFunc("POST api.x.com/2/oauth2/token", f.token)
	f.route("GET api.x.com/2/users/me", me, "tweet.read", "users.read")
	f.route("GET api.x.com/2/users/{id}/tweets", f.timeline, "tweet.read", "users.read")
	f.route("GET api.x.com/2/tweets", f.lookUp, "tweet.read", "users.read")
	f.route("POST api.x.com/2/tweets", f.createPost, "tweet.read", "tweet.write", "users.read")
	f.route("POST api.x.com/2/media/upload", f.receiveMedia, "media.write")
	f.route("POST api.x.com/2/media/metadata", f.describeMedia, "media.write")
	f.mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		world.Complain("X has no %s %s%s", r.Method, r.Host, r.URL.Path)
		plainly(http.StatusNotFound).write(w)
	})
	return f
}

func (f *Fake) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.mux.ServeHTTP(w, r)
}

// Name implements fakes.Platform.
func (*Fake) Name() string { return "x" }

// Hosts implements fakes.Platform.
func (*Fake) Hosts() []string { return []string{"x.com", "api.x.com"} }

// Ways implements fakes.Platform.
func (*Fake) Ways() []string { return []string{"oauth"} }

// NewAccount makes a user whose app has a secret.
func (f *Fake) NewAccount(way string) fakes.Account {
	f.mu.Lock()
	defer f.mu.Unlock()
	u := &user{
		id: f.nextID(), name: fmt.Sprint("example_", len(f.byID)+1), clientID: rand.Text(), clientSecret: rand.Text() + "-_",
		AccessLife: 2 * time.Hour, References: "referenced_tweets", Reposts: "retweet_count",
	}
	f.byID[u.id], f.byClientID[u.clientID] = u, u
	return fakes.Account{
		Platform: f.Name(), Way: way, Identity: u.id, CanLookUp: true, SaysWait: true,
		Answers: map[string]string{"client_id": u.clientID, "client_secret": u.clientSecret},
	}
}

func (f *Fake) nextID() string {
	f.serial++
	return strconv.FormatInt(f.serial, 10)
}

// Configure changes the settings behind an account.
func (f *Fake) Configure(identity string, change func(*Settings)) {
	f.with(identity, func(u *user) { change(&u.Settings) })
}

// Refreshes counts the refresh tokens that an account has spent.
func (f *Fake) Refreshes(identity string) (count int) {
	f.with(identity, func(u *user) { count = u.refreshes })
	return count
}

// Revoke implements fakes.Platform.
func (f *Fake) Revoke(identity string) {
	f.with(identity, func(u *user) { u.accessEpoch, u.refreshEpoch = u.accessEpoch+1, u.refreshEpoch+1 })
}

// Expire implements fakes.Platform.
func (f *Fake) Expire(identity string) (renewable bool) {
	f.with(identity, func(u *user) { u.accessEpoch++ })
	return true
}

func (f *Fake) with(identity string, use func(*user)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	use(f.byID[identity])
}

// IsSend implements fakes.Platform.
func (*Fake) IsSend(r *http.Request) bool {
	return r.Method == http.MethodPost && r.URL.Path == "/2/tweets"
}

// Throttle implements fakes.Platform.
func (*Fake) Throttle(w http.ResponseWriter, wait time.Duration) {
	now := time.Now().Truncate(time.Second)
	w.Header().Set("Date", now.UTC().Format(http.TimeFormat))
	setLimit(w, "X-Rate-Limit", 0, now.Add(wait+time.Second-1))
	plainly(http.StatusTooManyRequests).write(w)
}

// Break implements fakes.Platform.
func (*Fake) Break(w http.ResponseWriter) { plainly(http.StatusServiceUnavailable).write(w) }
