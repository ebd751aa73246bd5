package gateway

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestAResultIsSentAsTheSDKsOwnWouldBe(t *testing.T) {
	const body = `{"text":"<a> & \"ğ\"\n"}`
	answer := func(revision string, result func(*mcp.CallToolRequest) mcp.Result) (sent map[string]any) {
		server := mcp.NewServer(&mcp.Implementation{Name: "test", Version: "1"}, nil)
		server.AddReceivingMiddleware(func(mcp.MethodHandler) mcp.MethodHandler {
			return func(_ context.Context, _ string, request mcp.Request) (mcp.Result, error) {
				return result(request.(*mcp.CallToolRequest)), nil
			}
		})
		meta := ""
		if revision >= typedResultsSince {
			meta = `,"_meta":{"io.modelcontextprotocol/protocolVersion":"` + revision + `","io.modelcontextprotocol/clientCapabilities":{}}`
		}
		request := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"t"`+meta+`}}`))
		request.Header = http.Header{
			"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
			"Mcp-Protocol-Version": {revision}, "Mcp-Method": {"tools/call"}, "Mcp-Name": {"t"},
		}
		recorder := httptest.NewRecorder()
		mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true}).ServeHTTP(recorder, request)
		if err := json.Unmarshal(recorder.Body.Bytes(), &sent); err != nil || sent["result"] == nil {
			t.Fatalf("%s gave %s", revision, recorder.Body)
		}
		return sent
	}
	for _, revision := range []string{"2025-03-26", "2025-11-25", "2026-07-28"} {
		for _, isError := range []bool{false, true} {
			own := answer(revision, func(request *mcp.CallToolRequest) mcp.Result { return newToolResult(request, []byte(body), isError) })
			sdks := answer(revision, func(*mcp.CallToolRequest) mcp.Result {
				return &mcp.CallToolResult{IsError: isError, StructuredContent: json.RawMessage(body), Content: []mcp.Content{&mcp.TextContent{Text: body}}}
			})
			if diff := cmp.Diff(sdks, own); diff != "" {
				t.Errorf("%s, isError %t (-SDK +own):\n%s", revision, isError, diff)
			}
		}
	}
}
