package panel

import (
	"slices"
	"uuid"

	"github.com/a-h/templ"

	"github.com/pendra/pendra/services/queue/review"
	"github.com/pendra/pendra/services/queue/store"
)

// queueOutline is a page of the queue, less what its proposals say.
type queueOutline struct {
	queueListing
	accounts []store.Account
	counts   []string
	ids      []uuid.UUID
	// nextPage is an address, and empty on the last page.
	nextPage string
}

func (p *panel) outlineQueue(v *visit, listing queueListing) (outline queueOutline, err error) {
	outline.queueListing = listing
	byState, err := p.Review.Counts(v.ctx(), v.Team)
	if err != nil {
		return outline, err
	}
	outline.counts = tabCounts(v.ctx(), byState)
	if outline.accounts, err = p.Accounts.List(v.ctx(), v.Team); err != nil {
		return outline, err
	}
	var cursor string
	if outline.ids, cursor, err = p.Review.List(v.ctx(), v.Team, listing.filter(v.Team, outline.accounts), listing.cursor); cursor != "" {
		outline.nextPage = listing.page(listing.tab, cursor)
	}
	return outline, err
}

type queueView struct {
	queueOutline
	proposals []review.Proposal
	// decided has the proposal that the person has just decided on, if that took it off the page.
	decided   []review.Proposal
	alerts    alerts
	flagged   int64
	checklist templ.Component
}

func (p *panel) showQueue(v *visit) error { return p.showQueueAt(v, v.r.URL.RequestURI()) }

func (p *panel) showQueueAt(v *visit, address string) (err error) {
	var view queueView
	if view.queueOutline, err = p.outlineQueue(v, queueListingAt(address)); err != nil {
		return err
	}
	if view.proposals, err = p.loadCards(v, view.ids); err != nil {
		return err
	}
	if id, notAnID := uuid.Parse(v.query("decided")); notAnID == nil && !slices.Contains(view.ids, id) {
		if view.decided, err = p.Review.GetAll(v.ctx(), v.Team, []uuid.UUID{id}); err != nil {
			return err
		}
	}
	if view.alerts, err = p.alerts(v); err != nil {
		return err
	}
	if view.flagged, err = p.Comments.Flagged(v.ctx(), v.Team); err != nil {
		return err
	}
	if view.address() == "/" {
		if view.checklist, err = p.checklist(v); err != nil {
			return err
		}
	}
	return v.show(queuePage(v, view))
}

// loadCards gives proposals with all that their cards need.
func (p *panel) loadCards(v *visit, ids []uuid.UUID) ([]review.Proposal, error) {
	proposals, err := p.Review.GetAll(v.ctx(), v.Team, ids)
	if err != nil {
		return nil, err
	}
	return proposals, p.findSlots(v, proposals...)
}
