package keys

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/role"
)

// Variable is the environment variable from which a client configuration reads the key.
func (k Key) Variable() string {
	if slices.Equal(k.Roles, []role.Role{role.Scout}) {
		return "PENDRA_SCOUT_KEY"
	}
	return "PENDRA_MCP_KEY"
}

// ClientConfig gives a .mcp.json with one connection for each of the key's roles that has tools.
// It holds no secret, so it can be committed.
func (k Key) ClientConfig(mcpURL string) string {
	type connection struct {
		Type    string            `json:"type"`
		URL     string            `json:"url"`
		Headers map[string]string `json:"headers"`
	}
	connections := map[string]connection{}
	for _, r := range k.Roles {
		if _, served := reach.ForRole(r); served {
			connections["pendra-"+strings.ToLower(role.Name(r))] = connection{"http", mcpURL, map[string]string{
				"X-Pendra-Mcp-Key": "${" + k.Variable() + "}",
				"X-Pendra-Agent":   role.Name(r),
			}}
		}
	}
	config, _ := json.MarshalIndent(map[string]any{"mcpServers": connections}, "", "  ") // Strings always encode.
	return string(config)
}
