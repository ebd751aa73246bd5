package models

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"strings"
)

type openAI struct{}

func (openAI) admit(header http.Header, key string) (int, string) {
	if given := header.Get("Authorization"); given != "Bearer "+key {
		return http.StatusUnauthorized, "Incorrect API key provided: " + strings.TrimPrefix(given, "Bearer ")
	}
	return 0, ""
}

func openAIError(kind string, code any, message string) object {
	return object{"error": object{"message": message, "type": kind, "param": nil, "code": code}}
}

func (openAI) problem(status int, message string) object {
	switch {
	case status == http.StatusUnauthorized:
		return openAIError("invalid_request_error", "invalid_api_key", message)
	case status == http.StatusTooManyRequests:
		return openAIError("requests", "rate_limit_exceeded", message)
	case status >= http.StatusInternalServerError:
		return openAIError("server_error", nil, message)
	default:
		return openAIError("invalid_request_error", nil, message)
	}
}

func (openAI) noSuchModel(name string) object {
	return openAIError("invalid_request_error", "model_not_found", "The model `"+name+"` does not exist or you do not have access to it.")
}

func (openAI) list() object {
	var data []object
	for _, name := range []string{Small, "text-embedding-3-small", Large} {
		data = append(data, object{"object": "model", "id": name, "created": 1767225600, "owned_by": "system"})
	}
	return object{"object": "list", "data": data}
}

// markedResult reads a result of a format that has no flag for errors, by the mark that Pendra gives them.
func (c *conversation) markedResult(id string, content *string) {
	c.require(content != nil, "messages: the result for %q needs content", id)
	if content != nil {
		text, isError := strings.CutPrefix(*content, "Error: ")
		c.result(id, text, isError)
	}
}

type function struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Parameters  object `json:"parameters"`
}

type chatMessage struct {
	Role       string  `json:"role"`
	Content    *string `json:"content"`
	ToolCallID string  `json:"tool_call_id"`
	ToolCalls  []struct {
		ID       string `json:"id"`
		Type     string `json:"type"`
		Function struct {
			Name      string `json:"name"`
			Arguments string `json:"arguments"`
		} `json:"function"`
	} `json:"tool_calls"`
	// ReasoningDetails are OpenRouter's.
	ReasoningDetails []struct {
		Type string `json:"type"`
		Data string `json:"data"`
	} `json:"reasoning_details"`
}

func readChat(body []byte, c *conversation) error {
	var request struct {
		Model               string        `json:"model"`
		MaxTokens           int           `json:"max_tokens"`
		MaxCompletionTokens int           `json:"max_completion_tokens"`
		Stream              bool          `json:"stream"`
		Messages            []chatMessage `json:"messages"`
		Tools               []struct {
			Type     string   `json:"type"`
			Function function `json:"function"`
		} `json:"tools"`
	}
	if err := decode(body, &request); err != nil {
		return err
	}
	// For other models than OpenAI's, max_completion_tokens is ignored, as it is by Ollama.
	c.Model, c.MaxTokens = request.Model, request.MaxTokens
	if strings.HasPrefix(c.Model, "gpt-5") || strings.HasPrefix(c.Model, "gpt-6") {
		c.require(request.MaxTokens == 0, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
		c.MaxTokens = request.MaxCompletionTokens
	}
	c.require(!strings.HasPrefix(c.Model, "gpt-6") || len(request.Tools) == 0, "To use function tools with %s, use /v1/responses.", c.Model)
	c.require(!request.Stream, "stream: this server does not stream")
	for _, tool := range request.Tools {
		c.require(tool.Type == "function", "tools: the type must be 'function'")
		c.tool(tool.Function.Name, tool.Function.Parameters)
	}
	for i, message := range request.Messages {
		text := *cmp.Or(message.Content, new(""))
		switch {
		case message.Role == "system" && i == 0:
			c.System = text
		case message.Role == "user":
			c.userSays(text)
		case message.Role == "tool":
			c.markedResult(message.ToolCallID, message.Content)
		case message.Role == "assistant":
			c.modelActs()
			c.require(message.Content != nil || len(message.ToolCalls) > 0, "messages: an assistant message needs content or tool_calls")
			signature := ""
			for _, detail := range message.ReasoningDetails {
				signature = detail.Data
			}
			for _, call := range message.ToolCalls {
				c.require(call.Type == "function", "tool_calls: the type must be 'function'")
				c.modelCalls(call.ID, call.Function.Name, call.Function.Arguments, signature)
			}
		default:
			c.require(false, "messages: the role %q is not valid here", message.Role)
		}
	}
	return nil
}

func writeChat(turn Turn, answer Answer) object {
	message, finish := object{"role": "assistant", "content": nil, "refusal": nil}, "stop"
	if answer.Text != "" {
		message["content"] = answer.Text
	}
	if ids, signature := callIDs("call_", answer); len(ids) > 0 {
		var calls []object
		for i, call := range answer.Calls {
			calls = append(calls, object{"id": ids[i], "type": "function", "function": object{"name": call.Name, "arguments": call.Arguments}})
		}
		message["tool_calls"], finish = calls, "tool_calls"
		message["reasoning_details"] = []object{{"type": "reasoning.encrypted", "data": signature}}
	}
	switch {
	case answer.Refuse && answer.Text != "":
		message["content"], message["refusal"] = nil, answer.Text
	case answer.Refuse:
		finish = "content_filter"
	case answer.CutOff:
		finish = "length"
	}
	return object{
		"id": "chatcmpl-" + rand.Text(), "object": "chat.completion", "created": 1767225600, "model": turn.Model,
		"choices": []object{{"index": 0, "message": message, "finish_reason": finish, "logprobs": nil}},
		"usage": object{
			"prompt_tokens": answer.InputTokens, "completion_tokens": answer.OutputTokens, "total_tokens": answer.InputTokens + answer.OutputTokens,
			"prompt_tokens_details": object{"cached_tokens": answer.InputTokens / 3},
		},
	}
}
