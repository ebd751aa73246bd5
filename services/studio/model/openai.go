package model

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"
)

// openAIFormat is two APIs: Chat Completions, which every compatible server has, and Responses.
type openAIFormat struct{}

var (
	beforeReasoning = regexp.MustCompile(`gpt-[34]`)
	notForText      = regexp.MustCompile(`embed|whisper|tts|dall-e|gpt-image|moderation|transcribe|realtime`)
)

func (openAIFormat) sdk(x *exchange) *openai.Client {
	config := openai.DefaultConfig(x.Key)
	config.BaseURL, config.HTTPClient = x.URL, x
	return openai.NewClientWithConfig(config)
}

func (o openAIFormat) reply(ctx context.Context, x *exchange, r Request) (Reply, error) {
	if needsResponses(x.host(), r.Model) {
		return respond(ctx, o.sdk(x), x, r)
	}
	return chat(ctx, o.sdk(x), x, r)
}

// needsResponses is true of OpenAI's reasoning models, the newer of which call tools in no other
// way. Behind a proxy, only those that the SDK knows by name can be told from the rest.
func needsResponses(host, model string) bool {
	if strings.HasSuffix("."+host, ".api.openai.com") {
		return !beforeReasoning.MatchString(model)
	}
	withTool := openai.ChatCompletionRequest{Model: model, Tools: make([]openai.Tool, 1)}
	return errors.Is(openai.NewReasoningValidator().Validate(withTool), openai.ErrReasoningToolsRequireResponses)
}

func (t Tool) function() openai.FunctionDefinition {
	return openai.FunctionDefinition{Name: t.Name, Description: t.Description, Parameters: t.Schema}
}

func (o openAIFormat) models(ctx context.Context, x *exchange) (names []string, err error) {
	list, err := o.sdk(x).ListModels(ctx)
	if err != nil {
		return nil, err
	}
	// Ollama's data is null until a model is pulled.
	if !gjson.GetBytes(x.answer, "data").Exists() {
		return nil, errNotTheAPI
	}
	for _, model := range list.Models {
		if !notForText.MatchString(model.ID) {
			names = append(names, model.ID)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}
