package review

import (
	"context"
	"uuid"

	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/services/queue/store"
)

const maxBulk = 100

// RejectAll rejects each proposal that is still as it was seen, and gives why each of the others was skipped.
// It fails, with nothing changed, only over the choice, the reason or the note.
func (u *Queue) RejectAll(ctx context.Context, by store.Actor, chosen []Seen, reason Reason, note string) (skipped map[uuid.UUID]error, err error) {
	if len(chosen) == 0 || len(chosen) > maxBulk {
		return nil, refusal.New(refusal.InvalidParameter, "chosen", "Select from 1 to %d proposals.", maxBulk)
	}
	skipped = map[uuid.UUID]error{}
	for _, seen := range chosen {
		if err := u.Reject(ctx, by, seen, reason, note); err != nil {
			if field := refusal.From(err).Field; field == "reason" || field == "note" {
				return nil, err
			}
			skipped[seen.Proposal] = err
		}
	}
	return skipped, nil
}
