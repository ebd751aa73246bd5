package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pendra/pendra/internal/contract"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/studio/model"
)

// callTries covers a service's restart and the rate limit. Writes are idempotent, so any call may be repeated.
const callTries = 15

// connection is one step's MCP connection, which has one role.
type connection struct{ session *mcp.ClientSession }

// inside uses no proxy and no guard, since the gateway is part of the installation.
var inside = &http.Transport{IdleConnTimeout: 5 * time.Second}

type bearer string

func (token bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+string(token))
	request.Host = "localhost" // The gateway does not answer to its name inside the installation.
	return inside.RoundTrip(request)
}

// unreached makes a failure of the connection one that the run waits out.
func unreached(cause error) error { return fmt.Errorf("%w (the gateway: %w)", refusal.Busy(), cause) }

func connect(ctx context.Context, gatewayURL, token string) (connection, error) {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "pendra-studio", Version: contract.Version}, nil).Connect(ctx, &mcp.StreamableClientTransport{
		Endpoint: strings.TrimRight(gatewayURL, "/") + "/mcp", HTTPClient: &http.Client{Transport: bearer(token)},
	}, nil)
	if err != nil {
		return connection{}, unreached(err)
	}
	return connection{session}, nil
}

func (c connection) close() { _ = c.session.Close() } // The gateway keeps no session.

// tools lists what the credential allows.
func (c connection) tools(ctx context.Context) (tools []model.Tool, err error) {
	for tool, err := range c.session.Tools(ctx, nil) {
		if err != nil {
			return nil, unreached(err)
		}
		schema, err := json.Marshal(tool.InputSchema)
		if err != nil {
			return nil, err
		}
		tools = append(tools, model.Tool{Name: tool.Name, Description: tool.Description, Schema: schema})
	}
	return tools, nil
}

// answer is a tool's result. The exported fields are read from its text.
type answer struct {
	text string
	// why is a refusal's message for the person.
	why                 say.Phrase
	Code, Message       string
	Total               int
	Findings, Proposals []citing
	Applied             bool
}

// citing is a row of list_findings or list_proposals.
type citing struct{ FindingID string }

// refused answers a call that does not get as far as the gateway.
func refused(why *refusal.Error) answer {
	return answer{text: why.Message, why: why.Phrase(), Code: refusal.Name(why.Code)}
}

func (c connection) call(ctx context.Context, tool string, arguments json.RawMessage) (answer, error) {
	for try := 1; ; try++ {
		result, err := c.session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
		if err != nil {
			return answer{}, unreached(err)
		}
		got := answer{text: result.Content[0].(*mcp.TextContent).Text}
		if err := json.Unmarshal([]byte(got.text), &got); err != nil {
			return got, err
		}
		if got.Code != "" {
			got.why = say.Verbatim(clip(got.Message, 1000))
		}
		if code := refusal.Named(got.Code); code != refusal.RateLimited && code != refusal.Unavailable || try == callTries {
			return got, nil
		}
		if err := pause(ctx, retryPause); err != nil {
			return got, err
		}
	}
}
