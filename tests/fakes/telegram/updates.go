package telegram

import (
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"time"
)

const (
	// longestPoll is shorter than any client asks for, which Telegram is free to be.
	longestPoll = 2 * time.Second
	mostUpdates = 100
)

// inbox holds a bot's updates until a poll confirms them.
type inbox struct {
	updates, confirmed []update
	lastUpdate         int64
	webhook            string
	// polls counts those that began, so that a waiting one can see that it was overtaken.
	polls, conflicts int
	// presses are the answers by a press's id: nil while there is none.
	presses map[string]*Answer
}

type update struct {
	id      int64
	kind    string
	content object
	// redelivered is given out whatever the offset, as after a confirmation that was lost.
	redelivered bool
}

// Answer is what a bot said to a press.
type Answer struct {
	Text  string
	Alert bool
}

func newInbox() inbox { return inbox{lastUpdate: 800_000, presses: map[string]*Answer{}} }

func (i *inbox) push(kind string, content object) {
	i.lastUpdate++
	i.updates = append(i.updates, update{id: i.lastUpdate, kind: kind, content: content})
}

func conflict(description string) *refusal {
	return &refusal{status: http.StatusConflict, description: "Conflict: " + description}
}

// getUpdates lets go of the fake's lock while it waits. As on Telegram, a second poll ends the first with a 409.
func (f *Fake) getUpdates(c call) (any, *refusal) {
	var kinds []string
	if refused := c.nested("allowed_updates", &kinds); refused != nil || len(kinds) == 0 {
		f.world.Complain("telegram: a poll without allowed_updates keeps whatever list another program last sent")
	}
	offset, _ := strconv.ParseInt(c.values["offset"], 10, 64)
	seconds, _ := strconv.Atoi(c.values["timeout"])
	limit, _ := strconv.Atoi(c.values["limit"])
	if limit < 1 || limit > mostUpdates {
		limit = mostUpdates
	}
	in := &c.bot.inbox
	in.updates = slices.DeleteFunc(in.updates, func(u update) bool {
		if u.id < offset && !u.redelivered {
			in.confirmed = append(in.confirmed, u)
			return true
		}
		return !slices.Contains(kinds, u.kind)
	})
	in.polls++
	mine, end := in.polls, time.Now().Add(min(time.Duration(seconds)*time.Second, longestPoll))
	for {
		switch {
		case f.bots[c.token] == nil:
			return nil, unauthorized
		case in.webhook != "":
			return nil, conflict("can't use getUpdates method while webhook is active; use deleteWebhook to delete the webhook first")
		case in.polls != mine:
			in.conflicts++
			return nil, conflict("terminated by other getUpdates request; make sure that only one bot instance is running")
		case len(in.updates) > 0 || !time.Now().Before(end):
			batch := []object{}
			for i, u := range in.updates[:min(len(in.updates), limit)] {
				batch, in.updates[i].redelivered = append(batch, object{"update_id": u.id, u.kind: u.content}), false
			}
			return batch, nil
		}
		f.mu.Unlock()
		time.Sleep(10 * time.Millisecond)
		f.mu.Lock()
	}
}

func (*Fake) getWebhookInfo(c call) (any, *refusal) {
	return object{"url": c.bot.webhook, "has_custom_certificate": false, "pending_update_count": len(c.bot.updates)}, nil
}

func (*Fake) deleteWebhook(c call) (any, *refusal) {
	c.bot.webhook = ""
	return true, nil
}

var commandForm = regexp.MustCompile(`^[a-z0-9_]{1,32}$`)

func (f *Fake) setMyCommands(c call) (any, *refusal) {
	var commands []struct{ Command, Description string }
	if refused := c.nested("commands", &commands); refused != nil {
		return nil, f.wrong(refused)
	}
	for _, command := range commands {
		if length := len([]rune(command.Description)); !commandForm.MatchString(command.Command) || length < 1 || length > 256 {
			return nil, f.wrong(badRequest("BOT_COMMAND_INVALID"))
		}
	}
	return true, nil
}

func (f *Fake) answerCallbackQuery(c call) (any, *refusal) {
	id := c.values["callback_query_id"]
	if earlier, open := c.bot.presses[id]; !open || earlier != nil {
		return nil, badRequest("query is too old and response timeout expired or query ID is invalid")
	}
	if len([]rune(c.values["text"])) > 200 {
		return nil, f.wrong(badRequest("MESSAGE_TOO_LONG"))
	}
	c.bot.presses[id] = &Answer{c.values["text"], c.values["show_alert"] == "true"}
	return true, nil
}

// wrong also fails the test, for a refusal that no right client gets.
func (f *Fake) wrong(refused *refusal) *refusal {
	f.world.Complain("telegram: %s", refused.description)
	return refused
}
