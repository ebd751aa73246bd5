// Package model asks a language model for one turn of a conversation, in Anthropic's format or OpenAI's.
// It sends a key to its provider's address and nowhere else, reads nothing from the environment or
// from files, and never retries.
package model

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/pendra/pendra/internal/outside"
	"github.com/pendra/pendra/internal/provider"
)

// Kind is the API that a provider speaks.
type Kind = provider.Kind

// The kinds.
const (
	Anthropic = provider.Anthropic
	OpenAI    = provider.OpenAI
)

// Provider is where models run.
type Provider struct {
	Kind Kind
	// URL is a result of provider.BaseURL. Key may be empty for a local server.
	URL, Key string
}

// Client is safe for concurrent use. Its errors are of type *Failure, or are ctx's own once that ends.
type Client interface {
	// Reply makes one HTTP request. An answer that was begun and lost has its Usage beside the error.
	Reply(ctx context.Context, r Request) (Reply, error)
	// Models gives names to suggest to the person. OpenRouter lists them without checking the key.
	Models(ctx context.Context) ([]string, error)
}

// New makes a client, all of whose traffic goes through web.
func New(p Provider, web *http.Client) Client {
	p.URL, p.Key = strings.TrimRight(p.URL, "/"), strings.TrimSpace(p.Key)
	if p.Kind == Anthropic {
		return client{p, outside.Direct(web), anthropicFormat{}}
	}
	return client{p, outside.Direct(web), openAIFormat{}}
}

// Request is a conversation so far.
type Request struct {
	Model, System string
	Tools         []Tool
	// Messages start and end with one that is not from the model.
	Messages []Message
	// MaxTokens limits this turn's output, the model's reasoning included. It must be positive.
	MaxTokens int
}

// Tool is one that the model may call. Schema is a JSON Schema of type object.
type Tool struct {
	Name, Description string
	Schema            json.RawMessage
}

// Message is one side's turn. A model's goes back into the history as it came, and
// the next message holds a result for each of its calls.
type Message struct {
	FromModel bool
	Text      string
	Calls     []Call
	Results   []Result

	// blocks are the whole message as Anthropic or OpenAI's Responses gave it, with its signed reasoning.
	blocks []json.RawMessage
	// fields are what a chat completion's message carried for its server's own use, by their path in it.
	fields map[string]json.RawMessage
}

// Call is the model's wish to use a tool. Its ID is unique in its message.
type Call struct {
	ID, Name string
	// Arguments are the model's own bytes, and may be malformed. They are {} if it gave none.
	Arguments json.RawMessage
}

// Result answers a call.
type Result struct {
	CallID, Text string
	IsError      bool
}

// Reply is the model's turn.
type Reply struct {
	Message Message
	Stop    Stop
	Usage   Usage
}

// Stop is why the model's turn ended.
type Stop int

// The stops. A message has calls only with WantsTools: those of an unfinished turn may be incomplete, and are dropped.
const (
	Finished Stop = iota
	WantsTools
	// CutOff is by the token limit or the context window.
	CutOff
	// Refused is by the model or by a content filter.
	Refused
)

// Usage counts tokens. Input includes cached ones. What the server does not report is estimated from bytes.
type Usage struct{ Input, Output int }
