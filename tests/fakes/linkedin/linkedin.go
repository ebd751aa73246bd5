// Package linkedin is a fake of LinkedIn's sign-in and of its Posts, Comments, Images, Organizations and statistics APIs.
package linkedin

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/pendra/pendra/tests/fakes"
)

// member is a person with an app of their own.
type member struct {
	Settings
	id, clientID, clientSecret string
	// Tokens of an earlier epoch are dead.
	accessEpoch, refreshEpoch int
	revoked                   bool
}

func (m *member) urn() string { return "urn:li:person:" + m.id }

// Fake implements fakes.Platform.
type Fake struct {
	world *fakes.World
	mux   *http.ServeMux

	mu                      sync.Mutex
	serial                  int64
	byIdentity, byClientID  map[string]*member
	codes, access, renewals map[string]grant
	images                  map[string]*image
	posts                   map[string][]*post
	// homes has the thread that each comment is in.
	threads, homes map[string]*thread
}

// New makes the fake.
func New(world *fakes.World) *Fake {
	f := &Fake{
		world: world, mux: http.NewServeMux(), serial: 41_000_000,
		byIdentity: map[string]*member{}, byClientID: map[string]*member{},
		codes: map[string]grant{}, access: map[string]grant{}, renewals: map[string]grant{},
		images: map[string]*image{}, posts: map[string][]*post{}, threads: map[string]*thread{}, homes: map[string]*thread{},
	}
	f.mux.HandleFunc("GET www.linkedin.com/oauth/v2/authorization", f.consent)
	f.mux.HandleFunc("POST www.linkedin.com/oauth/v2/accessToken", f.token)
	for pattern, handle := range map[string]handler{
		"PUT www.linkedin.com/dms-uploads/{id}":        f.receiveImage,
		"GET api.linkedin.com/v2/userinfo":             userInfo,
		"GET api.linkedin.com/v2/me":                   me,
		"GET api.linkedin.com/rest/organizationAcls":   listRoles,
		"GET api.linkedin.com/rest/organizations":      findPage,
		"GET api.linkedin.com/rest/organizations/{id}": getPage,
		"POST api.linkedin.com/rest/images":            f.initializeUpload,
		"GET api.linkedin.com/rest/images/{urn}":       f.getImage,
		"POST api.linkedin.com/rest/posts":             f.createPost,
		"GET api.linkedin.com/rest/posts":              f.listPosts,

		"GET api.linkedin.com/rest/organizationalEntityShareStatistics": f.pageStatistics,
		"GET api.linkedin.com/rest/memberCreatorPostAnalytics":          f.memberAnalytics,

		"POST api.linkedin.com/rest/socialActions/{urn}/comments": f.createComment,
		"POST api.linkedin.com/v2/socialActions/{urn}/comments":   f.createComment,
		"GET api.linkedin.com/rest/socialActions/{urn}/comments":  f.listComments,
		"GET api.linkedin.com/v2/socialActions/{urn}/comments":    f.listComments,
	} {
		f.mux.HandleFunc(pattern, f.authorized(handle))
	}
	f.mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		world.Complain("LinkedIn has no %s %s%s", r.Method, r.Host, r.URL.Path)
		refuse(http.StatusNotFound, "RESOURCE_NOT_FOUND", "No virtual resource found").write(w)
	})
	return f
}

func (f *Fake) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.mux.ServeHTTP(w, r)
}

// Name implements fakes.Platform.
func (*Fake) Name() string { return "linkedin" }

// Hosts implements fakes.Platform.
func (*Fake) Hosts() []string { return []string{"www.linkedin.com", "api.linkedin.com"} }

// Ways implements fakes.Platform.
func (*Fake) Ways() []string { return []string{"member", "page"} }

// NewAccount makes a member with a self-serve app, or the one Page of a member with a Community Management app.
func (f *Fake) NewAccount(way string) fakes.Account {
	f.mu.Lock()
	defer f.mu.Unlock()
	m := &member{id: rand.Text()[:10], clientID: "78" + strconv.FormatInt(f.next(), 36), clientSecret: "WPL_AP1." + rand.Text() + ".a+b/c==",
		Scopes: []string{"openid", "profile", "email", "w_member_social"}, RefreshLife: 365 * 24 * time.Hour,
		Version: fakes.LinkedInVersion, UploadOrigin: "https://www.linkedin.com"}
	identity := m.urn()
	if way == "page" {
		id := f.next()
		m.Scopes = []string{
			"r_basicprofile", "w_member_social", "w_member_social_feed", "r_member_postAnalytics", "rw_organization_admin",
			"w_organization_social", "w_organization_social_feed", "r_organization_social", "r_organization_social_feed",
		}
		m.Pages = []Page{{ID: id, Name: fmt.Sprint("Example ", id), Vanity: fmt.Sprint("example-", id), Role: "ADMINISTRATOR"}}
		m.RefreshTokens, identity = true, m.Pages[0].URN()
	}
	f.byIdentity[identity], f.byClientID[m.clientID] = m, m
	return fakes.Account{
		Platform: f.Name(), Way: way, Identity: identity, CanLookUp: way == "page",
		Answers: map[string]string{"client_id": m.clientID, "client_secret": m.clientSecret},
	}
}

func (f *Fake) next() int64 {
	f.serial++
	return f.serial
}

// idAt is the id of a post or a comment, whose high bits are its time.
func (f *Fake) idAt(made time.Time) int64 { return made.UnixMilli()<<22 | f.next()&(1<<22-1) }

// Configure changes the settings behind an account.
func (f *Fake) Configure(identity string, change func(*Settings)) {
	f.with(identity, func(m *member) { change(&m.Settings) })
}

// Revoke implements fakes.Platform.
func (f *Fake) Revoke(identity string) {
	f.with(identity, func(m *member) { m.accessEpoch, m.refreshEpoch, m.revoked = m.accessEpoch+1, m.refreshEpoch+1, true })
}

// Expire implements fakes.Platform.
func (f *Fake) Expire(identity string) (renewable bool) {
	f.with(identity, func(m *member) { m.accessEpoch, m.revoked, renewable = m.accessEpoch+1, false, m.RefreshTokens })
	return renewable
}

func (f *Fake) with(identity string, use func(*member)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	use(f.byIdentity[identity])
}

// IsSend implements fakes.Platform.
func (*Fake) IsSend(r *http.Request) bool {
	return r.Method == http.MethodPost && (r.URL.Path == "/rest/posts" || strings.HasSuffix(r.URL.Path, "/comments"))
}

// Throttle implements fakes.Platform. LinkedIn does not say how long to wait.
func (*Fake) Throttle(w http.ResponseWriter, _ time.Duration) {
	refuse(http.StatusTooManyRequests, "TOO_MANY_REQUESTS", "Resource level throttle limit for calls to this resource is reached.").write(w)
}

// Break implements fakes.Platform.
func (*Fake) Break(w http.ResponseWriter) {
	refuse(http.StatusInternalServerError, "INTERNAL_SERVER_ERROR", "Internal Server Error").write(w)
}
