package steering

import (
	"context"
	"slices"
	"uuid"

	"github.com/pendra/pendra/internal/contract"
	"github.com/pendra/pendra/internal/opml"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/weblink"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/queue/store"
)

// SpellSource gives an address as a source would have it.
func SpellSource(typed string) (string, error) {
	address, err := weblink.Typed(typed)
	if err != nil {
		return "", refusal.New(refusal.InvalidParameter, "url", "That cannot be a source: %v.", err)
	}
	return address, nil
}

// Discover has scout-svc read an address from SpellSource, and gives the one or more feeds that it leads to.
// It approves none. An address that is already a source is not read.
func (w *Wheel) Discover(ctx context.Context, team uuid.UUID, address string) (feeds []opml.Feed, err error) {
	if known, err := w.db.HasSource(ctx, store.HasSourceParams{TeamID: team, URL: address}); err != nil || known {
		return []opml.Feed{{URL: address}}, err
	}
	answer, err := pendrav1.NewDiscoveryServiceClient(w.scout).DiscoverFeeds(ctx, &pendrav1.DiscoverFeedsRequest{Url: address})
	if err != nil {
		return nil, err
	}
	if contract.Validate(answer) == nil {
		for _, found := range answer.GetFeeds() {
			spelled, err := weblink.Typed(found.GetUrl())
			if err == nil && !slices.ContainsFunc(feeds, func(f opml.Feed) bool { return f.URL == spelled }) {
				feeds = append(feeds, opml.Feed{URL: spelled, Title: found.GetTitle()})
			}
		}
	}
	if len(feeds) == 0 {
		return nil, refusal.New(refusal.InvalidParameter, "url", "No feed was found at that address. Look on the site for a link called RSS, Atom or Feed, and add that.")
	}
	return feeds, nil
}
