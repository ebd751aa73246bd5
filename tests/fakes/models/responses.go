package models

import "crypto/rand"

type item struct {
	Type             string   `json:"type"`
	ID               string   `json:"id"`
	Status           string   `json:"status"`
	Role             string   `json:"role"`
	Content          any      `json:"content"`
	Summary          []object `json:"summary"`
	EncryptedContent string   `json:"encrypted_content"`
	CallID           string   `json:"call_id"`
	Name             string   `json:"name"`
	Arguments        string   `json:"arguments"`
	Output           *string  `json:"output"`
}

func readResponses(body []byte, c *conversation) error {
	var request struct {
		Model           string   `json:"model"`
		Instructions    string   `json:"instructions"`
		MaxOutputTokens int      `json:"max_output_tokens"`
		Store           *bool    `json:"store"`
		Include         []string `json:"include"`
		Input           []item   `json:"input"`
		Tools           []struct {
			function
			Type   string `json:"type"`
			Strict *bool  `json:"strict"`
		} `json:"tools"`
	}
	if err := decode(body, &request); err != nil {
		return err
	}
	c.Model, c.System, c.MaxTokens = request.Model, request.Instructions, request.MaxOutputTokens
	c.require(c.MaxTokens == 0 || c.MaxTokens >= 16, "max_output_tokens: expected a value >= 16")
	c.require(request.Store != nil && !*request.Store, "store: this server stores nothing")
	for _, tool := range request.Tools {
		c.require(tool.Type == "function" && tool.Strict != nil && !*tool.Strict, "tools: this server has only functions that are not strict")
		c.tool(tool.Name, tool.Parameters)
	}
	signature := ""
	for i, one := range request.Input {
		switch {
		case one.Role == "user":
			text, _ := one.Content.(string)
			c.userSays(text)
		case one.Role == "assistant":
			c.modelActs()
			c.require(one.Content != nil, "input: a message needs content")
		case one.Type == "reasoning":
			c.require(one.Summary != nil, "input: reasoning needs a summary")
			c.require(i+1 < len(request.Input) && request.Input[i+1].ID != "", "input: reasoning was provided without its required following item")
			signature = one.EncryptedContent
		case one.Type == "function_call":
			c.modelCalls(one.CallID, one.Name, one.Arguments, signature)
		case one.Type == "function_call_output":
			c.markedResult(one.CallID, one.Output)
		default:
			c.require(false, "input: an item of type %q with the role %q is not valid", one.Type, one.Role)
		}
	}
	return nil
}

func writeResponses(turn Turn, answer Answer) object {
	ids, signature := callIDs("call_", answer)
	output := []object{{"type": "reasoning", "id": "rs_" + rand.Text(), "summary": []object{}, "encrypted_content": signature}}
	if answer.Text != "" {
		part := object{"type": "output_text", "text": answer.Text, "annotations": []object{}}
		if answer.Refuse {
			part = object{"type": "refusal", "refusal": answer.Text}
		}
		output = append(output, object{"type": "message", "id": "msg_" + rand.Text(), "status": "completed", "role": "assistant", "content": []object{part}})
	}
	for i, call := range answer.Calls {
		output = append(output, object{"type": "function_call", "id": "fc_" + rand.Text(), "status": "completed", "call_id": ids[i], "name": call.Name, "arguments": call.Arguments})
	}
	response := object{
		"id": "resp_" + rand.Text(), "object": "response", "created_at": 1767225600, "model": turn.Model, "output": output,
		"status": "completed", "error": nil, "incomplete_details": nil,
		"usage": object{"input_tokens": answer.InputTokens, "output_tokens": answer.OutputTokens, "total_tokens": answer.InputTokens + answer.OutputTokens},
	}
	switch {
	case answer.Refuse && answer.Text == "":
		response["status"], response["incomplete_details"] = "incomplete", object{"reason": "content_filter"}
	case answer.CutOff:
		response["status"], response["incomplete_details"] = "incomplete", object{"reason": "max_output_tokens"}
	}
	return response
}
