package workspace

import (
	"path"
	"uuid"

	"github.com/pendra/pendra/internal/platform"
	"github.com/pendra/pendra/internal/platform/catalogue"
	"github.com/pendra/pendra/internal/role"
)

// Account is what a workspace needs to know of one.
type Account struct {
	ID uuid.UUID
	// Name is a short name, and Language a language tag, as they are stored. A short name has no
	// dot or underscore, so it is never that of a generated file or folder beside it.
	Name, Language, Mode, Status string
	Rules                        platform.Rules
	Can                          platform.Capabilities
}

// Folder is where the account's files go.
func (a Account) Folder() string { return path.Join(string(a.Rules.Name), a.Name) }

// Replies says whether comments can be both read and answered.
func (a Account) Replies() bool { return a.Can.Comments && a.Can.Reply }

// Roles are those of the account's folder.
func (a Account) Roles() []role.Role {
	roles := []role.Role{role.Writer}
	if a.Replies() {
		roles = append(roles, role.Responder)
	}
	if a.Can.Metrics {
		roles = append(roles, role.Analyst)
	}
	return roles
}

// Look tells the playbook where the feed folds a post.
func (a Account) Look() platform.Look { return catalogue.LookOf(a.Rules.Name) }

// Brief says that the platform is made for short posts.
func (a Account) Brief() bool { return a.Rules.MaxLength < 1000 }
