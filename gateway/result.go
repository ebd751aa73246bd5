package gateway

import (
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// typedResultsSince is the first revision in which a result says whether it is complete.
const typedResultsSince = "2026-07-28"

// toolResult is sent as an mcp.CallToolResult would be. That type's nested
// MarshalJSON methods have a result scanned seven times on its way out, and this four.
type toolResult struct {
	mcp.ResultBase
	Content           [1]textContent  `json:"content"`
	StructuredContent json.RawMessage `json:"structuredContent"`
	IsError           bool            `json:"isError,omitempty"`
	ResultType        string          `json:"resultType,omitempty"`
}

type textContent struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

func newToolResult(request *mcp.CallToolRequest, body []byte, isError bool) *toolResult {
	result := &toolResult{Content: [1]textContent{{"text", string(body)}}, StructuredContent: body, IsError: isError}
	if request.ProtocolVersion() >= typedResultsSince {
		result.ResultType = "complete"
	}
	return result
}
