package bot

import (
	"context"
	"log/slog"
	"strings"

	"github.com/pendra/pendra/internal/database"
	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/requestid"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/service"
	"github.com/pendra/pendra/services/queue/delivery/telegram/botapi"
	"github.com/pendra/pendra/services/queue/store"
)

// handle fails only if the update should come again. Any other error is told to the person, so that no update can jam the bot.
//
// A crash between a decision and the record of its update is harmless, since a button fits one state of its proposal only.
func (r *runner) handle(ctx context.Context, update botapi.Update) error {
	user, in := update.Origin()
	language := say.Preferred(user.Language)
	if in.Type != "private" || in.ID != user.ID {
		// The bot may also post to channels and groups, where it takes no orders.
		if update.Press != nil {
			r.turnAway(ctx, update, language, notPaired())
		}
		return nil
	}
	working, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	known := store.RecordUpdateParams{TeamID: r.team, UpdateID: update.ID}
	if done, err := r.DB.WasUpdateHandled(working, store.WasUpdateHandledParams(known)); err != nil || done {
		return err
	}
	c, err := r.chatOf(working, user)
	if err = unlessMissing(err); err != nil {
		return err
	}

	var toast say.Phrase
	switch command, code := commandOf(update.Message); {
	case command == "start" && code != "":
		err = r.pair(working, user, code)
	case c == nil:
		r.turnAway(ctx, update, language, notPaired())
		return nil
	default:
		toast, err = c.take(working, update)
	}
	if c != nil {
		language = c.language
	}
	if err == nil {
		r.answerPress(ctx, update.Press, language.Say(toast), false)
	} else if refused := database.Explain(err); refused.Code == refusal.Unavailable {
		return err
	} else {
		refused = service.Conclude(requestid.Begin(ctx), r.Log, slog.String("route", "telegram"), err, database.Explain)
		if c == nil || update.Press != nil {
			r.turnAway(ctx, update, language, refused)
		} else if err := c.say(working, refused.Phrase()); err != nil {
			r.report(ctx, "a refusal was not queued", err)
		}
	}
	defer r.handled.Ring()
	return r.DB.RecordUpdate(working, known)
}

func notPaired() *refusal.Error {
	return refusal.New(refusal.Forbidden, "", "This bot works only for the members of one Pendra team. To pair with it, open Notifications in the panel.")
}

// turnAway answers at once, and keeps nothing.
func (r *runner) turnAway(ctx context.Context, update botapi.Update, language say.Language, why *refusal.Error) {
	r.answerPress(ctx, update.Press, language.Say(why), true)
	if update.Message != nil && r.strangerPace.Allow() {
		r.aside(ctx, "sendMessage", botapi.Params{"chat_id": update.Message.Chat.ID, "text": language.Say(why), "link_preview_options": noPreview})
	}
}

// answerPress stops the button's spinner. Telegram refuses a late answer, and the decision stands.
func (r *runner) answerPress(ctx context.Context, press *botapi.Press, text string, alert bool) {
	if press == nil {
		return
	}
	const longest = 200
	if short, cut := prose.Shorten(text, longest-1); cut {
		text = short + "…"
	}
	r.aside(ctx, "answerCallbackQuery", botapi.Params{"callback_query_id": press.ID, "text": text, "show_alert": alert})
}

// commandOf reads "/Queue@name_bot" as queue. It gives nothing for any other text.
func commandOf(message *botapi.Incoming) (command, argument string) {
	if message == nil {
		return "", ""
	}
	words := strings.Fields(prose.Fold(message.Text))
	if len(words) == 0 || len(words) > 2 || !strings.HasPrefix(words[0], "/") {
		return "", ""
	}
	command, _, _ = strings.Cut(words[0][1:], "@")
	return command, strings.Join(words[1:], "")
}

// take acts on an update from a paired member. The phrase answers a press.
func (c *chat) take(ctx context.Context, update botapi.Update) (toast say.Phrase, err error) {
	blocked := update.Membership != nil && update.Membership.Now.Status == "kicked"
	if blocked != c.Blocked {
		if err := c.setBlocked(ctx, blocked); err != nil {
			return toast, err
		}
	}
	switch command, _ := commandOf(update.Message); {
	case update.Press != nil:
		return c.press(ctx, *update.Press)
	case update.Edited != nil:
		return toast, c.say(ctx, say.F("Pendra does not follow changes to a message that you have sent. Send it again as a new reply."))
	case update.Message == nil:
		return toast, nil
	case command == "queue", command == "start":
		return toast, c.listWaiting(ctx)
	case command == "cancel":
		return toast, c.say(ctx, say.F("Nothing was changed."))
	case command == "help":
		return toast, c.say(ctx, help())
	default:
		return toast, c.reply(ctx, *update.Message)
	}
}
