package workspace

import (
	"cmp"
	"path"
	"uuid"

	"github.com/pendra/pendra/internal/platform"
	"github.com/pendra/pendra/internal/role"
	"github.com/pendra/pendra/internal/say"
)

// The files by which a workspace and an account's folder are recognised. They hold a Mark and an AccountMark.
const (
	MarkPath        = ".pendra/workspace.json"
	AccountMarkPath = ".pendra/account.json"
)

// Mark says what a workspace was made with.
type Mark struct {
	Language say.Language `json:"language"`
}

// AccountMark says whose a folder is. It holds nothing that can change.
type AccountMark struct {
	ID       uuid.UUID     `json:"id"`
	Platform platform.Name `json:"platform"`
}

// File is one file of a workspace. Its path has forward slashes.
type File struct {
	Path, Content string
	// Own says that it is the person's to edit, so it is never out of date.
	Own bool
}

// Workspace is what all the files of one depend on.
type Workspace struct {
	Language say.Language
	// MCPURL and PanelURL are the instance's public addresses.
	MCPURL, PanelURL string
}

// Scaffold gives every file, for these accounts.
func (w Workspace) Scaffold(accounts []Account) []File {
	files, seen := w.Common(), map[platform.Name]bool{}
	for _, a := range accounts {
		if !seen[a.Rules.Name] {
			files, seen[a.Rules.Name] = append(files, w.OfPlatform(a.Rules)...), true
		}
		files = append(files, w.OfAccount(a)...)
	}
	return files
}

// Common gives the files that do not depend on the accounts.
func (w Workspace) Common() []File {
	l, named := w.Language, namesIn(w.Language)
	files := []File{
		{Path: MarkPath, Content: asJSON(Mark{cmp.Or(l, say.English)})},
		{Path: ".gitignore", Content: ".env\n**/.claude/settings.local.json\n"},
		{Path: ".env.example", Content: render(l, "env.md", nil)},
		{Path: "README.md", Content: render(l, "readme.md", w), Own: true},
		{Path: "CLAUDE.md", Content: render(l, "root.md", nil)},
	}
	files = append(files, w.client("", []role.Role{role.Operator, role.Curator}, "")...)
	for _, f := range Flows {
		files = append(files, File{Path: path.Join(named.flows, named.flow[f.Name]), Content: f.Text(l)})
	}
	files = append(files, File{Path: "scout/CLAUDE.md", Content: render(l, "scout.md", nil)})
	return append(files, w.client("scout", []role.Role{role.Scout}, "")...)
}

// OfPlatform gives the files that a platform's accounts share.
func (w Workspace) OfPlatform(rules platform.Rules) []File {
	blank, named := Account{Rules: rules}, namesIn(w.Language)
	return []File{
		{Path: path.Join(blank.Folder(), "CLAUDE.md"), Content: render(w.Language, "platform.md", blank)},
		{Path: path.Join(blank.Folder(), named.template, named.character), Content: render(w.Language, "character.md", blank)},
		{Path: path.Join(blank.Folder(), named.template, named.playbook), Content: render(w.Language, "playbook.md", blank)},
	}
}

// OfAccount gives the files of an account's folder, its mark first.
func (w Workspace) OfAccount(a Account) []File {
	folder, named := a.Folder(), namesIn(w.Language)
	return append([]File{
		{Path: path.Join(folder, AccountMarkPath), Content: asJSON(AccountMark{a.ID, a.Rules.Name})},
		{Path: path.Join(folder, "CLAUDE.md"), Content: render(w.Language, "account.md", a)},
		{Path: path.Join(folder, named.character), Content: render(w.Language, "character.md", a), Own: true},
		{Path: path.Join(folder, named.playbook), Content: render(w.Language, "playbook.md", a), Own: true},
	}, w.client(folder, a.Roles(), a.ID.String())...)
}
