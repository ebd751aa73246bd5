package bot

import (
	"context"
	"encoding/json"
	"time"
	"uuid"

	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/timezone"
	"github.com/pendra/pendra/services/queue/alarms"
	"github.com/pendra/pendra/services/queue/bot/letter"
	"github.com/pendra/pendra/services/queue/delivery/telegram/botapi"
	"github.com/pendra/pendra/services/queue/store"
)

// chat is a paired member's private chat, as it was when it was read. Its methods only queue messages.
type chat struct {
	store.MemberChat
	bots     *Bots
	language say.Language
	zone     *time.Location
}

func (b *Bots) chatAt(row store.MemberChat) (*chat, error) {
	zone, err := timezone.Load(row.TimeZone)
	return &chat{row, b, say.Preferred(row.MemberLanguage, row.UserLanguage), zone}, err
}

// chatOf finds a user's chat, and keeps up with their name and language.
func (r *runner) chatOf(ctx context.Context, user botapi.Person) (*chat, error) {
	row, err := r.DB.FindChat(ctx, store.FindChatParams{TeamID: r.team, UserID: user.ID})
	if err != nil {
		return nil, err
	}
	now := store.DescribeChatUserParams{ID: row.ID, UserName: nameOf(user), UserLanguage: row.UserLanguage}
	// Telegram leaves the language out of some updates.
	if user.Language != "" {
		now.UserLanguage = prose.Storable(user.Language)
	}
	if now.UserName != row.UserName || now.UserLanguage != row.UserLanguage {
		if err := r.DB.DescribeChatUser(ctx, now); err != nil {
			return nil, err
		}
		row.UserName, row.UserLanguage = now.UserName, now.UserLanguage
	}
	return r.chatAt(row)
}

func (c *chat) actor() store.Actor {
	return store.Actor{Team: c.TeamID, Member: c.MemberID, Via: store.ViaTelegram}
}

// T says a sentence in the member's language.
func (c *chat) T(format string, args ...any) string { return c.language.T(format, args...) }

func (c *chat) when(t time.Time) string { return c.language.Time(t, c.zone) }

func (c *chat) pageOf(proposal uuid.UUID) string {
	return c.bots.PanelURL + "/proposals/" + proposal.String()
}

func (c *chat) setBlocked(ctx context.Context, blocked bool) error {
	return c.bots.DB.SetChatBlocked(ctx, store.SetChatBlockedParams{ID: c.ID, Blocked: blocked})
}

// say queues a message of Pendra's own words.
func (c *chat) say(ctx context.Context, paragraphs ...say.Phrase) error {
	l := letter.New(c.language)
	for _, paragraph := range paragraphs {
		l.Line(c.language.Say(paragraph))
		l.Gap()
	}
	return c.queue(ctx, c.bots.DB.Queries, l.Messages(), nil)
}

// queue adds messages to those that wait for the courier. If asked is set, the last one is that question.
func (c *chat) queue(ctx context.Context, q *store.Queries, messages []letter.Message, asked *question) (err error) {
	for i, message := range messages {
		note := store.AddNoteParams{TeamID: c.TeamID, ChatID: c.ID}
		if note.Message, err = json.Marshal(message); err != nil {
			return err
		}
		if asked != nil && i == len(messages)-1 {
			if note.Question, err = json.Marshal(asked); err != nil {
				return err
			}
		}
		if err := q.AddNote(ctx, note); err != nil {
			return err
		}
	}
	return nil
}

// Listen is an alarms.Listener. A proposal in trouble needs no alarm here, since it is sent again whole.
func (b *Bots) Listen(ctx context.Context, q *store.Queries, team uuid.UUID, standing []alarms.Alarm) (told bool, err error) {
	rows, err := q.ListChats(ctx, team)
	if err != nil {
		return false, err
	}
	for _, row := range rows {
		if row.Blocked {
			continue
		}
		c, err := b.chatAt(row)
		if err != nil {
			return false, err
		}
		untold, err := alarms.Untold(ctx, q, team, c.ID, standing)
		if err != nil {
			return false, err
		}
		l := letter.New(c.language)
		for _, alarm := range untold {
			l.Explained(warningSign+alarm.Headline(c.language, c.zone), c.language.Say(alarm.Cause))
			if alarm.Said.Text != "" {
				c.writeRemark(l, c.T("The comment"), alarm.Said)
			}
			l.Line(b.PanelURL + alarm.Path())
			l.Gap()
		}
		if err := c.queue(ctx, q, l.Messages(), nil); err != nil {
			return false, err
		}
		told = told || len(untold) > 0
	}
	return told, nil
}
