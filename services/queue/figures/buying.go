package figures

import (
	"context"
	"uuid"

	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/services/queue/store"
)

// SetBuying switches the reading of an account's figures on or off, where the platform charges for it.
func (l *Ledger) SetBuying(ctx context.Context, by store.Actor, id uuid.UUID, buys bool) error {
	a, err := l.account(ctx, by.Team, id)
	if err != nil {
		return err
	}
	if !a.Rules.ChargesForFigures {
		return refusal.New(refusal.Unsupported, "", "%s does not charge for figures, so there is nothing to switch.", a.Rules.Title)
	}
	action := "stop_buying_figures"
	if buys {
		action = "start_buying_figures"
	}
	return l.DB.Change(ctx, func(q *store.Queries) error {
		if err := q.SetBuysFigures(ctx, store.SetBuysFiguresParams{ID: id, Buys: buys, LeaseSeconds: lease.Seconds()}); err != nil {
			return err
		}
		return q.Audit(ctx, by, action, id, a.Name)
	})
}
