package workspace

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"uuid"

	"github.com/google/go-cmp/cmp"

	"github.com/pendra/pendra/internal/platform"
	"github.com/pendra/pendra/internal/platform/catalogue"
	"github.com/pendra/pendra/internal/role"
	"github.com/pendra/pendra/internal/say"
)

func sample(on platform.Name, name string, chosen platform.Choices) Account {
	rules, _ := catalogue.Lookup(on)
	return Account{ID: uuid.New(), Name: name, Language: "tr", Mode: "DryRun", Status: "Active", Rules: rules, Can: rules.Can(chosen)}
}

func everyKindOfAccount() (accounts []Account) {
	for _, rules := range catalogue.All() {
		accounts = append(accounts, sample(rules.Name, "plain", platform.Choices{}), sample(rules.Name, "full", platform.Choices{HasMailbox: true, TypedFigures: true}))
	}
	return accounts
}

func byPath(t *testing.T, files []File) map[string]string {
	contents := map[string]string{}
	for _, f := range files {
		if _, twice := contents[f.Path]; twice {
			t.Errorf("%s is given twice", f.Path)
		}
		contents[f.Path] = f.Content
	}
	return contents
}

func TestTheTree(t *testing.T) {
	turkish := `.claude/settings.json .env.example .gitignore .mcp.json .pendra/workspace.json CLAUDE.md README.md*
		akislar/cevap.md akislar/olcum.md akislar/yazma.md scout/.claude/settings.json scout/.mcp.json scout/CLAUDE.md
		x/CLAUDE.md x/_sablon/karakter.md x/_sablon/yonerge.md
		x/a/.claude/settings.json x/a/.mcp.json x/a/.pendra/account.json x/a/CLAUDE.md x/a/karakter.md* x/a/yonerge.md*`
	english := strings.NewReplacer("akislar", "flows", "cevap", "reply", "olcum", "measure", "yazma", "write", "_sablon", "_template",
		"karakter", "character", "yonerge", "playbook").Replace(turkish)
	for l, wanted := range map[say.Language]string{say.English: english, say.Turkish: turkish} {
		var got []string
		for _, f := range (Workspace{Language: l}).Scaffold([]Account{sample("x", "a", platform.Choices{})}) {
			got = append(got, f.Path+map[bool]string{true: "*"}[f.Own])
		}
		if diff := cmp.Diff(slices.Sorted(strings.FieldsSeq(wanted)), slices.Sorted(slices.Values(got))); diff != "" {
			t.Errorf("%s:\n%s", l, diff)
		}
	}
}

func TestRolesFollowCapabilities(t *testing.T) {
	for _, c := range []struct {
		on     platform.Name
		chosen platform.Choices
		roles  string
	}{
		{"bluesky", platform.Choices{}, "Writer Responder Analyst"},
		{"site", platform.Choices{}, "Writer"},
		{"feed", platform.Choices{}, "Writer"},
		{"feed", platform.Choices{TypedFigures: true}, "Writer Analyst"},
		{"linkedin", platform.Choices{}, "Writer"},
		{"linkedin", platform.Choices{HasMailbox: true}, "Writer Responder"},
		{"telegram", platform.Choices{HasMailbox: true}, "Writer"},
		{"threads", platform.Choices{}, "Writer Analyst"},
		{"x", platform.Choices{}, "Writer"},
		{"x", platform.Choices{BuysFigures: true}, "Writer Analyst"},
	} {
		for _, l := range say.Languages {
			a := sample(c.on, "a", c.chosen)
			files := byPath(t, Workspace{Language: l}.OfAccount(a))
			for _, r := range role.All() {
				for _, name := range []string{".mcp.json", "CLAUDE.md"} {
					if has := strings.Contains(files[a.Folder()+"/"+name], Connection(r)); has != strings.Contains(c.roles, role.Name(r)) {
						t.Errorf("%+v in %s: whether %s has %s is %v", c, l, name, role.Name(r), has)
					}
				}
			}
		}
	}
}

// pluginServer gives Claude Code's name for the connection of a role's plugin.
func pluginServer(t *testing.T, r role.Role) string {
	var config struct{ MCPServers map[string]server }
	content, _ := os.ReadFile("../../deploy/plugins/" + Connection(r) + "/.mcp.json")
	if err := json.Unmarshal(content, &config); err != nil || len(config.MCPServers) != 1 {
		t.Fatalf("%s's plugin has %v, %v", role.Name(r), config, err)
	}
	return "plugin:" + Connection(r) + ":" + slices.Collect(maps.Keys(config.MCPServers))[0]
}

func TestEachFolderSwitchesOffAllButItsOwn(t *testing.T) {
	files, folders := byPath(t, Workspace{MCPURL: `http://h/"mcp`}.Scaffold(everyKindOfAccount())), 0
	for name, content := range files {
		if path.Base(name) != ".mcp.json" {
			continue
		}
		folders++
		var config struct{ MCPServers map[string]server }
		var set settings
		if json.Unmarshal([]byte(content), &config) != nil || json.Unmarshal([]byte(files[path.Join(path.Dir(name), ".claude/settings.json")]), &set) != nil {
			t.Fatalf("%s or its settings are not JSON", name)
		}
		for _, r := range role.All() {
			connection, has := config.MCPServers[Connection(r)]
			plugin, listed := set.Plugins[Connection(r)+"@pendra"]
			if has != slices.Contains(set.Enabled, Connection(r)) || has == slices.Contains(set.Disabled, Connection(r)) || plugin || !listed {
				t.Errorf("%s, for %s: %+v", name, role.Name(r), set)
			}
			if has == slices.Contains(set.Blocked, namedServer{Connection(r)}) || !slices.Contains(set.Blocked, namedServer{pluginServer(t, r)}) {
				t.Errorf("%s, for %s, blocks %v", name, role.Name(r), set.Blocked)
			}
			if has && connection.URL != `${PENDRA_MCP_URL:-http://h/"mcp}` {
				t.Errorf("%s has the address %s", name, connection.URL)
			}
			if has && connection.Headers["Authorization"] != "Bearer ${"+KeyVariable(r)+"}" {
				t.Errorf("%s has the headers %v", name, connection.Headers)
			}
		}
		deny := set.Permissions.Deny
		if !slices.Contains(deny, "Read(//**/.env)") || !slices.Contains(deny, "Read(~/.local/share/pendra/**)") || slices.Contains(deny, "Bash") != (name == "scout/.mcp.json") {
			t.Errorf("%s denies %v", name, deny)
		}
		for _, readable := range set.Permissions.Readable {
			if path.Join(path.Dir(name), readable) != "flows" {
				t.Errorf("%s may read %s", name, readable)
			}
		}
	}
	if folders != 2+len(everyKindOfAccount()) {
		t.Errorf("%d folders have connections", folders)
	}
}

func TestEveryFileThatIsMentionedExists(t *testing.T) {
	mention := regexp.MustCompile("[`@]([./a-zA-Z]+\\.md)")
	for _, l := range say.Languages {
		files := byPath(t, Workspace{Language: l}.Scaffold(everyKindOfAccount()))
		for name, content := range files {
			for _, m := range mention.FindAllStringSubmatch(content, -1) {
				if files[path.Join(path.Dir(name), m[1])] == "" && (name != "README.md" || files["x/plain/"+m[1]] == "") {
					t.Errorf("%s mentions %s", name, m[1])
				}
			}
		}
	}
}

func TestNoShortNameCollides(t *testing.T) {
	var accounts []Account
	for name := range strings.FieldsSeq("scout flows akislar template sablon claude readme x - -rf") {
		accounts = append(accounts, sample("x", name, platform.Choices{}))
	}
	shortName := regexp.MustCompile(`(?i)^[a-z0-9-]+$`)
	for _, l := range say.Languages {
		w := Workspace{Language: l}
		byPath(t, w.Scaffold(accounts))
		for _, rules := range catalogue.All() {
			for _, f := range w.OfPlatform(rules) {
				if shortName.MatchString(strings.Split(f.Path, "/")[1]) {
					t.Errorf("an account could be named like %s", f.Path)
				}
			}
			for _, f := range w.Common() {
				if strings.HasPrefix(f.Path, string(rules.Name)+"/") {
					t.Errorf("%s is in a platform's folder", f.Path)
				}
			}
		}
	}
}

// A pause or a new mode must not put generated files out of date.
func TestOnlyThePlaybookTellsTheState(t *testing.T) {
	before := sample("linkedin", "a", platform.Choices{})
	after := before
	after.Mode, after.Status = "Live", "Paused"
	was, is := byPath(t, Workspace{}.OfAccount(before)), byPath(t, Workspace{}.OfAccount(after))
	playbook := is["linkedin/a/playbook.md"]
	maps.DeleteFunc(is, func(name, content string) bool { return was[name] == content })
	if len(is) != 1 || !strings.Contains(playbook, "| a | LinkedIn | tr | Live | Paused |") || !strings.Contains(playbook, "3 lines") || strings.Contains(playbook, "3000") {
		t.Errorf("changed: %v", is)
	}
}

func TestEachLaunchLineLoadsOneKey(t *testing.T) {
	for _, l := range say.Languages {
		dir, files := t.TempDir(), byPath(t, Workspace{Language: l}.Common())
		for name, content := range map[string]string{
			".env":       strings.NewReplacer("MCP_KEY=", "MCP_KEY=five", "SCOUT_KEY=", "SCOUT_KEY=one").Replace(files[".env.example"]),
			"bin/claude": "#!/bin/sh\necho \"${PWD##*/} ${PENDRA_MCP_KEY-none} ${PENDRA_SCOUT_KEY-none} ${PENDRA_MCP_URL-none}\"",
			"scout/keep": "", "x/-rf/keep": "",
		} {
			_ = os.MkdirAll(filepath.Join(dir, path.Dir(name)), 0o700)
			if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		lines := strings.Join(regexp.MustCompile(`\(set -a.*`).FindAllString(files["README.md"], -1), "\n")
		shell := exec.Command("/bin/sh", "-c", regexp.MustCompile(`PLATFORM/\w+`).ReplaceAllString(lines, "x/-rf"))
		shell.Dir, shell.Env = dir, []string{"PATH=" + filepath.Join(dir, "bin"), "PENDRA_MCP_KEY=inherited", "PENDRA_SCOUT_KEY=inherited"}
		printed, err := shell.CombinedOutput()
		if wanted := fmt.Sprintf("scout none one none\n%s five none none\n-rf five none none\n", filepath.Base(dir)); err != nil || string(printed) != wanted {
			t.Errorf("%s: %v\n%s", l, err, printed)
		}
	}
}
