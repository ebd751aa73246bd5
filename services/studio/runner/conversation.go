package runner

import (
	"context"
	"fmt"
	"unicode/utf8"

	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/stage"
	"github.com/pendra/pendra/services/studio/model"
	"github.com/pendra/pendra/services/studio/store"
)

const (
	// mostSlips is how many turns in a row may achieve nothing.
	mostSlips = 4
	maxNotes  = 20000
	// A turn's output, reasoning included, begins at usualOutput and doubles after a cut.
	usualOutput = 8192
	mostOutput  = 2 * usualOutput
)

// conversation is one step's context. Nothing of it outlasts the step but its result and its events.
type conversation struct {
	*job
	step    stage.Step
	client  model.Client
	gateway connection
	request model.Request
	// counted is how many tokens the first countedMessages came to, by the provider's count.
	counted, countedMessages int
	// made counts the calls, by tool and arguments, since the last one that stored something.
	made map[string]int
}

// outcome is what a turn comes to.
type outcome struct {
	// result ends the step. Until there is one, next is the answer to the model.
	result []string
	next   model.Message
	// slip says why the turn achieved nothing, if so.
	slip say.Phrase
}

// hold talks with the model until it gives its result, or meets a limit.
func (c *conversation) hold(ctx context.Context) ([]string, error) {
	output, slips := usualOutput, 0
	// A resumed step has had some of its turns.
	for left := c.limits.StageTurns - c.step.Turns; left > 0; left-- {
		if left == 1 {
			c.tell("This is your last turn. Give your result now.")
		}
		reply, err := c.ask(ctx, output)
		if err != nil {
			return nil, err
		}
		turn, err := c.take(ctx, reply)
		if err != nil || turn.result != nil {
			return turn.result, err
		}
		if slips++; turn.slip.IsZero() {
			slips = 0
		} else if slips == mostSlips {
			return nil, failStep(say.Join(say.F("The model did not correct itself in %d turns.", mostSlips), turn.slip))
		}
		if reply.Stop == model.CutOff {
			output = mostOutput
			c.tell(turn.next.Text)
		} else {
			c.request.Messages = append(c.request.Messages, reply.Message, turn.next)
			c.counted, c.countedMessages = reply.Usage.Input+reply.Usage.Output, len(c.request.Messages)-1
		}
	}
	return nil, failStep(say.N(c.limits.StageTurns, "The stage reached its limit of %d turn.", "The stage reached its limit of %d turns."))
}

// tell adds to the message that the model is about to get.
func (c *conversation) tell(text string) {
	last := &c.request.Messages[len(c.request.Messages)-1]
	last.Text = prose.Tidy(last.Text + "\n\n" + text)
}

func (c *conversation) take(ctx context.Context, reply model.Reply) (outcome, error) {
	notes := prose.Tidy(prose.Storable(reply.Message.Text))
	switch length := utf8.RuneCountInString(notes); {
	case reply.Stop == model.Refused:
		return outcome{}, failStep(say.F("The model, or its provider’s filter, declined the task."))
	case reply.Stop == model.CutOff:
		return c.correct(ctx, say.F("The model’s answer was cut off."), "Your last answer was cut off for its length, and is lost. Give a shorter one, with fewer calls.")
	case reply.Stop == model.WantsTools:
		return c.answerCalls(ctx, reply.Message.Calls)
	case c.step.Gives == stage.Post:
		return c.correct(ctx, say.F("The model ended without handing in a post."), endWithPost)
	case length > maxNotes:
		return c.correct(ctx, say.F("The model’s notes were too long."), fmt.Sprintf("That has %d characters, and the limit is %d. Give it again, shorter.", length, maxNotes))
	case notes == "" && c.run.Kind == stage.Draft:
		return c.correct(ctx, say.F("The model’s answer was empty."), endWithNotes)
	default:
		return outcome{result: []string{notes}}, nil
	}
}

func (c *conversation) correct(ctx context.Context, slip say.Phrase, advice string) (outcome, error) {
	return outcome{slip: slip, next: model.Message{Text: advice}}, c.recordSlip(ctx, slip)
}

func (c *conversation) recordSlip(ctx context.Context, slip say.Phrase) error {
	return c.addEvent(ctx, store.AddStepEventParams{Kind: stage.Slip, Problem: slip.Stored()})
}

func (c *conversation) record(ctx context.Context, kind string, call model.Call, got answer) error {
	return c.addEvent(ctx, store.AddStepEventParams{
		Kind: kind, Tool: clip(call.Name, 99), Arguments: clip(string(call.Arguments), 1999), Code: got.Code, Problem: got.why.Stored(),
	})
}

func (c *conversation) addEvent(ctx context.Context, event store.AddStepEventParams) error {
	event.Lease, event.StepID = c.lease, c.step.ID
	err := c.db.AddStepEvent(ctx, event)
	c.Emit(reach.RunAdvanced, c.id)
	return err
}

// clip makes a model's words fit a column, and shows where it cut them.
func clip(text string, limit int) string {
	text, cut := prose.Shorten(prose.Storable(text), limit)
	if cut {
		text += "…"
	}
	return text
}
