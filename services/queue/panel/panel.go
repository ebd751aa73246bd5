// Package panel is the web interface in which a team reviews proposals and changes its settings.
package panel

import (
	"log/slog"
	"net/http"

	"github.com/pendra/pendra/internal/changes"
	"github.com/pendra/pendra/internal/service"
	"github.com/pendra/pendra/services/queue/accounts"
	"github.com/pendra/pendra/services/queue/audit"
	"github.com/pendra/pendra/services/queue/bot"
	"github.com/pendra/pendra/services/queue/comments"
	"github.com/pendra/pendra/services/queue/figures"
	"github.com/pendra/pendra/services/queue/grants"
	"github.com/pendra/pendra/services/queue/keys"
	"github.com/pendra/pendra/services/queue/mailbox"
	"github.com/pendra/pendra/services/queue/members"
	"github.com/pendra/pendra/services/queue/review"
	"github.com/pendra/pendra/services/queue/status"
	"github.com/pendra/pendra/services/queue/steering"
	"github.com/pendra/pendra/services/queue/studio"
	"github.com/pendra/pendra/services/queue/upkeep"
	"github.com/pendra/pendra/services/queue/webhook"
)

// Parts are what the panel works through.
type Parts struct {
	Settings  service.Settings
	Log       *slog.Logger
	Members   *members.Roster
	Keys      *keys.Ring
	Grants    *grants.Server
	Accounts  *accounts.Book
	Steering  *steering.Wheel
	Review    *review.Queue
	Audit     *audit.Log
	Changes   *changes.Bell
	Bots      *bot.Bots
	Webhooks  *webhook.Hooks
	Comments  *comments.Desk
	Collector *comments.Collector
	Mailboxes *mailbox.Boxes
	Figures   *figures.Ledger
	Studio    *studio.Desk
	Status    *status.Board
	Upkeep    upkeep.Sweeper
}

type panel struct {
	Parts
	// cookie is the sign-in cookie, less its value and age.
	cookie http.Cookie
}

// New gives the panel's handler.
func New(parts Parts) http.Handler {
	p := &panel{Parts: parts, cookie: cookieFor(parts.Settings.PanelURL)}
	mux := http.NewServeMux()
	for _, area := range []routes{p.reviewRoutes(), p.historyRoutes(), p.settingsRoutes(), p.upkeepRoutes(), p.notificationRoutes(), p.commentRoutes(), p.mailboxRoutes(), p.insightRoutes(), p.grantRoutes(), p.studioRoutes()} {
		for pattern, handler := range area {
			mux.Handle(pattern, handler)
		}
	}
	return p.guard(mux)
}

// routes say who may do what. Each form is paired with the page that shows it again after a refusal.
type routes map[string]http.Handler
