package bot

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"uuid"

	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/queue/bot/letter"
	"github.com/pendra/pendra/services/queue/delivery/telegram/botapi"
	"github.com/pendra/pendra/services/queue/review"
	"github.com/pendra/pendra/services/queue/store"
)

const (
	mostListed = 10
	// backlogBatch is how many proposals of a backlog are sent for one asking.
	backlogBatch = 5
)

// waitingStates are those in which a proposal needs a person.
var waitingStates = []string{proposal.Pending, proposal.Failed, proposal.Unconfirmed}

func help() say.Phrase {
	return say.F("Each proposal arrives here whole, with buttons to approve, schedule, edit or reject it. " +
		"Quoted text can come from an agent, a source or a platform, and the rest is Pendra’s. Send /queue to list what waits.")
}

// welcome sends a small backlog, and only lists a large one.
func (c *chat) welcome(ctx context.Context) error {
	if err := c.say(ctx, say.F("Paired. You decide here as %s, in the team %s.", c.MemberName, c.TeamName), help()); err != nil {
		return err
	}
	count, err := c.countWaiting(ctx)
	if err != nil {
		return err
	}
	if count > backlogBatch {
		return c.list(ctx, count, "")
	}
	_, err = c.sendBacklog(ctx)
	return err
}

func (c *chat) tellOfReturn(ctx context.Context) error {
	count, err := c.countWaiting(ctx)
	if err != nil || count == 0 {
		return err
	}
	return c.list(ctx, count, c.T("Pendra was away, and may have missed a tap. The buttons above work again."))
}

func (c *chat) listWaiting(ctx context.Context) error {
	count, err := c.countWaiting(ctx)
	if err != nil {
		return err
	} else if count == 0 {
		return c.say(ctx, say.F("Nothing waits for a decision."))
	}
	return c.list(ctx, count, "")
}

func (c *chat) countWaiting(ctx context.Context) (count int, err error) {
	counts, err := c.bots.Review.Counts(ctx, c.TeamID)
	for _, state := range waitingStates {
		count += counts[state]
	}
	return count, err
}

// list shortens the texts, so its buttons only fetch a proposal and decide nothing.
func (c *chat) list(ctx context.Context, count int, preface string) error {
	const mostCounted, longestOpening = 1000, 80
	rows, err := c.bots.DB.ListWaiting(ctx, store.ListWaitingParams{TeamID: c.TeamID, Most: mostListed})
	if err != nil {
		return err
	}
	l := letter.New(c.language)
	l.Line(preface)
	l.Gap()
	if count > mostCounted {
		l.Heading(c.T("Over %s proposals wait for a decision", c.language.Number(mostCounted)))
	} else {
		l.Heading(c.language.Say(say.N(count, "%d proposal waits for a decision", "%d proposals wait for a decision")))
	}
	l.Gap()
	var numbers []botapi.Button
	for i, row := range rows {
		subject := row.Account
		if row.Account == "" {
			subject, row.Opening = c.language.Say(review.TitleOf(row.Kind, "")), row.Document.Parts()[0]
		}
		opening, cut := prose.Shorten(strings.Join(strings.Fields(row.Opening), " "), longestOpening)
		if cut {
			opening += "…"
		}
		number := strconv.Itoa(i + 1)
		l.Quote(number+". "+subject+" · "+c.language.Say(proposal.Title(row.State)), opening)
		numbers = append(numbers, order{verb: fetch, subject: row.ID}.button(number))
	}
	l.Gap()
	l.Line(c.T("Tap a number to get that proposal whole."))
	messages := l.Messages()
	last := &messages[len(messages)-1]
	if last.Buttons = slices.Collect(slices.Chunk(numbers, 5)); count > backlogBatch {
		last.Buttons = append(last.Buttons, row(order{verb: fetchBacklog}.button(c.T("Send %d that I have not seen", backlogBatch))))
	}
	return c.queue(ctx, c.bots.DB.Queries, messages, nil)
}

func (c *chat) sendBacklog(ctx context.Context) (toast say.Phrase, err error) {
	wanted, err := c.bots.DB.WantUnshown(ctx, store.WantUnshownParams{TeamID: c.TeamID, ChatID: c.ID, Most: backlogBatch})
	if wanted == 0 {
		toast = say.F("Everything that waits has been sent to this chat.")
	}
	return toast, err
}

// fetch has a proposal sent whole, in place of any earlier showing.
func (c *chat) fetch(ctx context.Context, id uuid.UUID) error {
	p, err := c.bots.Review.Get(ctx, c.TeamID, id)
	if err != nil {
		return err
	} else if !isWaiting(p) {
		return refusal.New(refusal.Conflict, "", "That one no longer waits. Its state is: %s.", p.StateTitle())
	}
	return c.showAnew(ctx, id)
}

func (c *chat) showAnew(ctx context.Context, id uuid.UUID) error {
	return c.bots.DB.Change(ctx, func(q *store.Queries) error {
		if err := q.ReplaceShowing(ctx, store.ReplaceShowingParams{ChatID: c.ID, ProposalID: id}); err != nil {
			return err
		}
		return q.WantShowing(ctx, store.WantShowingParams{TeamID: c.TeamID, ChatID: c.ID, ProposalID: id})
	})
}
