package model

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"

	"github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"
)

// inlineReasoning is how a reasoning model's text starts on a server that does not set its thoughts apart.
var inlineReasoning = regexp.MustCompile(`(?s)^\s*<think>.*?(</think>\s*|$)`)

// byMistral names the models whose templates refuse a user's message straight after a tool's.
var byMistral = regexp.MustCompile(`(?i)(mi|mini|magi|dev|code)stral|[mp]ixtral`)

func chat(ctx context.Context, sdk *openai.Client, x *exchange, r Request) (Reply, error) {
	var request openai.ChatCompletionRequest
	request, x.additions = chatRequest(r)
	answer, err := sdk.CreateChatCompletion(ctx, request)
	if err != nil {
		return Reply{}, err
	}
	if len(answer.Choices) == 0 {
		return Reply{}, errNotTheAPI
	}
	choice := answer.Choices[0]
	text := choice.Message.Content
	for _, part := range choice.Message.MultiContent {
		text += part.Text
	}
	reply := Reply{
		Message: Message{Text: cmp.Or(inlineReasoning.ReplaceAllString(text, ""), choice.Message.Refusal), fields: reasoningOf(x.answer, len(choice.Message.ToolCalls))},
		Usage:   Usage{Input: answer.Usage.PromptTokens, Output: answer.Usage.CompletionTokens},
	}
	for _, call := range choice.Message.ToolCalls {
		reply.Message.addCall(call.ID, call.Function.Name, call.Function.Arguments)
	}
	switch {
	case choice.Message.Refusal != "", choice.FinishReason == openai.FinishReasonContentFilter:
		reply.Stop = Refused
	case choice.FinishReason == openai.FinishReasonLength:
		reply.Stop = CutOff
	}
	return reply, nil
}

// reasoningOf finds what servers want back in a tool loop: DeepSeek's and llama.cpp's reasoning_content,
// Ollama's reasoning, OpenRouter's reasoning_details, and Gemini's signature on a call.
func reasoningOf(answer []byte, calls int) map[string]json.RawMessage {
	paths := []string{"reasoning_content", "reasoning", "reasoning_details"}
	for i := range calls {
		paths = append(paths, fmt.Sprintf("tool_calls.%d.extra_content", i))
	}
	message, fields := gjson.GetBytes(answer, "choices.0.message"), map[string]json.RawMessage{}
	for _, path := range paths {
		if found := message.Get(path); found.Type != gjson.Null {
			fields[path] = json.RawMessage(found.Raw)
		}
	}
	return fields
}

func chatRequest(r Request) (request openai.ChatCompletionRequest, additions map[string]json.RawMessage) {
	// Ollama ignores max_completion_tokens, and OpenAI's reasoning models refuse max_tokens.
	request = openai.ChatCompletionRequest{Model: r.Model, MaxTokens: r.MaxTokens}
	if openai.NewReasoningValidator().Validate(request) != nil {
		request.MaxTokens, request.MaxCompletionTokens = 0, r.MaxTokens
	}
	for _, tool := range r.Tools {
		tool.Schema = withBoundsInWords(tool.Schema)
		request.Tools = append(request.Tools, openai.Tool{Type: openai.ToolTypeFunction, Function: new(tool.function())})
	}
	add := func(m openai.ChatCompletionMessage) { request.Messages = append(request.Messages, m) }
	if !isBlank(r.System) {
		add(openai.ChatCompletionMessage{Role: openai.ChatMessageRoleSystem, Content: r.System})
	}
	additions = map[string]json.RawMessage{}
	for _, m := range r.Messages {
		for _, result := range m.Results {
			add(openai.ChatCompletionMessage{Role: openai.ChatMessageRoleTool, ToolCallID: result.CallID, Content: result.marked()})
		}
		for path, value := range m.fields {
			additions[fmt.Sprintf("messages.%d.%s", len(request.Messages), path)] = value
		}
		switch words := m.words(); {
		case m.FromModel:
			add(openai.ChatCompletionMessage{Role: openai.ChatMessageRoleAssistant, Content: words, ToolCalls: chatCalls(m.Calls)})
		case words != "":
			if len(m.Results) > 0 && byMistral.MatchString(r.Model) {
				add(openai.ChatCompletionMessage{Role: openai.ChatMessageRoleAssistant, Content: "I have read the results."})
			}
			add(openai.ChatCompletionMessage{Role: openai.ChatMessageRoleUser, Content: words})
		}
	}
	return request, additions
}

func chatCalls(calls []Call) (sent []openai.ToolCall) {
	for _, call := range calls {
		call = call.sendable()
		sent = append(sent, openai.ToolCall{ID: call.ID, Type: openai.ToolTypeFunction, Function: openai.FunctionCall{Name: call.Name, Arguments: string(call.Arguments)}})
	}
	return sent
}
