package panel

import (
	"cmp"
	"uuid"

	"github.com/pendra/pendra/services/queue/accounts"
)

func (p *panel) connectAccount(v *visit) error {
	typed := accounts.Form{Way: v.posted("way"), Answers: map[string]string{}}
	for name := range v.r.PostForm {
		typed.Answers[name] = v.posted(name)
	}
	consentPage, err := p.Accounts.Connect(v.ctx(), v.Actor, v.id(), typed)
	if err != nil || consentPage == "" {
		return v.finish(err, accountPath(v.id()), accountConnected)
	}
	// The content policy lets no form lead to another site, even by a redirect.
	v.w.Header().Set("Refresh", "0; url="+consentPage)
	return v.show(leavingPage(consentPage))
}

// showConsent changes nothing, as no GET does. Its script sends the form at once, since a code may last only seconds.
func showConsent(v *visit) error {
	return v.show(returningPage(v.query("state"), v.query("code"), cmp.Or(v.query("error_description"), v.query("error"))))
}

func (p *panel) finishConsent(v *visit) error {
	id, err := p.Accounts.Consented(v.ctx(), v.Actor, v.posted("state"), v.posted("code"), v.posted("denial"))
	if err == nil || id == uuid.Nil() {
		return v.finish(err, accountPath(id), accountConnected)
	}
	v.refuse(err)
	return p.showAccountOf(v, id)
}
