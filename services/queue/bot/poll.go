package bot

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/queue/delivery/telegram/botapi"
	"github.com/pendra/pendra/services/queue/delivery/wire"
	"github.com/pendra/pendra/services/queue/store"
)

const (
	pollWait    = 30 * time.Second
	callTimeout = 20 * time.Second
	// longAbsence is a little under the 150 seconds for which Telegram keeps a press.
	longAbsence = 2 * time.Minute

	firstRetry   = time.Second
	longestRetry = time.Minute
)

// backoff doubles a wait after each failure in a row, and is never shorter than Telegram asked for.
type backoff struct{ last time.Duration }

func (b *backoff) after(err error) time.Duration {
	b.last = min(max(2*b.last, firstRetry), longestRetry)
	return max(b.last, time.Duration(botapi.EnvelopeOf(err).Parameters.RetryAfter)*time.Second)
}

func troubleOf(err error) Trouble {
	switch answer := botapi.EnvelopeOf(err); {
	case answer.Code == http.StatusUnauthorized, answer.Code == http.StatusNotFound:
		return Revoked
	case answer.Code != http.StatusConflict:
		return Unreachable
	case strings.Contains(strings.ToLower(answer.Description), "webhook"):
		return HasWebhook
	default:
		return HasRival
	}
}

// poll takes updates until ctx ends.
func (r *runner) poll(ctx context.Context) {
	r.offerCommands(ctx)
	var retry backoff
	var offset int64
	// A first poll does not wait, so that it is soon known that the bot works.
	wait, wasAway := time.Duration(0), true
	for ctx.Err() == nil {
		updates, err := r.getUpdates(ctx, offset, wait)
		if err != nil {
			trouble := troubleOf(err)
			// One failure is no news: a connection breaks, or a replica takes over.
			if trouble == Revoked || retry.last > 0 {
				r.recordTrouble(ctx, trouble, err)
			}
			// An offset may not outlive a long outage. Only a poll that waits shows that a rival is gone.
			if offset, wait = 0, 0; trouble == HasRival {
				wait = pollWait
			}
			wire.Pause(ctx, retry.after(err))
			continue
		}
		offset, err = r.handleAll(ctx, updates)
		if err == nil {
			wasAway, err = r.noteHeard(ctx, wasAway)
		}
		if err != nil {
			r.report(ctx, "a bot's updates wait for the database", err)
			wire.Pause(ctx, retry.after(err))
			continue
		}
		retry, wait = backoff{}, pollWait
	}
}

// updatesAtOnce keeps an answer within the size that is read. One over it would be asked for again for ever, and
// anyone can send a bot Telegram's usual 100 messages, each long, full of links and in reply to another.
const updatesAtOnce = 10

func (r *runner) getUpdates(ctx context.Context, offset int64, wait time.Duration) ([]botapi.Update, error) {
	ctx, cancel := context.WithTimeout(ctx, wait+callTimeout)
	defer cancel()
	return botapi.Call[[]botapi.Update](ctx, r.api, "getUpdates", botapi.Params{
		"offset": offset, "limit": updatesAtOnce, "timeout": int(wait.Seconds()), "allowed_updates": botapi.UpdateKinds,
	})
}

// handleAll gives the offset that confirms what was committed. It is 0 after no update,
// since Telegram's numbers start again anywhere after a quiet week.
func (r *runner) handleAll(ctx context.Context, updates []botapi.Update) (offset int64, err error) {
	for _, update := range updates {
		if err := r.handle(ctx, update); err != nil {
			return offset, err
		}
		offset = update.ID + 1
	}
	return offset, nil
}

// noteHeard records a poll that worked. After an absence it has each chat told what waits, and says whether that is still to do.
func (r *runner) noteHeard(ctx context.Context, wasAway bool) (stillToTell bool, err error) {
	heard, err := r.DB.RecordPoll(ctx, store.RecordPollParams{TeamID: r.team, SealedToken: r.sealed})
	if err != nil {
		return wasAway, unlessMissing(err)
	} else if heard.IsFirst || !wasAway && heard.SilentSeconds < longAbsence.Seconds() {
		return false, nil
	}
	rows, err := r.DB.ListChats(ctx, r.team)
	if err != nil {
		return true, err
	}
	defer r.handled.Ring()
	for _, row := range rows {
		c, err := r.chatAt(row)
		if err == nil && !row.Blocked {
			err = c.tellOfReturn(ctx)
		}
		if err != nil {
			return true, err
		}
	}
	return false, nil
}

func (r *runner) recordTrouble(ctx context.Context, trouble Trouble, cause error) {
	r.report(ctx, "a team's Telegram bot takes no decisions", cause)
	err := r.DB.RecordBotTrouble(ctx, store.RecordBotTroubleParams{TeamID: r.team, SealedToken: r.sealed, Trouble: string(trouble)})
	if r.report(ctx, "a bot's trouble was not recorded", err); trouble == Revoked {
		r.Setup.Ring()
	}
}

// offerCommands fills the menu of the bot's private chats. English is for every language but Turkish.
func (r *runner) offerCommands(ctx context.Context) {
	for language, code := range map[say.Language]string{say.English: "", say.Turkish: "tr"} {
		r.aside(ctx, "setMyCommands", botapi.Params{
			"scope": botapi.Params{"type": "all_private_chats"}, "language_code": code,
			"commands": []botapi.Params{
				{"command": "queue", "description": language.T("List what waits for a decision")},
				{"command": "help", "description": language.T("How this works")},
			},
		})
	}
}
