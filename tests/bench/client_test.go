package bench

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const currentRevision, earlierRevision = "2026-07-28", "2025-11-25"

// client speaks MCP by hand, so that an SDK's own cost is not in the time.
type client struct {
	address, revision string
	key, role         string
	// closes gives each call a connection of its own.
	closes bool
}

// send makes a request whose parameters are the members of a JSON object, and gives the answer.
func (c client) send(method, name string, parameters ...string) ([]byte, error) {
	header := http.Header{
		"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "Mcp-Protocol-Version": {c.revision},
	}
	if c.key != "" {
		header["X-Pendra-Mcp-Key"], header["X-Pendra-Agent"] = []string{c.key}, []string{c.role}
	}
	if c.revision == currentRevision {
		if header.Set("Mcp-Method", method); name != "" {
			header.Set("Mcp-Name", name)
		}
		parameters = append(parameters, `"_meta":{"io.modelcontextprotocol/protocolVersion":"`+c.revision+
			`","io.modelcontextprotocol/clientInfo":{"name":"bench","version":"1"},"io.modelcontextprotocol/clientCapabilities":{}}`)
	}
	body := `{"jsonrpc":"2.0","id":1,"method":"` + method + `","params":{` + strings.Join(parameters, ",") + `}}`
	request, err := http.NewRequest(http.MethodPost, c.address, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header, request.Close = header, c.closes
	return fetch(http.DefaultClient, request)
}

// call makes a call that must succeed, with the JSON of its arguments.
func (c client) call(tool, arguments string) ([]byte, error) {
	answer, err := c.send("tools/call", tool, `"name":"`+tool+`"`, `"arguments":`+arguments)
	if err == nil && (!bytes.Contains(answer, []byte(`"structuredContent"`)) || bytes.Contains(answer, []byte(`"isError":true`))) {
		err = fmt.Errorf("%s gave %s", tool, answer)
	}
	return answer, err
}

// fetch reads a whole answer, which must be a 200.
func fetch(through *http.Client, request *http.Request) ([]byte, error) {
	response, err := through.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s gave %d: %.2000s", request.URL.Path, response.StatusCode, answer)
	}
	return answer, err
}

// baseline is the echo server, in a process of its own.
type baseline struct {
	address string
	process family
}

func startBaseline(t testing.TB) baseline {
	binary := filepath.Join(t.TempDir(), "echo")
	if output, err := exec.Command("go", "build", "-o", binary, "./echo").CombinedOutput(); err != nil {
		t.Fatalf("build the baseline: %v\n%s", err, output)
	}
	command := exec.Command(binary)
	input, _ := command.StdinPipe() // These fail only for a command that has started.
	output, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = input.Close()
		_ = command.Wait()
	})
	address, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatalf("the baseline gave no address: %v", err)
	}
	b := baseline{strings.TrimSpace(address), family(command.Process.Pid)}
	b.load(currentRevision).warmUp(t, 2000, 2**window)
	return b
}

func (b baseline) load(revision string) load {
	c := client{address: b.address, revision: revision}
	return load{name: "the baseline", cpu: b.process.cpu, call: func(int) error {
		_, err := c.call("echo", `{"text":"hello"}`)
		return err
	}}
}
