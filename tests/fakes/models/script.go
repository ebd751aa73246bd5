package models

import (
	"encoding/json"
	"time"
)

// Turn is a request that the server accepted.
type Turn struct {
	Model, System string
	Tools         []string
	MaxTokens     int
	// Prompt is the first user text.
	Prompt string
	// Number is how many turns the model has had in this conversation.
	Number int
	// Results are all of the conversation's so far.
	Results []ToolResult
	// Last is the user text since the model's last turn. It is empty if only results came.
	Last string
	// Done is closed when the client hangs up or the test ends, so that a script can hang.
	Done <-chan struct{}
}

// ToolResult is what a call gave.
type ToolResult struct {
	Name, Text string
	IsError    bool
}

// Answer is the model's turn, or with Status the provider's failure.
type Answer struct {
	Text  string
	Calls []Call
	// Drop closes the connection in the middle of the body.
	CutOff, Refuse, Drop bool
	Status               int
	RetryAfter           time.Duration
	// InputTokens and OutputTokens, if zero, are a quarter of the bytes.
	InputTokens, OutputTokens int
}

// Call uses a tool. Anthropic's format carries only an object, so other Arguments arrive there as {"malformed": "…"}.
type Call struct{ Name, Arguments string }

// Say ends the model's work with a text.
func Say(text string) Answer { return Answer{Text: text} }

// Use calls one tool with args as JSON. Nil is no arguments.
func Use(name string, args any) Answer {
	if args == nil {
		args = struct{}{}
	}
	encoded, err := json.Marshal(args)
	if err != nil {
		panic(err)
	}
	return Answer{Calls: []Call{{Name: name, Arguments: string(encoded)}}}
}

// Fail answers with an HTTP status, and the provider's usual error for it.
func Fail(status int) Answer { return Answer{Status: status} }
