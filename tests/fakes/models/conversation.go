package models

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	jsonv2 "encoding/json/v2"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// conversation reads a request's history into a Turn, by the rules that all formats share. It keeps the first fault.
type conversation struct {
	Turn
	fault error
	// open has the names of the calls that wait for a result, by id.
	open      map[string]string
	modelLast bool
}

var toolName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

// decode refuses unknown fields, as the providers do.
func decode(body []byte, into any) error {
	return jsonv2.Unmarshal(body, into, jsonv2.RejectUnknownMembers(true))
}

func isObject(text string) bool {
	return json.Valid([]byte(text)) && strings.HasPrefix(strings.TrimSpace(text), "{")
}

func (c *conversation) require(holds bool, format string, args ...any) {
	if !holds {
		c.fault = cmp.Or(c.fault, fmt.Errorf(format, args...))
	}
}

func (c *conversation) tool(name string, schema object) {
	c.require(toolName.MatchString(name), "tools: the name %q does not match %s", name, toolName)
	c.require(!slices.Contains(c.Tools, name), "tools: names must be unique")
	c.require(schema["type"] == "object", "tools: the schema of %s must be of type object", name)
	for _, keyword := range []string{"oneOf", "anyOf", "allOf"} {
		c.require(schema[keyword] == nil, "tools: the schema of %s has %s at the top level", name, keyword)
	}
	c.Tools = append(c.Tools, name)
}

func (c *conversation) answered() {
	c.require(len(c.open) == 0, "messages: calls were found without results immediately after: %v", c.open)
}

func (c *conversation) userSays(text string) {
	c.answered()
	c.require(strings.TrimSpace(text) != "", "messages: content must be non-empty")
	c.Prompt, c.Last, c.modelLast = cmp.Or(c.Prompt, text), text, false
}

// modelActs is called for each part of a model's turn.
func (c *conversation) modelActs() {
	if !c.modelLast {
		c.answered()
		c.require(c.Prompt != "", "messages: the first message must use the user role")
		c.Number++
		c.Last, c.modelLast, c.open = "", true, map[string]string{}
	}
}

// modelCalls takes the signature of the reasoning that came before the call.
func (c *conversation) modelCalls(id, name, arguments, signature string) {
	c.modelActs()
	c.require(id != "" && c.open[id] == "", "messages: the ids of calls must be unique and non-empty")
	c.require(toolName.MatchString(name), "messages: the name %q does not match %s", name, toolName)
	c.require(isObject(arguments), "messages: invalid tool call arguments")
	if len(c.open) == 0 && strings.Contains(id, issued) {
		c.require(signature == sign(id), "messages: the reasoning before %s is missing or was changed", id)
	}
	c.open[id] = name
}

func (c *conversation) result(id, text string, isError bool) {
	name, open := c.open[id]
	c.require(open, "messages: the result for %q answers no call of the message before", id)
	c.require(text != "" || !isError, "messages: content cannot be empty if is_error is true")
	delete(c.open, id)
	c.Results, c.modelLast = append(c.Results, ToolResult{Name: name, Text: text, IsError: isError}), false
}

func (c *conversation) end() error {
	c.answered()
	c.require(c.Model != "", "model: field required")
	if c.Prompt == "" || c.modelLast {
		return cmp.Or(c.fault, errors.New("messages: the conversation must end with a user message"))
	}
	return c.fault
}

// issued marks the ids that this server made.
const issued = "scripted"

// callIDs are new ids for an answer's calls, and the signature of the reasoning before them.
func callIDs(prefix string, answer Answer) (ids []string, signature string) {
	for range answer.Calls {
		ids = append(ids, prefix+issued+rand.Text())
	}
	if len(ids) > 0 {
		signature = sign(ids[0])
	}
	return ids, signature
}

func sign(id string) string { return "signed:" + id }
