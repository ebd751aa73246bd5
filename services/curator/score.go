package curator

import (
	"context"
	"uuid"

	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/ticket"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/curator/store"
)

type scorer struct {
	pendrav1.UnimplementedCuratorServiceServer
	db *store.Queries
}

func (s *scorer) ScoreFinding(ctx context.Context, request *pendrav1.ScoreFindingRequest) (*pendrav1.ScoreFindingResponse, error) {
	caller := ticket.CallerOf(ctx)
	write, err := caller.Identify(request)
	if err != nil {
		return nil, err
	}
	row, err := s.db.ScoreFinding(ctx, store.ScoreFindingParams{
		TicketID: caller.ID, ClientKey: write.ClientKey, Fingerprint: write.Fingerprint,
		FindingID: uuid.MustParse(request.GetFindingId()), Score: request.GetScore(), Reason: prose.Tidy(request.GetReason()),
	})
	return &pendrav1.ScoreFindingResponse{Applied: row.Applied, FindingId: request.GetFindingId(), Score: row.Score, Reason: row.Reason}, err
}
