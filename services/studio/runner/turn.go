package runner

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/studio/model"
	"github.com/pendra/pendra/services/studio/store"
)

const (
	// leastOutput is the least room for which a turn is worth starting.
	leastOutput = 256
	// bytesInAToken errs towards too many tokens for English, and is about right for JSON and Turkish.
	bytesInAToken = 3

	modelTries = 6
	firstWait  = time.Second
	// longestWait is the most that a provider's Retry-After is waited for.
	longestWait = 2 * time.Minute
)

// ask gets the model's next turn, and waits out a provider that is busy.
func (c *conversation) ask(ctx context.Context, output int) (model.Reply, error) {
	for try, wait := 1, firstWait; ; try, wait = try+1, 2*wait {
		reply, err := c.askOnce(ctx, output)
		failure, failed := errors.AsType[*model.Failure](err)
		switch {
		case !failed:
			return reply, err
		case !failure.Passing:
			return reply, failStep(failure.Reason)
		case failure.RetryAfter > longestWait:
			return reply, failStep(say.Join(failure.Reason, say.F("It asks for a wait of over %d minutes.", int(longestWait.Minutes()))))
		case try == modelTries:
			return reply, failStep(say.Join(failure.Reason, say.F("Pendra tried %d times.", try)))
		}
		if err := c.recordSlip(ctx, failure.Reason); err != nil {
			return reply, err
		}
		if failure.RetryAfter == 0 {
			failure.RetryAfter = wait + rand.N(wait/4)
		}
		if err := pause(ctx, failure.RetryAfter); err != nil {
			return reply, err
		}
	}
}

// askOnce sets tokens aside before the request, and puts the provider's count in their place after it.
func (c *conversation) askOnce(ctx context.Context, output int) (model.Reply, error) {
	reading := c.estimate()
	granted, err := c.db.ReserveTurn(ctx, store.ReserveTurnParams{
		Lease: c.lease, StepID: c.step.ID, Reading: int64(reading), LeastOutput: leastOutput, MostOutput: int32(output),
	})
	if err != nil {
		return model.Reply{}, err
	} else if granted.Reached != "" {
		return model.Reply{}, failRun(c.limitReached(granted.Reached))
	}
	c.request.MaxTokens = int(granted.Output)
	reply, err := c.client.Reply(ctx, c.request)
	used := reply.Usage
	if err != nil && ctx.Err() != nil {
		used.Input = reading // A provider may bill a request that was hung up on.
	}
	settling, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastWords)
	defer cancel()
	if err := c.db.SettleTurn(settling, store.SettleTurnParams{
		StepID: c.step.ID, ReservedAt: granted.At, Reserved: int64(reading) + int64(granted.Output), TokensIn: believable(used.Input), TokensOut: believable(used.Output),
	}); err != nil {
		c.Log.Warn("a turn's tokens were not counted, so all that was set aside stands", "run", c.id, "error", err)
	}
	return reply, err
}

// believable keeps a provider's count from giving tokens back, or from overflowing a sum.
func believable(tokens int) int64 { return int64(min(max(tokens, 0), 100_000_000)) }

// estimate gives the tokens that the next request has the model read.
func (c *conversation) estimate() int {
	bytes := 0
	if c.countedMessages == 0 {
		bytes = len(c.request.System)
		for _, tool := range c.request.Tools {
			bytes += len(tool.Description) + len(tool.Schema)
		}
	}
	for _, message := range c.request.Messages[c.countedMessages:] {
		bytes += len(message.Text)
		for _, result := range message.Results {
			bytes += len(result.Text)
		}
	}
	return int(believable(c.counted)) + bytes/bytesInAToken
}

// limitReached words what reserve_turn names.
func (c *conversation) limitReached(name string) say.Phrase {
	tomorrow := say.F("The day ends at midnight UTC.")
	switch name {
	case "day_tokens":
		return say.Join(say.F("The next turn would pass the team’s limit of %d tokens a day.", c.limits.DayTokens), tomorrow)
	case "day_turns":
		return say.Join(say.F("The team reached its daily limit on turns, which is %d.", c.limits.DayTurns), tomorrow)
	case "day_minutes":
		return say.Join(say.F("The team reached its daily limit on minutes, which is %d.", c.limits.DayMinutes), tomorrow)
	default:
		return say.F("The next turn would pass the run’s limit of %d tokens.", c.limits.RunTokens)
	}
}
