package bot

import (
	"context"
	"encoding/json"
	"errors"
	"time"
	"uuid"

	"golang.org/x/time/rate"

	"github.com/pendra/pendra/internal/changes"
	"github.com/pendra/pendra/services/queue/bot/letter"
	"github.com/pendra/pendra/services/queue/delivery/wire"
	"github.com/pendra/pendra/services/queue/store"
)

// courier brings one chat up to date with the database, a message at a time.
type courier struct {
	*runner
	// chatPace keeps to Telegram's one message a second, which allows a short burst.
	chatPace *rate.Limiter
	// to is read again before each message, so that nothing more reaches a member who is unpaired or removed.
	to *chat
}

func newCourier(r *runner) *courier { return &courier{runner: r, chatPace: rate.NewLimiter(1, 3)} }

func (c *courier) run(ctx context.Context, chat uuid.UUID) {
	var retry backoff
	changes.Follower{Queue: c.Changes, Own: &c.handled, Gap: burstGap}.Run(ctx, func() changes.Pace {
		for ctx.Err() == nil {
			switch more, err := c.step(ctx, chat); {
			case errors.Is(err, errBlocked):
				c.report(ctx, "a blocked chat was not recorded", c.to.setBlocked(ctx, true))
				return changes.Pace{Within: sweep}
			case err != nil:
				c.report(ctx, "a Telegram message will be tried again", err)
				wire.Pause(ctx, retry.after(err))
			case !more:
				return changes.Pace{Within: sweep}
			default:
				retry = backoff{}
			}
		}
		return changes.Pace{}
	})
}

// step does the most urgent thing, and says whether there was one. Nothing comes between the messages of a proposal.
func (c *courier) step(ctx context.Context, chat uuid.UUID) (more bool, err error) {
	// Waiting comes first, so that what is sent is fresh.
	wire.Pause(ctx, time.Duration((1-c.chatPace.Tokens())*float64(time.Second)))
	row, err := c.DB.GetChat(ctx, chat)
	if err != nil || row.Blocked {
		return false, unlessMissing(err)
	}
	if c.to, err = c.chatAt(row); err != nil {
		return false, err
	}
	if stale, err := c.DB.NextShowingToRedraw(ctx, chat); !isMissing(err) {
		return true, then(err, func() error { return c.redraw(ctx, stale.Showing, stale.Appearance) })
	}
	next, err := c.DB.NextShowingToSend(ctx, chat)
	hasNext := err == nil
	if err = unlessMissing(err); err != nil {
		return false, err
	}
	if next.Showing.Sent == 0 {
		if note, err := c.DB.NextNote(ctx, chat); !isMissing(err) {
			return true, then(err, func() error { return c.sendNote(ctx, note) })
		}
	}
	if hasNext {
		return true, c.advance(ctx, next.Showing, next.Appearance)
	}
	wanted, err := c.DB.WantUnshown(ctx, store.WantUnshownParams{TeamID: c.team, ChatID: chat, After: row.FollowsFrom, Most: 1})
	return wanted > 0, err
}

func then(err error, next func() error) error {
	if err != nil {
		return err
	}
	return next()
}

func (c *courier) sendNote(ctx context.Context, note store.ChatNote) error {
	var message letter.Message
	if err := json.Unmarshal(note.Message, &message); err != nil {
		return err
	}
	id, err := c.send(ctx, message)
	if isRefused(err) {
		c.report(ctx, "Telegram refused a message", err)
	} else if err != nil {
		return err
	}
	return record(ctx, func(ctx context.Context) error {
		if id == 0 || note.Question == nil {
			return c.DB.DeleteNote(ctx, note.ID)
		}
		return c.DB.RecordQuestion(ctx, store.RecordQuestionParams{ID: note.ID, MessageID: id})
	})
}

// record stores that a message has arrived, even during a shutdown, so that it is not sent again.
func record(ctx context.Context, write func(context.Context) error) error {
	ctx, cancel := outlasting(ctx, callTimeout)
	defer cancel()
	return store.Insist(ctx, callTimeout, func() error { return write(ctx) })
}
