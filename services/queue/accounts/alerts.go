package accounts

import (
	"context"
	"time"
	"uuid"

	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/queue/store"
)

// Notice is how long before credentials run out the person is told.
const Notice = 7 * 24 * time.Hour

// Alert is a Live account that needs a person, or soon will.
type Alert struct {
	store.Account
	// EndsAt is set if its credentials run out within a week.
	EndsAt *time.Time
	// RenewalError is why the last renewal failed.
	RenewalError say.Phrase
}

// Alerts lists the first of a team's accounts that Pendra paused, that need reconnecting, or whose credentials are at risk.
func (b *Book) Alerts(ctx context.Context, team uuid.UUID) ([]Alert, error) {
	soon := time.Now().Add(Notice)
	rows, err := b.DB.ListAccountAlerts(ctx, store.ListAccountAlertsParams{TeamID: team, EndingBefore: soon})
	alerts := make([]Alert, len(rows))
	for i, row := range rows {
		if alerts[i] = (Alert{Account: row.Account, RenewalError: row.RenewalError}); row.ExpiresAt != nil && row.ExpiresAt.Before(soon) {
			alerts[i].EndsAt = row.ExpiresAt
		}
	}
	return alerts, err
}
