package scout

import (
	"context"
	"slices"
	"uuid"

	"github.com/pendra/pendra/internal/paging"
	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/weblink"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/scout/feed"
)

// The limits of RecordReadsRequest.
const (
	readsPerReport = 200
	maxErrorLength = 500
)

func (s *scout) FetchFeed(ctx context.Context, request *pendrav1.FetchFeedRequest) (*pendrav1.FetchFeedResponse, error) {
	page, err := paging.Read(request, paging.Position{})
	if err != nil {
		return nil, err
	}
	approved, err := s.desk.GetApprovedSources(ctx, &pendrav1.GetApprovedSourcesRequest{Url: &request.Url})
	if err != nil {
		return nil, err
	}
	if len(approved.GetSources()) == 0 {
		return nil, refusal.New(refusal.SourceNotApproved, "url", "That address is not an approved source, so it was not contacted. Take url from list_sources; only the person can add one.")
	}

	reading, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	read := s.readSource(reading, approved.GetSources()[0], page)
	response := &pendrav1.FetchFeedResponse{}
	if read.err == nil {
		var items []feed.Item
		items, response.NextCursor = pageOfItems(page, read.feed.Items)
		response.Title = read.feed.Title
		response.Total, response.TotalCapped = paging.Cap(len(read.feed.Items))
		for _, item := range items {
			response.Items = append(response.Items, describeItem(item))
		}
	}
	if err := s.record(ctx, page, []sourceRead{read}, response.GetItems()); err != nil {
		return nil, err
	}
	return response, readFailure("url", say.Verbatim("The source could not be read"), read.err)
}

// pageOfItems goes on after the last item shown, wherever newer items have pushed it.
func pageOfItems(page paging.Page, all []feed.Item) ([]feed.Item, *string) {
	identify := func(item feed.Item) uuid.UUID { return digest(item.URL + "\n" + item.Title) }
	start := int(max(0, min(page.After.Number, int64(len(all)))))
	if start > 0 {
		if moved := slices.IndexFunc(all[start-1:], func(item feed.Item) bool { return identify(item) == page.After.ID }); moved > 0 {
			start += moved
		}
	}
	return paging.Cut(page, all[start:], func(last feed.Item) paging.Position {
		return paging.Position{Number: int64(start + page.Limit), ID: identify(last)}
	})
}

type sourceRead struct {
	source *pendrav1.ApprovedSource
	feed   *feed.Feed
	err    error
}

// readSource asks the server for a first page. Later pages go on in the latest copy, while that is recent.
func (s *scout) readSource(ctx context.Context, source *pendrav1.ApprovedSource, page paging.Page) sourceRead {
	read := s.feeds.Recall
	if page.First {
		read = s.feeds.Read
	}
	parsed, err := read(ctx, source.GetUrl())
	return sourceRead{source, parsed, err}
}

func (r sourceRead) cause() string {
	cause, _ := prose.Shorten(r.err.Error(), maxErrorLength)
	return cause
}

func describeItem(item feed.Item) *pendrav1.FeedItem {
	return &pendrav1.FeedItem{
		Title: item.Title, Url: item.URL, PublishedAt: stamp(item.PublishedAt), Summary: item.Summary,
		Truncated: flag(item.SummaryTruncated || item.TitleTruncated),
	}
}

// record commits the sources' health, and lets read_page open the items that the agent is about to see.
func (s *scout) record(ctx context.Context, page paging.Page, reads []sourceRead, shown []*pendrav1.FeedItem) error {
	report := &pendrav1.RecordReadsRequest{}
	for _, item := range shown {
		report.ReadableUrls = appendReadable(report.ReadableUrls, item.GetUrl())
	}
	if !page.First || len(reads) == 0 {
		_, err := s.desk.RecordReads(ctx, report)
		return err
	}
	for batch := range slices.Chunk(reads, readsPerReport) {
		for _, read := range batch {
			health := &pendrav1.SourceRead{SourceId: read.source.GetId()}
			if read.err == nil {
				health.Title = read.feed.Title
			} else {
				health.Error, health.ErrorPhrase = read.cause(), say.F("%s", read.err).Sent()
			}
			report.Reads = append(report.Reads, health)
		}
		if _, err := s.desk.RecordReads(ctx, report); err != nil {
			return err
		}
		report = &pendrav1.RecordReadsRequest{}
	}
	return nil
}

// appendReadable passes over an address that could never be opened, so that it cannot spoil the report.
func appendReadable(addresses []string, address string) []string {
	if normal, err := weblink.Normalize(address); err == nil {
		return append(addresses, normal)
	}
	return addresses
}
