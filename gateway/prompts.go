package gateway

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pendra/pendra/internal/role"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/workspace"
)

// addPrompts offers a role its prompts. They hold nothing of a team's.
func addPrompts(server *mcp.Server, r role.Role) {
	language := &mcp.PromptArgument{Name: "language", Description: "en or tr; en if left out."}
	for i, listed := range workspace.Prompts(say.English, r) {
		offered := &mcp.Prompt{Name: listed.Name, Title: listed.Title, Description: listed.Description, Arguments: []*mcp.PromptArgument{language}}
		server.AddPrompt(offered, func(_ context.Context, request *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			l, err := workspace.ParseLanguage(request.Params.Arguments[language.Name])
			if err != nil {
				return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
			}
			prompt := workspace.Prompts(l, r)[i]
			return &mcp.GetPromptResult{
				Description: prompt.Description,
				Messages:    []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: prompt.Text}}},
			}, nil
		})
	}
}
