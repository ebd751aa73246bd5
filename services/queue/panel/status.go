package panel

import (
	"net/http"

	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/queue/status"
)

// trouble is something of the team's that needs a person, and the page on which it is mended.
type trouble struct {
	what, remedy say.Phrase
	address      string
}

type statusView struct {
	status.Parts
	alerts   alerts
	troubles []trouble
}

func (s statusView) teamIsWell() bool {
	return len(s.troubles) == 0 && s.alerts.overdue == 0 && len(s.alerts.accounts) == 0
}

// serviceJobs say what is missing while a service is.
var serviceJobs = map[reach.Name]string{
	reach.Gateway:   say.Later("Takes every call of the agents."),
	reach.Scout:     say.Later("Reads sources, searches and link cards."),
	reach.Inbox:     say.Later("Reads the comments that come by mail."),
	reach.Curator:   say.Later("Keeps and scores findings."),
	reach.Writer:    say.Later("Takes proposals of posts and articles."),
	reach.Responder: say.Later("Takes proposals of replies."),
	reach.Analyst:   say.Later("Measures posts, and keeps style profiles."),
	reach.Studio:    say.Later("Runs the studio and the daily chain."),
	reach.Queue:     say.Later("Serves this panel, and publishes."),
}

// unlessDatabaseIsDown tells anyone of an outage, as /readyz does, since no sign-in can be checked during one.
func (p *panel) unlessDatabaseIsDown(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if p.Status.Database(r.Context()) == status.Up {
			next.ServeHTTP(w, r)
			return
		}
		v := p.newVisit(w, r)
		v.status = http.StatusServiceUnavailable
		_ = v.show(outagePage()) // It fails only if the browser has gone.
	})
}

func (p *panel) showStatus(v *visit) (err error) {
	var view statusView
	if view.Parts, err = p.Status.Parts(v.ctx()); err != nil {
		return err
	}
	if view.alerts, err = p.alerts(v); err != nil {
		return err
	}
	byState, err := p.Review.Counts(v.ctx(), v.Team)
	if err != nil {
		return err
	}
	found, err := p.Status.Troubles(v.ctx(), v.Team)
	if err != nil {
		return err
	}
	view.troubles = listTroubles(byState, found)
	return v.show(statusPage(v, view))
}

func listTroubles(byState map[string]int, found status.Troubles) (troubles []trouble) {
	add := func(stands bool, address string, what, remedy say.Phrase) {
		if stands {
			troubles = append(troubles, trouble{what, remedy, address})
		}
	}
	unconfirmed, failed := byState[proposal.Unconfirmed], byState[proposal.Failed]
	add(unconfirmed > 0, "/?tab=attention",
		say.N(unconfirmed, "%d post may or may not be published", "%d posts may or may not be published"),
		say.F("Look on the platform, then confirm it or send it again."))
	add(failed > 0, "/?tab=attention",
		say.N(failed, "%d post could not be published", "%d posts could not be published"),
		say.F("Read the reason, then mend it and approve it again, or give it up."))
	add(found.BotFails, "/notifications", say.F("The Telegram bot is not working"), say.F("Read the reason. It may need a new token."))
	add(found.WebhookFails, "/notifications", say.F("The webhook’s last call failed"), say.F("Check its address, and send a test."))
	add(found.FailingSources > 0, "/sources",
		say.N(found.FailingSources, "%d source could not be read", "%d sources could not be read"),
		say.F("Scout tries again at each scan. Remove a source that has gone for good."))
	for _, a := range found.Unread {
		again := say.F("Pendra tries again by itself. If this lasts, read the reason and connect the account again.")
		add(a.MailFails, accountPath(a.ID), say.F("The mailbox of %s could not be read", a.Name), say.F("Read the reason. It may need a new password."))
		add(a.CommentsFail, "/comments", say.F("The comments of %s could not be read", a.Name), again)
		add(a.FiguresFail, "/insights", say.F("The figures of %s could not be read", a.Name), again)
	}
	return troubles
}
