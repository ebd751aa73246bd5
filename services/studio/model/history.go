package model

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// Providers check the history that they are sent more strictly than what their models write.
// This file makes whatever a model wrote fit to go back.

const (
	// nothing stands in for empty content, which providers refuse.
	nothing     = "(empty)"
	noArguments = "{}"

	maxToolName = 64
	// madeIDLength is the only one that Mistral's templates take.
	madeIDLength = 9
)

var notInName = regexp.MustCompile(`[^a-zA-Z0-9_-]`)

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

func filled(text string) string {
	if isBlank(text) {
		return nothing
	}
	return text
}

// addCall gives the call an id of its own if the server gave none, or gave one twice.
func (m *Message) addCall(id, name, arguments string) Call {
	if id == "" || slices.ContainsFunc(m.Calls, func(c Call) bool { return c.ID == id }) {
		id = rand.Text()[:madeIDLength]
	}
	if isBlank(arguments) {
		arguments = noArguments
	}
	call := Call{ID: id, Name: name, Arguments: json.RawMessage(arguments)}
	m.Calls = append(m.Calls, call)
	return call
}

// words is the text to send for a message. It is empty only if there are calls or results to send.
func (m *Message) words() string {
	if isBlank(m.Text) && len(m.Calls)+len(m.Results) > 0 {
		return ""
	}
	return filled(m.Text)
}

// size is about how many bytes the model wrote.
func (m *Message) size() int {
	size := len(m.Text)
	for _, call := range m.Calls {
		size += len(call.Name) + len(call.Arguments)
	}
	for _, field := range m.fields {
		size += len(field)
	}
	return size
}

// sendable is the call with a name and arguments that the history may hold.
func (c Call) sendable() Call {
	c.Name = cmp.Or(notInName.ReplaceAllString(c.Name, "_"), "_")
	c.Name = c.Name[:min(len(c.Name), maxToolName)]
	var object map[string]json.RawMessage
	if json.Unmarshal(c.Arguments, &object) != nil || object == nil {
		c.Arguments = json.RawMessage(noArguments)
	}
	return c
}

// marked is the result for a format that has no flag for errors.
func (r Result) marked() string {
	if r.IsError {
		return "Error: " + r.Text
	}
	return filled(r.Text)
}
