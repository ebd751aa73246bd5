package panel

import (
	"errors"
	"net/http"
	"net/url"

	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/service"
	"github.com/pendra/pendra/services/queue/members"
)

var safetyHeaders = map[string]string{
	"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
	"X-Frame-Options":            "DENY",
	"X-Content-Type-Options":     "nosniff",
	"Cross-Origin-Opener-Policy": "same-origin",
	// With no-referrer, a browser would send "Origin: null" with the panel's own forms.
	"Referrer-Policy": "same-origin",
	"Cache-Control":   "no-store",
}

// guard turns away what another site made a browser send.
func (p *panel) guard(next http.Handler) http.Handler {
	origins := http.NewCrossOriginProtection()
	if public, err := url.Parse(p.Settings.PanelURL); err != nil || origins.AddTrustedOrigin(public.Scheme+"://"+public.Host) != nil {
		p.Log.Warn("the panel's address has no origin, so forms sent through a proxy may be refused", "address", p.Settings.PanelURL)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range safetyHeaders {
			w.Header().Set(name, value)
		}
		switch {
		case !service.KnownHost(r.Host, p.Settings.PanelURL):
			// Plain text, since the stylesheet would be refused too.
			http.Error(w, "Pendra does not answer to this host name. If it is the panel's public name, "+
				"set PENDRA_PANEL_URL to the address that you opened, and restart Pendra.", http.StatusForbidden)
		case origins.Check(r) != nil:
			p.newVisit(w, r).fail(refusal.New(refusal.Forbidden, "", "Nothing was changed: this form was sent from another site."))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// step is a part of answering a request. If it fails, it has written nothing.
type step func(*visit) error

func (p *panel) serve(answer step) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		v := p.newVisit(w, r)
		if err := answer(v); err != nil {
			v.fail(err)
		} else if v.problem == nil {
			_ = v.conclude(nil)
		}
	})
}

func (p *panel) anyone(answer step) http.Handler {
	return p.serve(func(v *visit) error {
		if err := v.readForm(); err != nil {
			return err
		}
		return answer(v)
	})
}

// member admits by a sign-in alone, so no agent's credential opens the panel.
func (p *panel) member(answer step) http.Handler {
	return p.serve(func(v *visit) (err error) {
		v.Member, err = p.signedIn(v)
		v.suit(v.Preferences)
		switch unread := v.readForm(); {
		case unread != nil:
			return unread
		case errors.Is(err, members.ErrSignedOut):
			return askToSignIn(v)
		case err != nil:
			return err
		case v.r.Method == http.MethodPost && !v.MayActFrom(p.browserOf(v)):
			v.Member = members.Member{}
			return askToSignIn(v)
		case v.r.Method == http.MethodPost && v.MovedAt != nil:
			return refusal.New(refusal.Conflict, "", "Nothing was changed: this Pendra has moved. Do that in the new one.")
		}
		return answer(v)
	})
}

func (p *panel) owner(answer step) http.Handler {
	return p.member(func(v *visit) error {
		if !v.Owner {
			return members.OnlyOwners()
		}
		return answer(v)
	})
}
