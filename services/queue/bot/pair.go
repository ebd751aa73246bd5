package bot

import (
	"context"
	"strings"
	"time"
	"uuid"

	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/token"
	"github.com/pendra/pendra/services/queue/delivery/telegram/botapi"
	"github.com/pendra/pendra/services/queue/store"
)

// LinkLifetime is how long a pairing link works.
const LinkLifetime = 10 * time.Minute

// Link pairs whoever first opens it. Only its hash is stored.
type Link struct{ Bot, Code string }

// URL opens the bot in Telegram, whose Start button then sends Command.
func (l Link) URL() string { return "https://t.me/" + l.Bot + "?start=" + l.Code }

// Command pairs when it is sent to the bot.
func (l Link) Command() string { return "/start " + l.Code }

// NewLink makes a member's pairing link, and ends their earlier one.
func (b *Bots) NewLink(ctx context.Context, by store.Actor) (Link, error) {
	row, err := b.DB.GetBot(ctx, by.Team)
	if isMissing(err) {
		return Link{}, refusal.New(refusal.NotConfigured, "", "The team has no Telegram bot yet. An owner sets it on this page.")
	} else if err != nil {
		return Link{}, err
	}
	link := Link{row.Username, token.New()}
	return link, b.DB.Change(ctx, func(q *store.Queries) error {
		err := q.PutPairingLink(ctx, store.PutPairingLinkParams{
			TeamID: by.Team, MemberID: by.Member, CodeHash: token.Hash(link.Code), ExpiresAt: time.Now().Add(LinkLifetime),
		})
		if err != nil {
			return err
		}
		return q.Audit(ctx, by, "create_pairing_link", by.Member, "")
	})
}

// Unpair ends a member's pairing and their open link. The buttons in the chat stop working.
func (b *Bots) Unpair(ctx context.Context, by store.Actor, member uuid.UUID) error {
	return b.change(ctx, by.Team, func(q *store.Queries) error {
		name, err := q.DeleteChat(ctx, store.DeleteChatParams{TeamID: by.Team, MemberID: member})
		if err != nil {
			return unlessMissing(err)
		}
		return q.Audit(ctx, by, "unpair_telegram", member, name)
	})
}

// pair spends a link. It binds the user's number, since a username can pass to someone else.
func (r *runner) pair(ctx context.Context, user botapi.Person, code string) error {
	err := r.change(ctx, r.team, func(q *store.Queries) error {
		member, err := q.TakePairingLink(ctx, store.TakePairingLinkParams{TeamID: r.team, CodeHash: token.Hash(code)})
		if isMissing(err) {
			return refusal.New(refusal.NotFound, "", "That link has been used, or is too old. Make a new one under Notifications in the panel.")
		} else if err != nil {
			return err
		}
		if _, err := q.DeleteChat(ctx, store.DeleteChatParams{TeamID: r.team, MemberID: member}); unlessMissing(err) != nil {
			return err
		}
		if other, err := q.FindChat(ctx, store.FindChatParams{TeamID: r.team, UserID: user.ID}); err == nil {
			return refusal.New(refusal.Conflict, "", "This Telegram account is already paired with the member %s. Unpair it under Notifications in the panel first.", other.MemberName)
		} else if !isMissing(err) {
			return err
		}
		err = q.CreateChat(ctx, store.CreateChatParams{TeamID: r.team, MemberID: member, UserID: user.ID, UserName: nameOf(user), UserLanguage: prose.Storable(user.Language)})
		if err != nil {
			return err
		}
		return q.Audit(ctx, store.Actor{Team: r.team, Member: member, Via: store.ViaTelegram}, "pair_telegram", member, nameOf(user))
	})
	if err != nil {
		return err
	}
	paired, err := r.chatOf(ctx, user)
	if err != nil {
		return err
	}
	return paired.welcome(ctx)
}

func nameOf(user botapi.Person) string {
	name := strings.TrimSpace(user.FirstName + " " + user.LastName)
	if user.Username != "" {
		name += " (@" + user.Username + ")"
	}
	return prose.Storable(name)
}
