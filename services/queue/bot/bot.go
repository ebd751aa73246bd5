// Package bot brings proposals and alarms to members in Telegram, and takes their decisions there.
//
// One replica at a time runs each team's bot. Its poller only reads updates and writes to the database,
// and each chat has a courier that only reads the database and sends. So a slow chat delays no decision,
// and a crash loses nothing: at worst a message arrives twice.
//
// It trusts Telegram for who sent an update, and takes a button's data only with its own signature.
package bot

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"uuid"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/changes"
	"github.com/pendra/pendra/internal/database"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/seal"
	"github.com/pendra/pendra/services/queue/delivery/telegram"
	"github.com/pendra/pendra/services/queue/delivery/telegram/botapi"
	"github.com/pendra/pendra/services/queue/review"
	"github.com/pendra/pendra/services/queue/store"
)

// Bots is the way to the teams' bots.
type Bots struct {
	DB     *store.DB
	Review *review.Queue
	HTTP   *http.Client
	// SealKey and SealTo are queue-svc's own private and public keys.
	SealKey, SealTo []byte
	PanelURL        string
	Log             *slog.Logger
	// Changes rings for a change to the queue, and Setup for a new bot or chat on this replica.
	Changes, Setup *changes.Bell
	// Changed tells every replica.
	Changed func(team uuid.UUID)
}

// Trouble is why a bot takes no decisions.
type Trouble string

// The troubles.
const (
	// Revoked lasts until an owner gives a new token. The others end by themselves when their cause does.
	Revoked Trouble = "revoked"
	// HasWebhook and HasRival say that another program takes the bot's updates.
	HasWebhook  Trouble = "webhook"
	HasRival    Trouble = "rival"
	Unreachable Trouble = "unreachable"
)

// Standing is a team's bot and who is paired with it. Username is empty if there is none.
type Standing struct {
	Username string
	Trouble  Trouble
	Chats    []store.MemberChat
}

// Standing gives a team's bot, without its token.
func (b *Bots) Standing(ctx context.Context, team uuid.UUID) (Standing, error) {
	row, err := b.DB.GetBot(ctx, team)
	if err != nil {
		return Standing{}, unlessMissing(err)
	}
	chats, err := b.DB.ListChats(ctx, team)
	return Standing{row.Username, Trouble(row.Trouble), chats}, err
}

// Set checks a token with Telegram and makes it the team's bot. A new token of the same bot keeps the pairings.
// A bot that has a webhook is refused, unless takeOver says to delete that.
func (b *Bots) Set(ctx context.Context, by store.Actor, typed string, takeOver bool) error {
	token, err := telegram.ReadToken(typed)
	if err != nil {
		return refusal.New(refusal.InvalidParameter, "token", "%s", err)
	}
	api := botapi.Bot{HTTP: b.HTTP, Token: token}
	checking, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	me, err := botapi.Call[botapi.User](checking, api, "getMe", botapi.Params{})
	if err != nil {
		return explainCheck(err)
	}
	taken := refusal.New(refusal.Conflict, "token",
		"Another team here already uses @%s, and Telegram gives a bot’s messages to one reader only. Make a second bot for this team.", me.Username)
	if isTaken, err := b.DB.IsBotTaken(ctx, store.IsBotTakenParams{TeamID: by.Team, TelegramID: me.ID}); err != nil {
		return err
	} else if isTaken {
		return taken
	}
	if err := freeOfWebhook(checking, api, me, takeOver); err != nil {
		return err
	}
	sealed, err := seal.Seal(b.SealTo, binding(by.Team), []byte(token))
	if err != nil {
		return err
	}
	err = b.change(ctx, by.Team, func(q *store.Queries) error {
		if err := q.DeleteOtherBot(ctx, store.DeleteOtherBotParams{TeamID: by.Team, TelegramID: me.ID}); err != nil {
			return err
		}
		if err := q.PutBot(ctx, store.PutBotParams{TeamID: by.Team, TelegramID: me.ID, Username: me.Username, SealedToken: sealed}); err != nil {
			return err
		}
		return q.Audit(ctx, by, "set_telegram_bot", uuid.Nil(), "@"+me.Username)
	})
	if database.Violates(err, "bots_one_team") {
		return taken
	}
	return err
}

// TakeOverField is at fault when a bot is refused for its webhook.
const TakeOverField = "takeOver"

func freeOfWebhook(ctx context.Context, api botapi.Bot, me botapi.User, takeOver bool) error {
	hook, err := botapi.Call[botapi.Webhook](ctx, api, "getWebhookInfo", botapi.Params{})
	switch {
	case err != nil || hook.URL == "":
	case takeOver:
		_, err = botapi.Call[bool](ctx, api, "deleteWebhook", botapi.Params{})
	default:
		return refusal.New(refusal.Conflict, TakeOverField, "@%s has a webhook, so Telegram sends its messages to another program. "+
			"Make a separate bot for Pendra, or paste the token again and tick the box to take this one over.", me.Username)
	}
	return explainCheck(err)
}

func explainCheck(err error) error {
	switch {
	case err == nil:
		return nil
	case troubleOf(err) == Revoked:
		return refusal.New(refusal.InvalidParameter, "token", "Telegram does not accept that token. Send /token to @BotFather for the current one.")
	default:
		return refusal.New(refusal.UpstreamFailed, "token", "The token could not be checked, and was not saved. %s", err)
	}
}

// Remove forgets the team's bot and every pairing with it.
func (b *Bots) Remove(ctx context.Context, by store.Actor) error {
	return b.change(ctx, by.Team, func(q *store.Queries) error {
		username, err := q.DeleteBot(ctx, by.Team)
		if err != nil {
			return unlessMissing(err)
		}
		return q.Audit(ctx, by, "remove_telegram_bot", uuid.Nil(), "@"+username)
	})
}

// change commits a change to who is told, and has it acted on.
func (b *Bots) change(ctx context.Context, team uuid.UUID, change func(*store.Queries) error) error {
	err := b.DB.Change(ctx, change)
	if err == nil {
		b.Setup.Ring()
		b.Changed(team)
	}
	return err
}

func binding(team uuid.UUID) seal.Binding {
	return seal.Binding{Team: team, Purpose: seal.BotToken, Host: botapi.Host}
}

func isMissing(err error) bool { return errors.Is(err, pgx.ErrNoRows) }

func unlessMissing(err error) error {
	if isMissing(err) {
		return nil
	}
	return err
}
