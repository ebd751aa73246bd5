package scout

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/pendra/pendra/internal/paging"
	"github.com/pendra/pendra/internal/weblink"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/scout/feed"
)

const (
	defaultScanWindow = 24 * time.Hour
	// maxReading bounds the sockets and bodies of one scan. The fetcher bounds those of each host.
	maxReading      = 256
	maxFailedListed = 50
)

func (s *scout) ScanSources(ctx context.Context, request *pendrav1.ScanSourcesRequest) (*pendrav1.ScanSourcesResponse, error) {
	page, err := paging.Read(request, paging.Position{Number: time.Now().Add(-defaultScanWindow).Unix()})
	if err != nil {
		return nil, err
	}
	// The cursor holds the first page's time, so that the window does not slide.
	since := time.Unix(page.After.Number, 0)
	if request.Since != nil {
		since = request.GetSince().AsTime()
	}
	sources, err := s.approvedSources(ctx)
	if err != nil {
		return nil, err
	}
	reads := s.readSources(ctx, sources, page)

	response := &pendrav1.ScanSourcesResponse{Since: stamp(since)}
	for _, read := range reads {
		if read.err == nil {
			response.SourcesRead++
			continue
		}
		if response.SourcesFailed++; page.First && len(response.Failed) < maxFailedListed {
			response.Failed = append(response.Failed, &pendrav1.FailedSource{Url: read.source.GetUrl(), Error: read.cause()})
		}
	}
	stories := storiesSince(reads, since)
	response.Total, response.TotalCapped = paging.Cap(len(stories))
	if !page.First {
		stories = slices.DeleteFunc(stories, func(st story) bool { return newestFirst(st.position, page.After) <= 0 })
	}
	stories, response.NextCursor = paging.Cut(page, stories, func(st story) paging.Position { return st.position })
	for _, st := range stories {
		item := describeItem(*st.item)
		item.Source = &st.source.Url
		response.Items = append(response.Items, item)
	}
	return response, s.record(ctx, page, reads, response.GetItems())
}

func (s *scout) approvedSources(ctx context.Context) (sources []*pendrav1.ApprovedSource, err error) {
	for request := new(pendrav1.GetApprovedSourcesRequest); ; request.AfterId = &sources[len(sources)-1].Id {
		batch, err := s.desk.GetApprovedSources(ctx, request)
		if sources = append(sources, batch.GetSources()...); err != nil || !batch.GetMore() {
			return sources, err
		}
	}
}

func (s *scout) readSources(ctx context.Context, sources []*pendrav1.ApprovedSource, page paging.Page) []sourceRead {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	reads := make([]sourceRead, len(sources))
	var group errgroup.Group
	group.SetLimit(maxReading)
	for _, i := range takingTurns(sources) {
		group.Go(func() error {
			reads[i] = s.readSource(ctx, sources[i], page)
			return nil
		})
	}
	_ = group.Wait() // Each read keeps its own error.
	return reads
}

// takingTurns orders sources so that each host's first comes before any host's second.
// Otherwise the feeds of one slow host, waiting in its line, could take every place.
func takingTurns(sources []*pendrav1.ApprovedSource) []int {
	order, turn, seen := make([]int, len(sources)), make([]int, len(sources)), map[string]int{}
	for i, source := range sources {
		host := weblink.Host(source.GetUrl())
		order[i], turn[i] = i, seen[host]
		seen[host]++
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(turn[a], turn[b]) })
	return order
}

type story struct {
	item     *feed.Item
	source   *pendrav1.ApprovedSource
	position paging.Position
}

// storiesSince lists each story once, in an order that does not depend on which source answered first.
func storiesSince(reads []sourceRead, since time.Time) []story {
	var stories []story
	known := map[string]int{}
	for _, read := range reads {
		if read.err != nil {
			continue
		}
		// The title of this source's first item at each address.
		titles := map[string]string{}
		for i := range read.feed.Items {
			item := &read.feed.Items[i]
			if !item.PublishedAt.IsZero() && item.PublishedAt.Before(since) {
				continue
			}
			key := read.source.GetUrl() + "\n" + item.Title + "\n" + item.Summary
			if item.URL != "" {
				key = weblink.StoryKey(item.URL)
				// A changelog or a podcast may give all its items one address.
				if first, taken := titles[key]; !taken {
					titles[key] = item.Title
				} else if first != item.Title {
					key += "\n" + item.Title
				}
			}
			found := story{item, read.source, paging.Position{
				Time: item.PublishedAt.Truncate(time.Second), ID: digest(key), Number: since.Unix(),
			}}
			if at, seen := known[key]; !seen {
				known[key] = len(stories)
				stories = append(stories, found)
			} else if stories[at].item.PublishedAt.IsZero() && !item.PublishedAt.IsZero() {
				stories[at] = found
			}
		}
	}
	slices.SortFunc(stories, func(a, b story) int { return newestFirst(a.position, b.position) })
	return stories
}

func newestFirst(a, b paging.Position) int {
	return cmp.Or(b.Time.Compare(a.Time), bytes.Compare(a.ID[:], b.ID[:]))
}
