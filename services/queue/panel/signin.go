package panel

import (
	"cmp"
	"net/http"
	"net/url"

	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/services/queue/members"
)

// cookieFor puts the port in the name, since a browser shares a host's cookies among all its ports.
func cookieFor(panelURL string) http.Cookie {
	cookie := http.Cookie{Name: "pendra", Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode}
	if public, err := url.Parse(panelURL); err == nil {
		cookie.Name += "-" + cmp.Or(public.Port(), public.Scheme)
		if cookie.Secure = public.Scheme == "https"; cookie.Secure {
			// The prefix keeps a neighbouring subdomain from planting its own.
			cookie.Name = "__Host-" + cookie.Name
		}
	}
	return cookie
}

func (p *panel) setCookie(v *visit, value string) {
	cookie := p.cookie
	cookie.Value, cookie.MaxAge = value, int(members.SignInLifetime.Seconds())
	if value == "" {
		cookie.MaxAge = -1
	}
	http.SetCookie(v.w, &cookie)
}

func (p *panel) signedIn(v *visit) (members.Member, error) {
	cookie, err := v.r.Cookie(p.cookie.Name)
	if err != nil {
		return members.Member{}, members.ErrSignedOut
	}
	return p.Members.SignedIn(v.ctx(), cookie.Value)
}

// askToSignIn does not redirect a form, which would lose what was written in it.
func askToSignIn(v *visit) error {
	if v.r.Method != http.MethodPost {
		if asked := v.r.URL.RequestURI(); asked != "/" {
			return v.redirect(withQuery("/sign-in", "next", asked))
		}
		return v.redirect("/sign-in")
	}
	v.refuse(refusal.New(refusal.Forbidden, "", "Nothing was changed: you are not signed in."))
	next := ""
	if from, err := url.Parse(v.r.Referer()); err == nil {
		next = localAddress(from.RequestURI())
	}
	return v.show(signInPage(v, next))
}

func showSignIn(v *visit) error { return v.show(signInPage(v, v.next())) }

func (p *panel) signIn(v *visit) error {
	cookie, err := p.Members.SignIn(v.ctx(), v.posted("username"), v.posted("password"))
	if err != nil {
		return err
	}
	p.setCookie(v, cookie)
	return v.redirect(cmp.Or(v.next(), "/"))
}

func (p *panel) signOut(v *visit) error {
	if cookie, missing := v.r.Cookie(p.cookie.Name); missing == nil {
		if err := p.Members.SignOut(v.ctx(), cookie.Value); err != nil {
			return err
		}
	}
	p.setCookie(v, "")
	return v.redirect("/sign-in")
}

func (p *panel) showSetup(v *visit) error {
	link, err := p.Members.OpenLink(v.ctx(), v.r.PathValue("token"))
	if err != nil {
		return err
	}
	return v.show(setupPage(v, link))
}

func (p *panel) setPassword(v *visit) error {
	cookie, err := p.Members.UseLink(v.ctx(), v.r.PathValue("token"), v.posted("username"), v.posted("password"), v.posted("timeZone"))
	if err != nil {
		return err
	}
	p.setCookie(v, cookie)
	return v.redirect("/")
}
