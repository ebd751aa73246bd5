package model

import (
	"context"
	"encoding/json"

	"github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"
)

// minOutputTokens is the lowest limit that Responses takes.
const minOutputTokens = 16

func respond(ctx context.Context, sdk *openai.Client, x *exchange, r Request) (Reply, error) {
	answer, err := sdk.CreateResponse(ctx, responsesRequest(r))
	if err != nil {
		return Reply{}, err
	}
	if answer.Output == nil {
		return Reply{}, errNotTheAPI
	}
	var reply Reply
	if answer.Usage != nil {
		reply.Usage = Usage{Input: answer.Usage.InputTokens, Output: answer.Usage.OutputTokens}
	}
	if answer.Status == openai.ResponseStatusIncomplete {
		reply.Stop = CutOff
	}
	if answer.IncompleteDetails != nil && answer.IncompleteDetails.Reason == "content_filter" {
		reply.Stop = Refused
	}
	for _, item := range gjson.GetBytes(x.answer, "output").Array() {
		if err := reply.addItem(json.RawMessage(item.Raw)); err != nil {
			return Reply{}, err
		}
	}
	return reply, nil
}

func (r *Reply) addItem(raw json.RawMessage) (err error) {
	var item openai.ResponseOutputItem
	if err := json.Unmarshal(raw, &item); err != nil {
		return err
	}
	switch item.Type {
	case "message":
		for _, part := range item.Content {
			if r.Message.Text += part.Text + part.Refusal; part.Type == "refusal" {
				r.Stop = Refused
			}
		}
	case "function_call":
		raw, err = json.Marshal(functionCall(item.ID, r.Message.addCall(item.CallID, item.Name, item.Arguments)))
	}
	r.Message.blocks = append(r.Message.blocks, raw)
	return err
}

func functionCall(itemID string, call Call) openai.ResponseOutputItem {
	call = call.sendable()
	return openai.ResponseOutputItem{Type: "function_call", ID: itemID, CallID: call.ID, Name: call.Name, Arguments: string(call.Arguments)}
}

func responsesRequest(r Request) openai.CreateResponseRequest {
	request := openai.CreateResponseRequest{
		Model: r.Model, Instructions: r.System, MaxOutputTokens: max(r.MaxTokens, minOutputTokens),
		// OpenAI is not asked to keep the conversation, so the reasoning travels in it.
		Store: new(false), Include: []openai.ResponseInclude{openai.ResponseIncludeReasoningEncryptedContent},
	}
	for _, tool := range r.Tools {
		function := openai.NewResponseFunctionTool(tool.function())
		// Strict is the default here, and makes every optional argument a required one.
		function.Parameters["strict"] = false
		request.Tools = append(request.Tools, function)
	}
	var input []any
	for _, m := range r.Messages {
		input = append(input, responsesItems(m)...)
	}
	request.Input = input
	return request
}

func responsesItems(m Message) (items []any) {
	if m.blocks != nil {
		for _, block := range m.blocks {
			items = append(items, block)
		}
		return items
	}
	for _, result := range m.Results {
		items = append(items, openai.ResponseFunctionCallOutput{Type: "function_call_output", CallID: result.CallID, Output: result.marked()})
	}
	role := openai.ChatMessageRoleUser
	if m.FromModel {
		role = openai.ChatMessageRoleAssistant
	}
	if words := m.words(); words != "" {
		items = append(items, openai.ResponseInputMessage{Role: role, Content: words})
	}
	for _, call := range m.Calls {
		items = append(items, functionCall("", call))
	}
	return items
}
