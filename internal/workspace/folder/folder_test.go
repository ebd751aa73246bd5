package folder

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"uuid"

	"github.com/google/go-cmp/cmp"

	"github.com/pendra/pendra/internal/platform/feed"
	"github.com/pendra/pendra/internal/workspace"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// scaffold has a feed account for each name. An account's id comes from its place.
func scaffold(names ...string) []workspace.File {
	var accounts []workspace.Account
	for i, name := range names {
		accounts = append(accounts, workspace.Account{ID: uuid.UUID{byte(i + 1)}, Name: name, Rules: feed.Rules})
	}
	return workspace.Workspace{}.Scaffold(accounts)
}

func made(t *testing.T, names ...string) *os.Root {
	root, err := Open(filepath.Join(t.TempDir(), "new", "space"))
	must(t, err)
	t.Cleanup(func() { _ = root.Close() })
	for _, file := range Compare(root, scaffold(names...)).Missing {
		must(t, Create(root, file))
	}
	return root
}

func wantDifference(t *testing.T, got Difference, missing string, wanted Difference, obstacles ...string) {
	t.Helper()
	var paths []string
	for _, file := range got.Missing {
		paths = append(paths, file.Path)
	}
	if strings.Join(paths, " ") != missing || len(got.Obstacles) != len(obstacles) {
		t.Fatalf("missing are %v, and in the way %v", paths, got.Obstacles)
	}
	for i, says := range obstacles {
		if !strings.Contains(got.Obstacles[i].Error(), says) {
			t.Errorf("%v does not say %q", got.Obstacles[i], says)
		}
	}
	got.Missing, got.Obstacles = nil, nil
	if len(got.Unknown) == 0 {
		got.Unknown = nil
	}
	if diff := cmp.Diff(wanted, got); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyGeneratedFilesGoOutOfDate(t *testing.T) {
	root := made(t, "a")
	wantDifference(t, Compare(root, scaffold("a")), "", Difference{})
	for _, name := range []string{"README.md", "feed/a/character.md", "flows/write.md"} {
		must(t, root.WriteFile(name, []byte("Mine."), 0o600))
	}
	must(t, root.Remove("feed/a/playbook.md"))
	wantDifference(t, Compare(root, scaffold("a")), "feed/a/playbook.md", Difference{OutOfDate: []string{"flows/write.md"}})
	if err := Create(root, workspace.File{Path: "README.md"}); err == nil {
		t.Error("a file was replaced")
	}
}

func TestARenamedAccountKeepsItsFolder(t *testing.T) {
	root := made(t, "old")
	must(t, root.Remove("feed/old/.mcp.json"))
	renamed := Difference{Renamed: []Rename{{"feed/old", "feed/new"}}, OutOfDate: []string{"feed/old/CLAUDE.md"}}
	wantDifference(t, Compare(root, scaffold("new")), "feed/old/.mcp.json", renamed)
	wantDifference(t, Compare(root, scaffold("new", "old")), "feed/old/.mcp.json", renamed, "feed/old is the folder of another account")
}

// What is out of date is renewed by deleting it, and a mark is all that keeps the language or ties a folder to its account.
func TestNoMarkGoesOutOfDate(t *testing.T) {
	root := made(t, "a")
	for _, name := range []string{workspace.MarkPath, "feed/a/" + workspace.AccountMarkPath} {
		content, err := root.ReadFile(name)
		must(t, err)
		must(t, root.WriteFile(name, []byte(strings.TrimSpace(string(content))), 0o600))
	}
	wantDifference(t, Compare(root, scaffold("a")), "", Difference{})
}

func TestTwoAccountsSwapNames(t *testing.T) {
	found := Compare(made(t, "a", "b"), scaffold("b", "a"))
	found.OutOfDate = nil
	wantDifference(t, found, "", Difference{Renamed: []Rename{{"feed/a", "feed/b"}, {"feed/b", "feed/a"}}})
}

func TestCopiesAndRemovedAccountsAreOnlyNamed(t *testing.T) {
	root := made(t, "kept", "removed")
	must(t, os.CopyFS(filepath.Join(root.Name(), "feed/copy"), os.DirFS(filepath.Join(root.Name(), "feed/kept"))))
	wantDifference(t, Compare(root, scaffold("kept")), "", Difference{Unknown: []string{"feed/copy", "feed/removed"}})
}

func TestNoLinkIsFollowedOut(t *testing.T) {
	root, outside := made(t, "a"), t.TempDir()
	for link, target := range map[string]string{
		"scout": outside, "feed/a": "../../elsewhere", "CLAUDE.md": filepath.Join(outside, "new"), "README.md": filepath.Join(outside, "own"),
	} {
		must(t, root.RemoveAll(link))
		must(t, root.Symlink(target, link))
	}
	wantDifference(t, Compare(root, scaffold("a")), "", Difference{}, "feed/a/", "CLAUDE.md", "scout/", "scout/", "scout/")
	for _, file := range scaffold("a") {
		if Create(root, file) == nil {
			t.Errorf("%s was written", file.Path)
		}
	}
	if written, err := os.ReadDir(outside); err != nil || len(written) > 0 {
		t.Errorf("outside are %v, %v", written, err)
	}
}

func TestTheHomeFolderIsRefused(t *testing.T) {
	home, shortcut := t.TempDir(), filepath.Join(t.TempDir(), "shortcut")
	t.Setenv("HOME", home)
	must(t, os.Symlink(home, shortcut))
	for _, dir := range []string{home, shortcut} {
		if err := CheckPlace(dir); err == nil || !strings.Contains(err.Error(), "home folder") {
			t.Errorf("%s gave %v", dir, err)
		}
		must(t, CheckPlace(filepath.Join(dir, "new", "posts")))
	}
}

func TestWhatIsInTheWayIsNamed(t *testing.T) {
	root := made(t, "a")
	must(t, root.WriteFile("feed/a/.pendra/account.json", []byte("{"), 0o600))
	must(t, root.Remove("CLAUDE.md"))
	must(t, root.Mkdir("CLAUDE.md", 0o700))
	wantDifference(t, Compare(root, scaffold("a")), "", Difference{}, "feed/a/.pendra/account.json", "CLAUDE.md is not a plain file")
	for _, mark := range []string{"", `{"language":"de"}`} {
		must(t, root.WriteFile(workspace.MarkPath, []byte(mark), 0o600))
		if _, err := Language(root); err == nil || !strings.Contains(err.Error(), workspace.MarkPath) {
			t.Errorf("the mark %q gave %v", mark, err)
		}
	}
}
