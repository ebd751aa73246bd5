package models

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"strings"
)

type anthropic struct{}

func (anthropic) admit(header http.Header, key string) (int, string) {
	switch {
	case header.Get("X-Api-Key") != key:
		return http.StatusUnauthorized, "invalid x-api-key"
	case header.Get("Anthropic-Version") != "2023-06-01":
		return http.StatusBadRequest, "anthropic-version: header is required"
	default:
		return 0, ""
	}
}

var anthropicErrors = map[int]string{
	401: "authentication_error", 402: "billing_error", 403: "permission_error", 404: "not_found_error", 413: "request_too_large",
	429: "rate_limit_error", 500: "api_error", 504: "timeout_error", 529: "overloaded_error",
}

func (anthropic) problem(status int, message string) object {
	return object{"type": "error", "request_id": "req_" + rand.Text(), "error": object{"type": cmp.Or(anthropicErrors[status], "invalid_request_error"), "message": message}}
}

func (a anthropic) noSuchModel(name string) object {
	return a.problem(http.StatusNotFound, "model: "+name)
}

func (anthropic) list() object {
	var data []object
	for _, name := range []string{Large, Small} {
		data = append(data, object{"type": "model", "id": name, "display_name": name, "created_at": "2026-01-01T00:00:00Z"})
	}
	return object{"data": data, "has_more": false, "first_id": Large, "last_id": Small}
}

type block struct {
	Type      string          `json:"type"`
	Text      string          `json:"text"`
	Thinking  string          `json:"thinking"`
	Signature string          `json:"signature"`
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Input     json.RawMessage `json:"input"`
	ToolUseID string          `json:"tool_use_id"`
	Content   blocks          `json:"content"`
	IsError   bool            `json:"is_error"`
}

// blocks may be written as a string, which is one text block.
type blocks []block

func (b *blocks) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*b = blocks{{Type: "text"}}
		return json.Unmarshal(data, &(*b)[0].Text)
	}
	return decode(data, (*[]block)(b))
}

func (b blocks) text(c *conversation) string {
	var all strings.Builder
	for _, one := range b {
		c.require(one.Type == "text" && strings.TrimSpace(one.Text) != "", "messages: text content blocks must contain non-whitespace text")
		all.WriteString(one.Text)
	}
	return all.String()
}

func readMessages(body []byte, c *conversation) error {
	var request struct {
		Model        string `json:"model"`
		MaxTokens    int    `json:"max_tokens"`
		System       blocks `json:"system"`
		CacheControl object `json:"cache_control"`
		Tools        []struct {
			Name        string `json:"name"`
			Description string `json:"description"`
			Schema      object `json:"input_schema"`
		} `json:"tools"`
		Messages []struct {
			Role    string `json:"role"`
			Content blocks `json:"content"`
		} `json:"messages"`
	}
	if err := decode(body, &request); err != nil {
		return err
	}
	c.Model, c.MaxTokens, c.System = request.Model, request.MaxTokens, request.System.text(c)
	c.require(c.MaxTokens > 0, "max_tokens: field required")
	c.require(request.CacheControl == nil || request.CacheControl["type"] == "ephemeral", "cache_control.type: input should be 'ephemeral'")
	for _, tool := range request.Tools {
		c.tool(tool.Name, tool.Schema)
	}
	for _, message := range request.Messages {
		c.require(len(message.Content) > 0, "messages: all messages must have non-empty content")
		signature := ""
		for i, b := range message.Content {
			switch message.Role + " " + b.Type {
			case "user text":
				c.userSays(b.Text)
			case "user tool_result":
				c.result(b.ToolUseID, b.Content.text(c), b.IsError)
			case "assistant text":
				c.modelActs()
				blocks{b}.text(c)
			case "assistant thinking":
				c.require(i < len(message.Content)-1, "messages: the final block in an assistant message cannot be `thinking`")
				signature = b.Signature
			case "assistant tool_use":
				c.modelCalls(b.ID, b.Name, string(b.Input), signature)
			default:
				c.require(false, "messages: a block of type %q is not valid with the role %q", b.Type, message.Role)
			}
		}
		if message.Role == "user" {
			c.answered()
		}
	}
	return nil
}

func writeMessage(turn Turn, answer Answer) object {
	content, stop := []object{}, "end_turn"
	ids, signature := callIDs("toolu_", answer)
	if len(ids) > 0 {
		content, stop = append(content, object{"type": "thinking", "thinking": "", "signature": signature}), "tool_use"
	}
	if answer.Text != "" {
		content = append(content, object{"type": "text", "text": answer.Text, "citations": nil})
	}
	for i, call := range answer.Calls {
		var input any = object{"malformed": call.Arguments}
		if arguments := cmp.Or(call.Arguments, "{}"); isObject(arguments) {
			input = json.RawMessage(arguments)
		}
		content = append(content, object{"type": "tool_use", "id": ids[i], "name": call.Name, "input": input, "caller": object{"type": "direct"}})
	}
	switch {
	case answer.Refuse:
		stop = "refusal"
	case answer.CutOff:
		stop = "max_tokens"
	}
	// The three counts of input do not overlap.
	third := answer.InputTokens / 3
	return object{
		"id": "msg_" + rand.Text(), "type": "message", "role": "assistant", "model": turn.Model, "content": content, "stop_reason": stop, "stop_sequence": nil,
		"usage": object{"input_tokens": answer.InputTokens - 2*third, "cache_creation_input_tokens": third, "cache_read_input_tokens": third, "output_tokens": answer.OutputTokens},
	}
}
