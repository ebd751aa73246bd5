package panel

import (
	"github.com/pendra/pendra/services/queue/accounts"
	"github.com/pendra/pendra/services/queue/store"
)

// alerts are what keeps posts from being drafted or going out, or soon will.
type alerts struct {
	accounts []accounts.Alert
	overdue  int64
	// chain is zero unless the daily chain's last run failed.
	chain store.GetLastChainRunRow
	gaps  []store.Gap
}

func (p *panel) alerts(v *visit) (found alerts, err error) {
	if found.accounts, err = p.Accounts.Alerts(v.ctx(), v.Team); err == nil {
		found.overdue, err = p.Review.Overdue(v.ctx(), v.Team)
	}
	if err == nil {
		found.chain, err = p.Studio.FailedChain(v.ctx(), v.Team)
	}
	if err == nil {
		found.gaps, err = p.Review.RecentGaps(v.ctx())
	}
	return found, err
}
