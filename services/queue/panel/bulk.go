package panel

import (
	"net/http"
	"slices"
	"strings"
	"uuid"

	"github.com/pendra/pendra/services/queue/review"
)

const bulkPath = "/proposals/reject"

// choiceOf is the value of a card's tick box, which names all that a decision must.
func choiceOf(seen review.Seen) string {
	return strings.Join([]string{seen.Proposal.String(), seen.Revision, seen.State}, " ")
}

// chosen leaves out repeats. What cannot be read stands for a proposal that is not found.
func (v *visit) chosen() (chosen []review.Seen) {
	for _, value := range slices.Compact(slices.Sorted(slices.Values(v.r.PostForm["chosen"]))) {
		id, rest, _ := strings.Cut(value, " ")
		var seen review.Seen
		seen.Proposal, _ = uuid.Parse(id)
		seen.Revision, seen.State, _ = strings.Cut(rest, " ")
		chosen = append(chosen, seen)
	}
	return chosen
}

type bulkReport struct {
	rejected  int
	proposals []review.Proposal
	skipped   map[uuid.UUID]error
}

// rejectChosen answers with a page from which the script can take each card.
func (p *panel) rejectChosen(v *visit) error {
	chosen := v.chosen()
	skipped, err := p.Review.RejectAll(v.ctx(), v.Actor, chosen, review.Reason(v.posted("reason")), v.posted("note"))
	if err != nil {
		return err
	}
	ids := make([]uuid.UUID, len(chosen))
	for i, seen := range chosen {
		ids[i] = seen.Proposal
	}
	proposals, err := p.loadCards(v, ids)
	if err != nil {
		return err
	}
	if len(skipped) > 0 {
		v.status = http.StatusConflict
	}
	return v.show(bulkPage(v, bulkReport{len(chosen) - len(skipped), proposals, skipped}))
}

func (p *panel) showRefusedChoice(v *visit) error { return p.showQueueAt(v, v.next()) }
