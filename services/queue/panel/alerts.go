package panel

import (
	"github.com/pendra/pendra/services/queue/accounts"
	"github.com/pendra/pendra/services/queue/store"
)

// alerts are what keeps approved posts from going out, or soon will.
type alerts struct {
	accounts []accounts.Alert
	overdue  int64
	gaps     []store.Gap
}

func (p *panel) alerts(v *visit) (found alerts, err error) {
	if found.accounts, err = p.Accounts.Alerts(v.ctx(), v.Team); err == nil {
		found.overdue, err = p.Review.Overdue(v.ctx(), v.Team)
	}
	if err == nil {
		found.gaps, err = p.Review.RecentGaps(v.ctx())
	}
	return found, err
}
