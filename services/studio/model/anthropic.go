package model

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/anthropics/anthropic-sdk-go"
	"github.com/anthropics/anthropic-sdk-go/option"
	"github.com/anthropics/anthropic-sdk-go/packages/param"
	"github.com/tidwall/gjson"
)

// anthropicFormat is the Messages API. It makes the SDK's services singly, since
// anthropic.NewClient reads the environment and links every other service in.
type anthropicFormat struct{}

func (anthropicFormat) options(x *exchange) []option.RequestOption {
	options := []option.RequestOption{
		option.WithBaseURL(x.URL + "/"), option.WithHTTPClient(x), option.WithMaxRetries(0), option.WithoutOpenTelemetry(),
		// The caller's context is the real limit. Given none here, the SDK refuses a large max_tokens unless it streams.
		option.WithRequestTimeout(time.Hour),
	}
	if x.Key != "" {
		options = append(options, option.WithAPIKey(x.Key))
	}
	return options
}

func (a anthropicFormat) reply(ctx context.Context, x *exchange, r Request) (Reply, error) {
	messages := anthropic.NewMessageService(a.options(x)...)
	answer, err := messages.New(ctx, a.request(r))
	if err != nil {
		return Reply{}, err
	}
	if answer == nil || !answer.JSON.Content.Valid() {
		return Reply{}, errNotTheAPI
	}
	used := answer.Usage
	reply := Reply{Usage: Usage{Input: int(used.InputTokens + used.CacheCreationInputTokens + used.CacheReadInputTokens), Output: int(used.OutputTokens)}}
	switch answer.StopReason {
	case anthropic.StopReasonMaxTokens, anthropic.StopReasonModelContextWindowExceeded, anthropic.StopReasonPauseTurn:
		reply.Stop = CutOff
	case anthropic.StopReasonRefusal:
		reply.Stop = Refused
	}
	message := &reply.Message
	for i, block := range answer.Content {
		kept := json.RawMessage(block.RawJSON())
		switch block.Type {
		case "text":
			// The API writes blank blocks, and refuses them. It also refuses reasoning that has moved.
			if message.Text += block.Text; isBlank(block.Text) && !slices.ContainsFunc(answer.Content[i:], isReasoning) {
				continue
			}
			kept, err = json.Marshal(anthropic.NewTextBlock(filled(block.Text)))
		case "tool_use":
			kept, err = json.Marshal(a.toolUse(message.addCall(block.ID, block.Name, string(block.Input))))
		}
		if err != nil {
			return Reply{}, err
		}
		message.blocks = append(message.blocks, kept)
	}
	return reply, nil
}

func isReasoning(block anthropic.ContentBlockUnion) bool {
	return block.Type == "thinking" || block.Type == "redacted_thinking"
}

func (a anthropicFormat) request(r Request) anthropic.MessageNewParams {
	request := anthropic.MessageNewParams{Model: r.Model, MaxTokens: int64(r.MaxTokens)}
	if !isBlank(r.System) {
		request.System = []anthropic.TextBlockParam{{Text: r.System}}
	}
	for _, tool := range r.Tools {
		request.Tools = append(request.Tools, anthropic.ToolUnionParam{OfTool: &anthropic.ToolParam{
			Name: tool.Name, Description: anthropic.String(tool.Description), InputSchema: param.Override[anthropic.ToolInputSchemaParam](tool.Schema),
		}})
	}
	// Each turn of a tool loop reads the one before from the cache. A lone turn would only pay for the write.
	if len(r.Tools) > 0 {
		request.CacheControl = anthropic.NewCacheControlEphemeralParam()
	}
	for _, m := range r.Messages {
		if m.FromModel {
			request.Messages = append(request.Messages, anthropic.NewAssistantMessage(a.content(m)...))
		} else {
			request.Messages = append(request.Messages, anthropic.NewUserMessage(a.content(m)...))
		}
	}
	return request
}

func (a anthropicFormat) content(m Message) (content []anthropic.ContentBlockParamUnion) {
	if m.blocks != nil {
		for _, block := range m.blocks {
			content = append(content, param.Override[anthropic.ContentBlockParamUnion](block))
		}
		return content
	}
	// Results must come before any text.
	for _, result := range m.Results {
		content = append(content, anthropic.NewToolResultBlock(result.CallID, filled(result.Text), result.IsError))
	}
	if words := m.words(); words != "" {
		content = append(content, anthropic.NewTextBlock(words))
	}
	for _, call := range m.Calls {
		content = append(content, a.toolUse(call))
	}
	return content
}

func (anthropicFormat) toolUse(call Call) anthropic.ContentBlockParamUnion {
	call = call.sendable()
	return anthropic.NewToolUseBlock(call.ID, call.Arguments, call.Name)
}

// models keeps the API's order, which is newest first.
func (a anthropicFormat) models(ctx context.Context, x *exchange) (names []string, err error) {
	models := anthropic.NewModelService(a.options(x)...)
	page, err := models.List(ctx, anthropic.ModelListParams{Limit: anthropic.Int(maxModels)})
	if err != nil {
		return nil, err
	}
	if !gjson.GetBytes(x.answer, "data").Exists() {
		return nil, errNotTheAPI
	}
	for _, model := range page.Data {
		names = append(names, model.ID)
	}
	return names, nil
}
