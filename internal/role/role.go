// Package role names the six things that an MCP connection can act as.
package role

import (
	"slices"
	"strings"

	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
)

// Role is one of the constants below.
type Role = pendrav1.Role

// The roles.
const (
	Scout     = pendrav1.Role_ROLE_SCOUT
	Curator   = pendrav1.Role_ROLE_CURATOR
	Writer    = pendrav1.Role_ROLE_WRITER
	Responder = pendrav1.Role_ROLE_RESPONDER
	Analyst   = pendrav1.Role_ROLE_ANALYST
	Operator  = pendrav1.Role_ROLE_OPERATOR
)

var names = map[Role]string{
	Scout: "Scout", Curator: "Curator", Writer: "Writer", Responder: "Responder", Analyst: "Analyst", Operator: "Operator",
}

// All lists the roles in their usual order.
func All() []Role { return []Role{Scout, Curator, Writer, Responder, Analyst, Operator} }

// AllButScout lists the roles that never read the internet over MCP.
func AllButScout() []Role { return All()[1:] }

// MixesScout says that the roles can both read the internet and act in another way.
func MixesScout(roles []Role) bool { return len(roles) > 1 && slices.Contains(roles, Scout) }

// Name is how a role is written in headers, messages and the database.
func Name(r Role) string { return names[r] }

// Names is Name for each role.
func Names(roles []Role) []string {
	written := make([]string, len(roles))
	for i, r := range roles {
		written[i] = Name(r)
	}
	return written
}

// Parse reads a role's name in any letter case.
func Parse(name string) (Role, bool) {
	// Upper case also covers the Turkish dotless and dotted i.
	upper := strings.ReplaceAll(strings.ToUpper(strings.TrimSpace(name)), "İ", "I")
	r := Role(pendrav1.Role_value["ROLE_"+upper])
	return r, names[r] != ""
}
