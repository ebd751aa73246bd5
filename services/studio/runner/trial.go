package runner

import (
	"context"
	"errors"
	"slices"
	"time"
	"uuid"

	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/studio/model"
)

const (
	listingTimeout = 5 * time.Second
	// trialTimeout ends before queue-svc stops waiting.
	trialTimeout = 35 * time.Second
	mostModels   = 1000
)

// Try has a provider's model take one small turn with a tool. The problem is zero if it did.
func (r *Runner) Try(ctx context.Context, team, provider uuid.UUID) (models []string, problem say.Phrase, err error) {
	client, name, err := r.ClientOf(ctx, team, provider)
	if ended, ok := errors.AsType[*ending](err); ok {
		return nil, ended.why, nil
	} else if err != nil {
		return nil, problem, err
	}
	listing, cancel := context.WithTimeout(ctx, listingTimeout)
	defer cancel()
	models, err = client.Models(listing)
	models = slices.DeleteFunc(models[:min(len(models), mostModels)], func(listed string) bool { return clip(listed, 199) != listed })
	var reply model.Reply
	if name != "" {
		// Not every server lists its models, so only the turn counts.
		trial, cancel := context.WithTimeout(ctx, trialTimeout)
		defer cancel()
		reply, err = client.Reply(trial, model.Request{
			Model: name, MaxTokens: usualOutput, Tools: []model.Tool{submitPost},
			Messages: []model.Message{{Text: `This is a test of the connection. Call ` + submitTool + ` with the text "Hello".`}},
		})
	}
	switch failure, failed := errors.AsType[*model.Failure](err); {
	case failed:
		problem = failure.Reason
	case err != nil:
		problem = say.F("The provider did not answer in time. A local model may still be loading, so test it again.")
	case name == "":
		problem = say.F("The provider answers. Now name one of its models.")
	case reply.Stop == model.Finished || reply.Stop == model.Refused:
		problem = say.F("The model answered, but did not use the tool that it was asked to. The stages need a model that can call tools.")
	}
	return models, problem, nil
}
