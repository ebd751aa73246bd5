//go:build peers

package peers

import (
	"encoding/json"
	"os"
	"os/exec"
	"testing"

	"github.com/pendra/pendra/tests/instance"
)

// typescriptAgent is one role's connection through the official TypeScript client.
type typescriptAgent struct {
	Protocol string
	Tools    []string

	requests *json.Encoder
	answers  *json.Decoder
}

// startAgent speaks the newest protocol revision if negotiate is set, and otherwise the client's default.
func startAgent(t *testing.T, mcpURL string, headers map[string]string, negotiate bool) *typescriptAgent {
	t.Helper()
	settings, err := json.Marshal(map[string]any{"url": mcpURL, "headers": headers, "negotiate": negotiate})
	if err != nil {
		t.Fatal(err)
	}
	node := exec.Command("node", "node/agent.mjs")
	node.Env, node.Stderr = append(os.Environ(), "AGENT="+string(settings)), t.Output()
	stdin, err := node.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	stdout, err := node.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := node.Start(); err != nil {
		t.Fatalf("the MCP client needs Node on PATH: %v", err)
	}
	t.Cleanup(func() {
		_ = stdin.Close()
		if err := node.Wait(); err != nil {
			t.Errorf("the MCP client: %v", err)
		}
	})
	agent := &typescriptAgent{requests: json.NewEncoder(stdin), answers: json.NewDecoder(stdout)}
	if err := agent.answers.Decode(agent); err != nil {
		t.Fatalf("the MCP client did not connect: %v", err)
	}
	return agent
}

// try gives a tool's result or its refusal.
func (a *typescriptAgent) try(t *testing.T, tool string, arguments instance.Args) (result instance.Result, refused bool) {
	t.Helper()
	if err := a.requests.Encode(map[string]any{"name": tool, "arguments": arguments}); err != nil {
		t.Fatal(err)
	}
	var answer struct {
		IsError           bool
		StructuredContent instance.Result
	}
	if err := a.answers.Decode(&answer); err != nil {
		t.Fatalf("%s: %v", tool, err)
	}
	return answer.StructuredContent, answer.IsError
}

func (a *typescriptAgent) call(t *testing.T, tool string, arguments instance.Args) instance.Result {
	t.Helper()
	result, refused := a.try(t, tool, arguments)
	if refused {
		t.Fatalf("%s was refused: %v", tool, result)
	}
	return result
}
