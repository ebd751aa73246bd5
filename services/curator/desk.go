package curator

import (
	"context"
	"crypto/sha256"
	"errors"
	"strings"
	"uuid"

	"github.com/jackc/pgx/v5"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/pendra/pendra/internal/pagecard"
	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/ticket"
	"github.com/pendra/pendra/internal/weblink"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/curator/store"
)

// sourceBatch keeps an answer within one NATS message, even with the longest addresses.
const sourceBatch = 400

// desk answers scout-svc. The team always comes from the ticket, never from a request.
type desk struct {
	pendrav1.UnimplementedDeskServiceServer
	db *store.Queries
}

func (d *desk) GetApprovedSources(ctx context.Context, request *pendrav1.GetApprovedSourcesRequest) (*pendrav1.GetApprovedSourcesResponse, error) {
	wanted := store.ListApprovedSourcesParams{TeamID: ticket.CallerOf(ctx).Team, RowLimit: sourceBatch}
	if request.Url != nil {
		wanted.Spellings = weblink.Spellings(request.GetUrl())
	}
	if request.AfterId != nil {
		wanted.AfterID = uuid.MustParse(request.GetAfterId())
	}
	rows, err := d.db.ListApprovedSources(ctx, wanted)
	response := &pendrav1.GetApprovedSourcesResponse{More: len(rows) == sourceBatch}
	for _, row := range rows {
		response.Sources = append(response.Sources, &pendrav1.ApprovedSource{Id: row.ID.String(), Url: row.URL})
	}
	return response, err
}

func (d *desk) GetSearchSettings(ctx context.Context, _ *pendrav1.GetSearchSettingsRequest) (*pendrav1.GetSearchSettingsResponse, error) {
	row, err := d.db.GetSearchSettings(ctx, ticket.CallerOf(ctx).Team)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, refusal.New(refusal.NotConfigured, "", "The team has no search provider. Go on with scan_sources; the person can add one under Settings in the panel.")
	}
	return &pendrav1.GetSearchSettingsResponse{Provider: row.Provider, BaseUrl: row.BaseURL, SealedKey: row.SealedKey}, err
}

func (d *desk) RecordReads(ctx context.Context, request *pendrav1.RecordReadsRequest) (*pendrav1.RecordReadsResponse, error) {
	team := ticket.CallerOf(ctx).Team
	health := store.RecordSourceReadsParams{TeamID: team}
	for _, read := range request.GetReads() {
		health.Ids = append(health.Ids, uuid.MustParse(read.GetSourceId()))
		health.Titles, health.Errors = append(health.Titles, read.GetTitle()), append(health.Errors, read.GetError())
		health.ErrorPhrases = append(health.ErrorPhrases, read.GetErrorPhrase())
	}
	if len(health.Ids) > 0 {
		if err := d.db.RecordSourceReads(ctx, health); err != nil {
			return nil, err
		}
	}
	readable := store.AllowAddressesParams{TeamID: team}
	for _, address := range request.GetReadableUrls() {
		if normal, err := weblink.Normalize(address); err == nil {
			readable.URLHashes = append(readable.URLHashes, digest(normal))
		}
	}
	if len(readable.URLHashes) == 0 {
		return &pendrav1.RecordReadsResponse{}, nil
	}
	return &pendrav1.RecordReadsResponse{}, d.db.AllowAddresses(ctx, readable)
}

// CheckReadable wants the very address, not the same story: a changed parameter could carry data out.
func (d *desk) CheckReadable(ctx context.Context, request *pendrav1.CheckReadableRequest) (*pendrav1.CheckReadableResponse, error) {
	address, err := normalize(request.GetUrl())
	if err != nil {
		return nil, err
	}
	readable, err := d.db.IsReadable(ctx, store.IsReadableParams{TeamID: ticket.CallerOf(ctx).Team, URLHash: digest(address)})
	return &pendrav1.CheckReadableResponse{Readable: readable}, err
}

func (d *desk) KeepFinding(ctx context.Context, request *pendrav1.KeepFindingRequest) (*pendrav1.KeepFindingResponse, error) {
	finding, caller := request.GetFinding(), ticket.CallerOf(ctx)
	normal, err := normalize(finding.GetUrl())
	if err != nil {
		return nil, err
	}
	readable, err := d.db.IsReadable(ctx, store.IsReadableParams{TeamID: caller.Team, URLHash: digest(normal)})
	if err != nil {
		return nil, err
	}
	write, err := caller.Identify(finding)
	if err != nil {
		return nil, err
	}
	address := strings.TrimSpace(finding.GetUrl())
	row, err := d.db.SaveFinding(ctx, store.SaveFindingParams{
		TicketID: caller.ID, ClientKey: write.ClientKey, Fingerprint: write.Fingerprint, StoryHash: digest(weblink.StoryKey(address)),
		Anchor: weblink.Anchor(address), URL: address, Title: prose.Tidy(finding.GetTitle()), Summary: prose.Tidy(finding.GetSummary()),
	})
	kept := &pendrav1.KeepFindingResponse{Saved: &pendrav1.SaveFindingResponse{
		Applied: row.Applied, FindingId: row.ID.String(), Url: row.URL, Title: row.Title, SavedAt: &timestamppb.Timestamp{Seconds: row.CreatedAt.Unix()},
	}}
	if row.Applied && readable {
		kept.CardUrl = normal
	}
	return kept, err
}

func (d *desk) KeepCard(ctx context.Context, request *pendrav1.KeepCardRequest) (*pendrav1.KeepCardResponse, error) {
	card, err := pagecard.Receive(ctx, request.GetCard())
	if err != nil {
		return nil, err
	}
	return &pendrav1.KeepCardResponse{}, d.db.KeepCard(ctx, store.KeepCardParams{
		TicketID: ticket.CallerOf(ctx).ID, FindingID: uuid.MustParse(request.GetFindingId()), Title: card.Title, Description: card.Description,
		Data: card.Picture.Data, MediaType: card.Picture.MediaType, Width: int32(card.Picture.Width), Height: int32(card.Picture.Height),
	})
}

func normalize(address string) (string, error) {
	normal, err := weblink.Normalize(address)
	if err != nil {
		return "", refusal.New(refusal.InvalidParameter, "url", "url cannot be used: %v.", err)
	}
	return normal, nil
}

func digest(text string) []byte {
	sum := sha256.Sum256([]byte(text))
	return sum[:]
}
