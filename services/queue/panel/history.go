package panel

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"uuid"

	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/timezone"
	"github.com/pendra/pendra/services/queue/review"
	"github.com/pendra/pendra/services/queue/store"
)

const mostSearchedWords = 50

// historyFields are the filter's, which every link of the page carries along.
var historyFields = []string{"q", "account", "outcome", "from", "to"}

type historyView struct {
	accounts []store.Account
	// asked has the filter's fields that are not empty.
	asked   url.Values
	filter  review.HistoryFilter
	records []review.Record
	// cursor is this page's, and next that of the one after.
	cursor, next string
}

func (h historyView) address(path string) string {
	return strings.TrimSuffix(path+"?"+h.asked.Encode(), "?")
}

func (h historyView) here() string { return withQuery(h.address("/history"), "cursor", h.cursor) }

func (h historyView) chosenAccount() string {
	if !h.asked.Has("account") || len(h.filter.Accounts) != 1 {
		return ""
	}
	return h.filter.Accounts[0].ID.String()
}

func trailPath(id uuid.UUID) string { return "/history/" + id.String() }

func (p *panel) showHistory(v *visit) (err error) {
	view := historyView{asked: url.Values{}, cursor: v.query("cursor")}
	for _, name := range historyFields {
		if value := strings.TrimSpace(v.query(name)); value != "" {
			view.asked.Set(name, value)
		}
	}
	if view.accounts, err = p.Accounts.List(v.ctx(), v.Team); err != nil {
		return err
	}
	if view.filter, err = v.askedHistory(view.accounts); err == nil {
		view.records, view.next, err = p.Review.Records(v.ctx(), view.filter, view.cursor)
	}
	if err != nil {
		v.refuse(err)
	}
	return v.show(historyPage(v, view))
}

// askedHistory reads the filter in the address. With an error, it still has the fields that could be read.
func (v *visit) askedHistory(all []store.Account) (review.HistoryFilter, error) {
	f := review.HistoryFilter{Team: v.Team, Search: strings.TrimSpace(v.query("q")), Suggestions: strings.TrimSpace(v.query("account")) == ""}
	var badSearch, badAccount, badOutcome, badOrder error
	if words := len(prose.Words(f.Search)); f.Search != "" && (words == 0 || words > mostSearchedWords) {
		badSearch = refusal.New(refusal.InvalidParameter, "q", "Search for 1 to %d words. Only letters and digits count.", mostSearchedWords)
	}
	f.Accounts, badAccount = v.askedAccounts(all)
	f.Outcomes, badOutcome = v.askedOutcomes()
	from, badFrom := v.askedDate("from")
	to, badTo := v.askedDate("to")
	if !from.IsZero() {
		f.Since = timezone.StartOfDay(from, 0, v.TimeZone)
	}
	if !to.IsZero() {
		f.Before = timezone.StartOfDay(to, 1, v.TimeZone)
		if to.Before(from) {
			badOrder = refusal.New(refusal.InvalidParameter, "to", "The last day is before the first. Swap them, or leave one empty.")
		}
	}
	return f, cmp.Or(badSearch, badAccount, badOutcome, badFrom, badTo, badOrder)
}

func (v *visit) askedOutcomes() ([]string, error) {
	asked := strings.TrimSpace(v.query("outcome"))
	if asked == "" {
		return review.Outcomes, nil
	}
	at := slices.IndexFunc(review.Outcomes, func(outcome string) bool { return prose.Fold(outcome) == prose.Fold(asked) })
	if at < 0 {
		return nil, refusal.New(refusal.InvalidParameter, "outcome", "%.40q is not an outcome. Choose one from the list.", asked)
	}
	return review.Outcomes[at : at+1], nil
}
