package contract

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pendra/pendra/internal/contract"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/role"
	contracts "github.com/pendra/pendra/proto"
	"github.com/pendra/pendra/tests/instance"
)

var update = flag.Bool("update", false, "rewrite the snapshot and docs/tools.md")

func checkFile(t *testing.T, path, content string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	stored, err := os.ReadFile(path)
	if diff := cmp.Diff(string(stored), content); err != nil || diff != "" {
		t.Errorf("%s is not current (%v). If the change is meant, run `make snapshot`.\n%s", path, err, diff)
	}
}

// TestSnapshot takes the tools from tools/list, so it pins what clients really get.
func TestSnapshot(t *testing.T) {
	of(t, reach.Gateway)
	type entry struct {
		Roles  []string         `json:"roles"`
		Tool   *mcp.Tool        `json:"tool"`
		Result *contract.Schema `json:"result"`
	}
	team, tools := instance.Shared(t).NewTeam(t), map[string]entry{}
	for _, r := range role.All() {
		listed, err := team.Agent(t, role.Name(r)).ListTools(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		if size := len(asJSON(t, listed)); size > 16<<10 || listed.CacheScope != "private" {
			t.Errorf("%s's list has %d bytes and the cache scope %q", role.Name(r), size, listed.CacheScope)
		}
		for _, tool := range listed.Tools {
			known := contract.Named(tool.Name)
			tools[tool.Name] = entry{role.Names(known.Roles), tool, contract.SchemaOf(known.Response.Descriptor())}
		}
	}
	want(t, "tools that some role lists", len(tools), len(contract.Tools()))
	snapshot, err := json.MarshalIndent(map[string]any{"version": contract.Version, "tools": tools}, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	checkFile(t, "testdata/tools.json", string(snapshot)+"\n")
	checkFile(t, "../../docs/tools.md", toolsPage())
}

func TestEverySchemaIsClosedAndBounded(t *testing.T) {
	for _, tool := range contract.Tools() {
		if n := len(tool.Description()); n < 80 || n > 2000 || tool.Effect == 0 {
			t.Errorf("%s has a description of %d bytes and the effect %v", tool.Name, n, tool.Effect)
		}
		if verb, _, _ := strings.Cut(tool.Name, "_"); slices.Contains([]string{"publish", "approve", "delete", "send", "remove"}, verb) {
			t.Errorf("no tool may %s: %s", verb, tool.Name)
		}
		if result := tool.Response.Descriptor().Fields(); tool.Writes() != (result.ByName("applied") != nil) || tool.ReadsInternet() && len(tool.OutsideText) == 0 {
			t.Errorf("%s: a write answers applied, and a read of the internet marks its text", tool.Name)
		}
		for name, field := range contract.SchemaOf(tool.Request.Descriptor()).Properties {
			value := field
			if field.Type == "array" {
				value = field.Items
			}
			unbounded := field.Type == "array" && field.MaxItems == 0 ||
				value.Type == "string" && value.MaxLength == 0 && value.Enum == nil ||
				value.Type == "integer" && value.Maximum == nil
			if unbounded || field.Description == "" || strings.Contains(name, "_") || strings.Contains(strings.ToLower(name), "idempot") {
				t.Errorf("%s.%s is unbounded, undescribed or misnamed", tool.Name, name)
			}
		}
	}
}

func toolsPage() string {
	var page strings.Builder
	fmt.Fprintf(&page, "# Tools\n\nVersion %s. `make snapshot` writes this page from `proto/`. [Connecting an agent](agents.md) has the rules that\nhold for every tool. 🌐 marks a tool that reads the internet.\n\n| Role | Tools |\n| --- | --- |\n", contract.Version)
	for _, r := range role.All() {
		if _, served := reach.ForRole(r); served {
			var links []string
			for _, tool := range contract.Of(r) {
				links = append(links, fmt.Sprintf("[`%s`](#%[1]s)", tool.Name))
			}
			fmt.Fprintf(&page, "| %s | %s |\n", role.Name(r), strings.Join(links, ", "))
		}
	}
	page.WriteString("\n## Refusals\n\n| Code | What the agent should do |\n| --- | --- |\n")
	codes := refusal.Internal.Descriptor().Values()
	for i := 1; i < codes.Len(); i++ {
		fmt.Fprintf(&page, "| `%s` | %s |\n", refusal.Name(refusal.Code(codes.Get(i).Number())), contracts.Comment(codes.Get(i)))
	}
	for _, tool := range contract.Tools() {
		mark := ""
		if tool.ReadsInternet() {
			mark = "🌐 "
		}
		fmt.Fprintf(&page, "\n## %s\n\n%s%s\n\n", tool.Name, mark, tool.Description())
		request := contract.SchemaOf(tool.Request.Descriptor())
		if len(request.Properties) > 0 {
			page.WriteString("| Argument | Type | Meaning |\n| --- | --- | --- |\n")
			for i := range len(request.Properties) {
				name := tool.Request.Descriptor().Fields().Get(i).JSONName()
				kind := typeOf(request.Properties[name])
				if slices.Contains(request.Required, name) {
					kind += ", required"
				}
				fmt.Fprintf(&page, "| `%s` | %s | %s |\n", name, kind, request.Properties[name].Description)
			}
			page.WriteString("\n")
		}
		fmt.Fprintf(&page, "Gives %s.\n", fieldsOf(contract.SchemaOf(tool.Response.Descriptor())))
	}
	return page.String()
}

func typeOf(s *contract.Schema) string {
	switch {
	case s.Enum != nil:
		return "one of " + strings.Join(s.Enum, ", ")
	case s.Maximum != nil:
		return fmt.Sprintf("%d to %d", *s.Minimum, *s.Maximum)
	case s.Items != nil:
		return fmt.Sprintf("up to %d of: %s", s.MaxItems, typeOf(s.Items))
	case s.MaxLength > 0:
		return fmt.Sprintf("text up to %d", s.MaxLength)
	default:
		return s.Type
	}
}

func fieldsOf(object *contract.Schema) string {
	var fields []string
	for _, name := range slices.Sorted(maps.Keys(object.Properties)) {
		field, value := "`"+name+"`", object.Properties[name]
		if value.Items != nil {
			value = value.Items
		}
		if value.Type == "object" {
			field += " (" + fieldsOf(value) + ")"
		}
		fields = append(fields, field)
	}
	return strings.Join(fields, ", ")
}
