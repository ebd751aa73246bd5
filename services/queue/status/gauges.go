package status

import (
	"context"
	"time"

	"github.com/pendra/pendra/internal/metrics"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/services/queue/accounts"
)

// Gauges are sums over all teams. Every replica gives the same.
func (b *Board) Gauges(ctx context.Context) ([]metrics.Gauge, error) {
	overdue, err := b.DB.CountOverdue(ctx, nil)
	if err != nil {
		return nil, err
	}
	all, err := b.DB.CountAllTroubles(ctx, time.Now().Add(accounts.Notice))
	if err != nil {
		return nil, err
	}
	gauges := []metrics.Gauge{{Name: "pendra_overdue_posts", Help: "Approved posts that are over two minutes late for want of a publisher.", Value: float64(overdue)}}
	for state, count := range map[string]int64{proposal.Pending: all.Pending, proposal.Failed: all.Failed, proposal.Unconfirmed: all.Unconfirmed} {
		gauges = append(gauges, metrics.Gauge{
			Name: "pendra_waiting_proposals", Help: "Proposals that wait for a person.", Labels: map[string]string{"state": state}, Value: float64(count),
		})
	}
	for trouble, count := range map[string]int64{"signed_out": all.SignedOut, "paused": all.Paused, "renewal_failed": all.RenewalFailed, "expiring": all.Expiring} {
		gauges = append(gauges, metrics.Gauge{
			Name: "pendra_troubled_accounts", Help: "Live accounts that need a person, or soon will.", Labels: map[string]string{"trouble": trouble}, Value: float64(count),
		})
	}
	return gauges, nil
}
