// Command echo is the benchmark's baseline: a bare go-sdk server with one tool and no authentication,
// whose garbage is collected as Pendra's is. It prints its address, and ends when its standard input does.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pendra/pendra/internal/heap"
)

func main() {
	go heap.Manage(context.Background())
	server := mcp.NewServer(&mcp.Implementation{Name: "echo", Version: "1"}, nil)
	// The untyped form, which checks nothing, is the cheapest that the SDK has.
	server.AddTool(&mcp.Tool{Name: "echo", InputSchema: map[string]any{"type": "object"}},
		func(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			given := request.Params.Arguments
			return &mcp.CallToolResult{StructuredContent: given, Content: []mcp.Content{&mcp.TextContent{Text: string(given)}}}, nil
		})
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("http://%s/mcp\n", listener.Addr())
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(0)
	}()
	log.Fatal(http.Serve(listener, mcp.NewStreamableHTTPHandler(
		func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true})))
}
