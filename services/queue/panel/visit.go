package panel

import (
	"bytes"
	"context"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"
	"uuid"

	"github.com/a-h/templ"

	"github.com/pendra/pendra/internal/database"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/service"
	"github.com/pendra/pendra/services/queue/members"
)

// visit is one request, and what its page needs to know about it.
type visit struct {
	// Member is zero on the pages that need no sign-in.
	members.Member
	w   http.ResponseWriter
	r   *http.Request
	log *slog.Logger
	// proof came with the form. See members.Browser.
	proof string
	// files are a member's uploads, by field name.
	files map[string][][]byte
	// nextSlots has the next free slot of each account on the page that has one.
	nextSlots map[uuid.UUID]time.Time
	// problem is why the request was refused, if it was.
	problem *refusal.Error
	status  int
}

func (p *panel) newVisit(w http.ResponseWriter, r *http.Request) *visit {
	v := &visit{w: w, r: r, log: p.Log, status: http.StatusOK}
	v.speak(say.Preferred(p.cookieValue(v, languageCookie), r.Header.Get("Accept-Language")))
	return v
}

type themeKey struct{}

// suit applies a member's preferences to the rest of the visit.
func (v *visit) suit(wanted members.Preferences) {
	if wanted.Language != "" {
		v.speak(wanted.Language)
	}
	v.r = v.r.WithContext(context.WithValue(v.ctx(), themeKey{}, wanted.Theme))
}

func themeOf(ctx context.Context) members.Theme {
	theme, _ := ctx.Value(themeKey{}).(members.Theme)
	return theme
}

func (v *visit) ctx() context.Context { return v.r.Context() }

func (v *visit) query(name string) string { return v.r.URL.Query().Get(name) }

func (v *visit) posted(name string) string { return v.r.PostForm.Get(name) }

// id is the id in the path. What is not an id gives the zero one, which no row has.
func (v *visit) id() uuid.UUID {
	id, err := uuid.Parse(v.r.PathValue("id"))
	if err != nil {
		return uuid.Nil()
	}
	return id
}

// next is the page to go on to, if the request names one of the panel's own.
func (v *visit) next() string { return localAddress(v.r.FormValue("next")) }

func localAddress(address string) string {
	// Browsers read a backslash as a slash and skip tabs, so either could hide "//host".
	disguised := strings.ContainsFunc(address, func(r rune) bool { return r == '\\' || unicode.IsControl(r) })
	if _, err := url.Parse(address); err != nil || disguised || !strings.HasPrefix(address, "/") || strings.HasPrefix(address, "//") {
		return ""
	}
	return address
}

// withQuery sets one parameter of a local address, or removes it if value is empty.
func withQuery(address, name, value string) string {
	path, rawQuery, _ := strings.Cut(address, "?")
	query, _ := url.ParseQuery(rawQuery) // What cannot be read is left out.
	query.Del(name)
	if value != "" {
		query.Set(name, value)
	}
	return strings.TrimSuffix(path+"?"+query.Encode(), "?")
}

// show renders the whole page first, so that a failure never leaves half of one.
func (v *visit) show(page templ.Component) error {
	var body bytes.Buffer
	if err := page.Render(v.ctx(), &body); err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(v.status)
	_, _ = body.WriteTo(v.w)
	return nil
}

func (v *visit) redirect(address string) error {
	http.Redirect(v.w, v.r, address, http.StatusSeeOther)
	return nil
}

var statuses = map[refusal.Code]int{
	refusal.NotFound:       http.StatusNotFound,
	refusal.Forbidden:      http.StatusForbidden,
	refusal.Conflict:       http.StatusConflict,
	refusal.RateLimited:    http.StatusTooManyRequests,
	refusal.Unavailable:    http.StatusServiceUnavailable,
	refusal.Internal:       http.StatusInternalServerError,
	refusal.UpstreamFailed: http.StatusFailedDependency, // Some proxies put their own page in place of a 502.
}

// refuse makes err the problem that the page will show.
func (v *visit) refuse(err error) {
	v.problem = v.conclude(err)
	if v.status = statuses[v.problem.Code]; v.status == 0 {
		v.status = http.StatusUnprocessableEntity
	}
	if v.problem == errTooLarge {
		v.status = http.StatusRequestEntityTooLarge
	}
}

// conclude logs the route, not the path, which may hold a one-time link.
func (v *visit) conclude(err error) *refusal.Error {
	return service.Conclude(v.ctx(), v.log, slog.String("route", v.r.Pattern), err, database.Explain)
}

// fail answers with a page that needs nothing from the database.
func (v *visit) fail(err error) {
	v.refuse(err)
	if v.show(problemPage(v)) != nil {
		http.Error(v.w, v.problem.Message, v.status)
	}
}

func noSuchPage() error { return refusal.New(refusal.NotFound, "", "There is no such page.") }
