package panel

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"uuid"

	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/queue/review"
	"github.com/pendra/pendra/services/queue/store"
)

const (
	// maxCount is where review.Queue stops counting.
	maxCount       = 1000
	maxQueueSearch = 200
)

// tab is one list of the queue, or of the comments.
type tab struct {
	name, title, tone string
	states            []string
	// emptyTitle and emptyText stand in for an empty list.
	emptyTitle, emptyText string
}

var tabs = []tab{
	{"", say.Later("Pending"), "", []string{proposal.Pending},
		say.Later("Nothing waits for you"), say.Later("What your agents propose appears here by itself. Nothing goes out until you approve it.")},
	{"approved", say.Later("Approved"), "good", []string{proposal.Publishing, proposal.Approved},
		say.Later("Nothing is about to go out"), say.Later("Approved and scheduled posts wait here, and can be undone until sending starts.")},
	{"attention", say.Later("Needs attention"), "bad", []string{proposal.Unconfirmed, proposal.Failed},
		say.Later("Nothing needs attention"), say.Later("A post appears here if it fails, or if Pendra cannot tell whether it went out.")},
}

// tabCounts writes the number of proposals in each tab.
func tabCounts(ctx context.Context, byState map[string]int) (counts []string) {
	for _, shown := range tabs {
		total := 0
		for _, state := range shown.states {
			total += byState[state]
		}
		counts = append(counts, cappedCount(ctx, total))
	}
	return counts
}

func cappedCount(ctx context.Context, count int) string {
	if count > maxCount {
		return figure(ctx, maxCount) + "+"
	}
	return figure(ctx, count)
}

// queueListing is what an address of the queue asks for.
type queueListing struct {
	tab                                 tab
	account, platform, warnings, search string
	cursor                              string
}

func queueListingAt(address string) queueListing {
	_, rawQuery, _ := strings.Cut(address, "?")
	query, _ := url.ParseQuery(rawQuery) // What cannot be read is left out.
	search, _ := prose.Shorten(prose.Tidy(prose.Storable(query.Get("q"))), maxQueueSearch)
	chosen := max(0, slices.IndexFunc(tabs, func(t tab) bool { return t.name == query.Get("tab") }))
	return queueListing{tabs[chosen], query.Get("account"), query.Get("platform"), query.Get("warnings"), search, query.Get("cursor")}
}

func (l queueListing) address() string {
	address := "/"
	for name, value := range map[string]string{
		"tab": l.tab.name, "account": l.account, "platform": l.platform, "warnings": l.warnings, "q": l.search, "cursor": l.cursor,
	} {
		address = withQuery(address, name, value)
	}
	return address
}

// page is the address of a page of any tab, under the same filters.
func (l queueListing) page(of tab, cursor string) string {
	l.tab, l.cursor = of, cursor
	return l.address()
}

func (l queueListing) hasFilters() bool {
	return l.account != "" || l.platform != "" || l.warnings != ""
}

func (l queueListing) isNarrowed() bool { return l.hasFilters() || l.search != "" }

func (l queueListing) filter(team uuid.UUID, accounts []store.Account) review.Filter {
	filter := review.Filter{States: l.tab.states, Search: l.search}
	if l.warnings != "" {
		filter.Warned = new(l.warnings != "without")
	}
	if l.account == "" && l.platform == "" {
		filter.Accounts = []uuid.UUID{team}
	}
	for _, a := range accounts {
		if (l.account == "" || l.account == a.ID.String()) && (l.platform == "" || l.platform == a.Platform) {
			filter.Accounts = append(filter.Accounts, a.ID)
		}
	}
	return filter
}
