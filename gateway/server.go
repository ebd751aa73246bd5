package gateway

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pendra/pendra/internal/contract"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/role"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/service"
	"github.com/pendra/pendra/internal/workspace"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
)

// newServer builds the MCP server that all of a role's connections share.
func (g *gateway) newServer(r role.Role) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "pendra", Title: "Pendra", Version: contract.Version}, &mcp.ServerOptions{
		Instructions: workspace.Instructions(say.English, r),
		// The default would promise notifications, and hold a connection open for them.
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}, Prompts: &mcp.PromptCapabilities{}},
		// Roles share a key and an address, so no list may be cached.
		SetCacheable: func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) { c.CacheScope, c.TTLMs = "private", 0 },
	})
	// The SDK reads a tool's schema again at every call, so it is given none. intercept lists and calls the tools.
	for _, tool := range contract.Of(r) {
		server.AddTool(&mcp.Tool{Name: tool.Name, InputSchema: json.RawMessage(`{"type":"object"}`)}, nil)
	}
	addPrompts(server, r)
	server.AddReceivingMiddleware(g.intercept)
	return server
}

// described has each tool as tools/list shows it, by name.
var described = sync.OnceValue(func() map[string]*mcp.Tool {
	tools := map[string]*mcp.Tool{}
	for _, tool := range contract.Tools() {
		tools[tool.Name] = describe(tool)
	}
	return tools
})

func describe(tool *contract.Tool) *mcp.Tool {
	schema, _ := json.Marshal(contract.SchemaOf(tool.Request.Descriptor()))
	return &mcp.Tool{
		Name:        tool.Name,
		Description: tool.Description(),
		InputSchema: json.RawMessage(schema),
		Annotations: &mcp.ToolAnnotations{
			ReadOnlyHint:    !tool.Writes() && !tool.Collects(),
			DestructiveHint: new(tool.Effect == pendrav1.Effect_EFFECT_SET),
			IdempotentHint:  true,
			OpenWorldHint:   new(tool.GoesOutside()),
		},
	}
}

// intercept keeps a panic from ending the process, and makes a call to another
// role's tool a logged refusal where the SDK would only say that it is unknown.
func (g *gateway) intercept(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (result mcp.Result, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				result, err = nil, service.Conclude(ctx, g.log, slog.String("method", method), fmt.Errorf("panic: %v\n%s", cause, debug.Stack()), refusal.From)
			}
		}()
		if call, ok := request.(*mcp.CallToolRequest); ok && call.Params != nil {
			if tool := contract.Named(call.Params.Name); tool != nil {
				return g.call(ctx, tool, call), nil
			}
		}
		result, err = next(ctx, method, request)
		if list, ok := result.(*mcp.ListToolsResult); ok && list != nil {
			conn := connectionOf(ctx)
			list.Tools = slices.DeleteFunc(list.Tools, func(tool *mcp.Tool) bool { return !conn.includes(tool.Name) })
			for i, tool := range list.Tools {
				list.Tools[i] = described()[tool.Name]
			}
		}
		return result, err
	}
}

// includes says whether a credential that is limited to some tools has this one.
func (g grant) includes(tool string) bool {
	return g.credential.Tools == nil || slices.Contains(g.credential.Tools, tool)
}
