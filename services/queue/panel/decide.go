package panel

import (
	"cmp"
	"net/http"
	"slices"
	"time"
	"uuid"

	"github.com/a-h/templ"

	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/timezone"
	"github.com/pendra/pendra/services/queue/media"
	"github.com/pendra/pendra/services/queue/review"
)

func proposalPath(id uuid.UUID) string { return "/proposals/" + id.String() }

func (p *panel) showProposal(v *visit) error {
	found, err := p.Review.Get(v.ctx(), v.Team, v.id())
	if err != nil {
		return err
	}
	if err := p.findSlots(v, found); err != nil {
		return err
	}
	switch here := v.next(); {
	case !v.isInPlace():
		return v.show(proposalPage(v, found))
	case v.problem != nil && found.IsUndecided():
		return v.show(refusedCard(v, found, here, problem(v)))
	case v.problem != nil:
		return v.show(refusedCard(v, found, here, templ.Join(problem(v), unsavedText(v))))
	case v.r.Method == http.MethodPost && !slices.Contains(queueListingAt(here).tab.states, found.State):
		return v.show(receipt(v, found, here))
	default:
		return v.show(listedCard(v, found, here))
	}
}

// isInPlace says that the queue's script asks, for a card to put in place of the old one.
func (v *visit) isInPlace() bool { return v.r.Header.Get("Pendra-In-Place") != "" }

func (p *panel) findSlots(v *visit, proposals ...review.Proposal) error {
	v.nextSlots = map[uuid.UUID]time.Time{}
	for _, shown := range proposals {
		if _, known := v.nextSlots[shown.Account.ID]; known || !shown.IsUndecided() && shown.State != proposal.Approved || len(shown.Account.Slots) == 0 {
			continue
		}
		next, err := p.Review.NextSlot(v.ctx(), shown.Account)
		if err != nil && refusal.From(err).Code != refusal.LimitReached {
			return err
		}
		v.nextSlots[shown.Account.ID] = next
	}
	return nil
}

// serveImage lets the browser keep an image, since its address is its hash.
func (p *panel) serveImage(v *visit) error {
	image, err := p.Review.Image(v.ctx(), v.Team, v.r.PathValue("hash"))
	if err == nil {
		v.w.Header().Set("Cache-Control", "private, max-age=86400, immutable")
		media.Write(v.w, v.r, image.MediaType, image.Data)
	}
	return err
}

// showRefusedDecision shows the proposal as it now is, in the editor if the form held text.
func (p *panel) showRefusedDecision(v *visit) error {
	if v.r.PostForm.Has("text") {
		return p.showEditor(v)
	}
	return p.showProposal(v)
}

func (v *visit) seen() review.Seen {
	return review.Seen{Proposal: v.id(), Revision: v.posted("revision"), State: v.posted("state")}
}

// decided returns to the list from which the person decided, or else to the proposal.
func (p *panel) decided(v *visit, err error) error {
	if err != nil {
		return err
	}
	if v.isInPlace() {
		return p.showProposal(v)
	}
	if list := v.next(); list != "" {
		return v.redirect(withQuery(list, "decided", v.id().String()))
	}
	return v.redirect(proposalPath(v.id()))
}

func (p *panel) approve(v *visit) error {
	var edit *review.Edit
	if v.r.PostForm.Has("text") {
		if added, err := v.additions(); err != nil || !added.IsEmpty() {
			return p.save(v, savedUnseen)
		}
		edit = new(v.edit())
	}
	when, err := v.chosenTime()
	if err != nil {
		return err
	}
	return p.decided(v, p.Review.Approve(v.ctx(), v.Actor, v.seen(), edit, when))
}

func (p *panel) reschedule(v *visit) error {
	when, err := v.chosenTime()
	if err != nil {
		return err
	}
	return p.decided(v, p.Review.Reschedule(v.ctx(), v.Actor, v.seen(), when))
}

// chosenTime is zero for a plain approval. The schedule form names the zone
// that it showed, so one sent without a time is refused and does not go out at once.
func (v *visit) chosenTime() (when review.When, err error) {
	when.NextSlot = v.posted("slot") != ""
	if v.posted("at") != "" || v.posted("zone") != "" {
		when.At, err = v.typedTime()
	}
	return when, err
}

func (v *visit) typedTime() (*time.Time, error) {
	if zone := v.TimeZone.String(); cmp.Or(v.posted("zone"), zone) != zone {
		return nil, refusal.New(refusal.Conflict, "at", "Nothing was changed: the team's time zone is now %s. Check the time first.", zone)
	}
	at, err := timezone.ReadWallClock(v.posted("at"), v.TimeZone)
	return &at, err
}

func (p *panel) reject(v *visit) error {
	return p.decided(v, p.Review.Reject(v.ctx(), v.Actor, v.seen(), review.Reason(v.posted("reason")), v.posted("note")))
}

func (p *panel) undo(v *visit) error { return p.decided(v, p.Review.Undo(v.ctx(), v.Actor, v.seen())) }

func (p *panel) stop(v *visit) error { return p.decided(v, p.Review.Stop(v.ctx(), v.Actor, v.seen())) }

func (p *panel) confirm(v *visit) error {
	return p.decided(v, p.Review.Confirm(v.ctx(), v.Actor, v.seen()))
}

func (p *panel) sendAgain(v *visit) error {
	return p.decided(v, p.Review.SendAgain(v.ctx(), v.Actor, v.seen()))
}
