package webhook

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"strconv"
	"sync"
	"time"
	"uuid"

	"github.com/jackc/pgx/v5"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/pendra/pendra/internal/changes"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/seal"
	"github.com/pendra/pendra/internal/weblink"
	"github.com/pendra/pendra/services/queue/delivery/wire"
	"github.com/pendra/pendra/services/queue/store"
)

const (
	tryTimeout = 15 * time.Second
	sweep      = time.Minute
)

// retryWaits come between the tries of one event, which is then given up.
var retryWaits = []time.Duration{5 * time.Second, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 5 * time.Hour, 10 * time.Hour}

// Run sends events until ctx ends. Each team has a sender of its own, so a slow receiver holds up no other.
func (h *Hooks) Run(ctx context.Context) {
	var senders sync.WaitGroup
	defer senders.Wait()
	var sending sync.Map
	changes.Follower{Queue: h.Changes, Own: h.Setup, Gap: time.Second}.Run(ctx, func() changes.Pace {
		waits, err := h.DB.ListWebhookWaits(ctx, sweep.Seconds())
		h.report(ctx, err)
		pace := changes.Pace{Within: sweep, Idle: err == nil && len(waits) == 0}
		for _, next := range waits {
			if pace.Within = min(pace.Within, time.Duration(next.Seconds*float64(time.Second))); next.Seconds > 0 {
				continue
			}
			if _, busy := sending.LoadOrStore(next.TeamID, true); !busy {
				senders.Go(func() {
					defer sending.Delete(next.TeamID)
					h.report(ctx, h.sendDue(ctx, next.TeamID))
					h.Setup.Ring()
				})
			}
		}
		return pace
	})
}

func (h *Hooks) report(ctx context.Context, err error) {
	if err != nil && !errors.Is(err, pgx.ErrNoRows) && ctx.Err() == nil {
		h.Log.Warn("webhook events were not sent", "error", err)
	}
}

// sendDue ends with pgx.ErrNoRows when nothing more is due.
func (h *Hooks) sendDue(ctx context.Context, team uuid.UUID) error {
	for {
		hook, err := h.DB.GetWebhook(ctx, team)
		if err != nil {
			return err
		}
		due, err := h.DB.ClaimWebhookEvent(ctx, team)
		if err != nil {
			return err
		}
		result, err := h.try(ctx, hook, due.ID, due.Body)
		switch {
		case err != nil:
		case result.problem.IsZero():
			err = h.DB.DeleteWebhookEvent(ctx, due.ID)
		case result.status == http.StatusGone || int(due.Tries) > len(retryWaits):
			h.Log.Warn("a webhook event was given up", "team", team, "event", due.ID, "cause", result.problem.String())
			err = h.DB.DeleteWebhookEvent(ctx, due.ID)
		default:
			wait := retryWaits[due.Tries-1]
			err = h.DB.PostponeWebhookEvent(ctx, store.PostponeWebhookEventParams{ID: due.ID, WaitSeconds: (wait + rand.N(wait/10)).Seconds()})
		}
		if err != nil {
			return err
		}
	}
}

// result is how a try ended. problem is zero if the receiver took the event.
type result struct {
	status  int
	problem say.Phrase
}

// try sends an event once, and records how that went for the panel.
func (h *Hooks) try(ctx context.Context, hook store.Webhook, id uuid.UUID, body []byte) (result, error) {
	ended := h.post(ctx, hook, "msg_"+id.String(), body)
	problem, err := ended.problem.Value()
	if err != nil {
		return ended, err
	}
	return ended, h.DB.RecordWebhookTry(ctx, store.RecordWebhookTryParams{TeamID: hook.TeamID, SealedSecret: hook.SealedSecret, Problem: problem.(string)})
}

// post quotes nothing of the answer's body, and follows no redirect.
func (h *Hooks) post(ctx context.Context, hook store.Webhook, id string, body []byte) result {
	now, host := time.Now(), weblink.Host(hook.URL)
	signature, err := h.sign(hook, id, now, body)
	if err != nil {
		return result{problem: say.F("The stored secret cannot be read. Save the address again for a new one.")}
	}
	answer := wire.Do(ctx, h.HTTP, host, wire.Request{URL: hook.URL, Raw: body, Header: http.Header{
		"Content-Type":                          {"application/json"},
		standardwebhooks.HeaderWebhookID:        {id},
		standardwebhooks.HeaderWebhookTimestamp: {strconv.FormatInt(now.Unix(), 10)},
		standardwebhooks.HeaderWebhookSignature: {signature},
	}})
	switch {
	case answer.OK():
		return result{status: answer.Status}
	case answer.Status == wire.NoAnswer:
		return result{problem: say.F("%s", answer.Failure(""))}
	case answer.Status/100 == 3:
		return result{answer.Status, say.F("%s answered with a redirect (HTTP %d), which Pendra does not follow. Enter the final address.", host, answer.Status)}
	default:
		return result{answer.Status, say.F("%s answered with HTTP %d.", host, answer.Status)}
	}
}

func (h *Hooks) sign(hook store.Webhook, id string, at time.Time, body []byte) (string, error) {
	secret, err := seal.Open(h.SealKey, binding(hook.TeamID, hook.URL), hook.SealedSecret)
	if err != nil {
		return "", err
	}
	signer, err := standardwebhooks.NewWebhook(string(secret))
	if err != nil {
		return "", err
	}
	return signer.Sign(id, at, body)
}
