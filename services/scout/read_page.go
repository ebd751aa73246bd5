package scout

import (
	"context"
	"crypto/sha256"
	"uuid"

	"github.com/pendra/pendra/internal/paging"
	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/say"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/scout/page"
)

const textPerCall = 20000

func (s *scout) ReadPage(ctx context.Context, request *pendrav1.ReadPageRequest) (*pendrav1.ReadPageResponse, error) {
	part, err := paging.Read(request, paging.Position{})
	if err != nil {
		return nil, err
	}
	checked, err := s.desk.CheckReadable(ctx, &pendrav1.CheckReadableRequest{Url: request.GetUrl()})
	if err != nil {
		return nil, err
	}
	if !checked.GetReadable() {
		return nil, refusal.New(refusal.Forbidden, "url", "That address was not contacted. read_page opens only an address that fetch_feed, scan_sources or web_search returned, exactly as it was returned.")
	}
	reading, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	read, err := page.Read(reading, s.fetcher, request.GetUrl())
	if err != nil {
		return nil, readFailure("url", say.Verbatim("The page could not be read"), err)
	}

	// The cursor is an offset, with a digest of the text before it.
	start := part.After.Number
	if !part.First && (start < 0 || start > int64(len(read.Text)) || digest(read.Text[:start]) != part.After.ID) {
		return nil, refusal.New(refusal.Conflict, "cursor", "The page has changed since its first part was read. Leave cursor out to read it from the top.")
	}
	response := &pendrav1.ReadPageResponse{Url: read.URL, Title: read.Title, PublishedAt: stamp(read.PublishedAt)}
	if read.Byline != "" {
		response.Byline = &read.Byline
	}
	if response.Text, response.Truncated = prose.Shorten(read.Text[start:], textPerCall); response.Truncated {
		end := start + int64(len(response.Text))
		response.NextCursor = part.Cursor(paging.Position{Number: end, ID: digest(read.Text[:end])})
	}
	return response, nil
}

func digest(text string) uuid.UUID {
	sum := sha256.Sum256([]byte(text))
	return uuid.UUID(sum[:16])
}
