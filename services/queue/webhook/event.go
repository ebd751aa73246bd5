package webhook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"
	"uuid"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/queue/alarms"
	"github.com/pendra/pendra/services/queue/store"
)

type event struct {
	Type      alarms.Kind `json:"type"`
	Timestamp time.Time   `json:"timestamp"`
	Data      data        `json:"data"`
}

// data leaves out an alarm's cause, since a platform's words can quote a draft.
type data struct {
	Message    string    `json:"message"`
	URL        string    `json:"url"`
	TeamID     uuid.UUID `json:"teamId"`
	Account    string    `json:"account,omitzero"`
	AccountID  uuid.UUID `json:"accountId,omitzero"`
	ProposalID uuid.UUID `json:"proposalId,omitzero"`
	CommentID  uuid.UUID `json:"commentId,omitzero"`
	ExpiresAt  time.Time `json:"expiresAt,omitzero"`
	Count      int64     `json:"count,omitzero"`
}

func (h *Hooks) eventOf(team uuid.UUID, a alarms.Alarm) ([]byte, error) {
	return json.Marshal(event{a.Kind, cmp.Or(a.At, time.Now()).UTC(), data{
		Message: a.Headline(say.English, time.UTC), URL: h.PanelURL + a.Path(), TeamID: team,
		Account: a.Account, AccountID: a.AccountID, ProposalID: a.ProposalID, CommentID: a.CommentID, ExpiresAt: a.EndsAt.UTC(), Count: a.Count,
	}})
}

func (h *Hooks) testEvent(team uuid.UUID) ([]byte, error) {
	return json.Marshal(event{"webhook.test", time.Now().UTC(), data{Message: "This is a test.", URL: h.PanelURL + "/notifications", TeamID: team}})
}

// Listen is an alarms.Listener. It adds the proposals that got into trouble since the webhook was set.
func (h *Hooks) Listen(ctx context.Context, q *store.Queries, team uuid.UUID, standing []alarms.Alarm) (told bool, err error) {
	hook, err := q.GetWebhook(ctx, team)
	if errors.Is(err, pgx.ErrNoRows) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	troubled, err := q.ListTroubledProposals(ctx, store.ListTroubledProposalsParams{TeamID: team, After: hook.CreatedAt})
	if err != nil {
		return false, err
	}
	standing = slices.Clone(standing)
	for _, p := range troubled {
		standing = append(standing, alarms.OfProposal(p))
	}
	untold, err := alarms.Untold(ctx, q, team, hook.ID, standing)
	for _, alarm := range untold {
		body, err := h.eventOf(team, alarm)
		if err == nil {
			err = q.AddWebhookEvent(ctx, store.AddWebhookEventParams{TeamID: team, Body: body})
		}
		if err != nil {
			return false, err
		}
	}
	return len(untold) > 0, err
}
