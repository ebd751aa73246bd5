package model

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

const (
	maxModels    = 1000
	maxNameBytes = 200

	// bytesPerToken is less than in English prose, so that an estimate errs towards stopping.
	bytesPerToken = 3
	// maxCountedTokens is beyond any context window, and keeps sums of a server's figures from overflowing.
	maxCountedTokens = 20_000_000
)

// format is one provider's API. Its methods make one request, through x.
type format interface {
	// reply leaves Stop at Finished unless the turn was cut off or refused.
	reply(ctx context.Context, x *exchange, r Request) (Reply, error)
	models(ctx context.Context, x *exchange) ([]string, error)
}

type client struct {
	provider Provider
	web      *http.Client
	format   format
}

func (c client) Reply(ctx context.Context, r Request) (Reply, error) {
	x := &exchange{Provider: c.provider, web: c.web, model: r.Model}
	reply, err := c.format.reply(ctx, x, r)
	if err != nil {
		var billed Usage
		if x.accepted {
			billed = Usage{Input: counted(0, x.sent), Output: min(counted(0, len(x.answer)), r.MaxTokens)}
		}
		return Reply{Usage: billed}, x.explain(ctx, err)
	}
	reply.Usage = Usage{Input: counted(reply.Usage.Input, x.sent), Output: counted(reply.Usage.Output, reply.Message.size())}
	switch {
	case reply.Stop == Finished && len(reply.Message.Calls) > 0:
		// Some servers give "stop" as the reason for a turn with calls.
		reply.Stop = WantsTools
	case reply.Stop != Finished || isBlank(reply.Message.Text):
		// Reasoning that led to nothing is refused when it is sent back.
		reply.Message = Message{Text: reply.Message.Text}
	}
	reply.Message.FromModel = true
	return reply, nil
}

func counted(reported, bytes int) int {
	if reported > 0 {
		return min(reported, maxCountedTokens)
	}
	return (bytes + bytesPerToken - 1) / bytesPerToken
}

func (c client) Models(ctx context.Context) ([]string, error) {
	x := &exchange{Provider: c.provider, web: c.web}
	names, err := c.format.models(ctx, x)
	if err != nil {
		return nil, x.explain(ctx, err)
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		return isBlank(name) || len(name) > maxNameBytes || strings.ContainsFunc(name, func(r rune) bool { return !strconv.IsPrint(r) })
	})
	return names[:min(len(names), maxModels)], nil
}
