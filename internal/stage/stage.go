// Package stage says what the studio's stages are, which tools each may hold, and how they become a run's steps.
package stage

import (
	"cmp"
	"embed"
	"slices"
	"strings"
	"uuid"

	"github.com/pendra/pendra/internal/contract"
	"github.com/pendra/pendra/internal/role"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
)

// What a stage gives.
const (
	Notes = "notes"
	Post  = "post"
)

// Stage is one model, with one instruction and one role's tools.
type Stage struct {
	Name  string
	Role  role.Role
	Gives string
	// Chain says that it belongs to the daily chain, and not to drafts.
	Chain bool
	// Own says that the team added it. Follows is then the stage that ships which it comes after, or empty.
	Own     bool
	Follows string
	// Optional says that it runs only when it is asked for.
	Optional bool
	// Provider and Model are zero for the team's first provider and that one's model.
	Provider    uuid.UUID
	Model       string
	Instruction string
	// Accounts has the instructions that stand in for Instruction.
	Accounts map[uuid.UUID]string
}

// ReadsInternet says whether it has tools that do.
func (s Stage) ReadsInternet() bool { return s.Role == role.Scout }

// ForAccount says whether it works for one account, which may then have an instruction of its own.
func (s Stage) ForAccount() bool { return !s.Chain || s.Role == role.Writer }

// InstructionFor gives the instruction that holds for an account.
func (s Stage) InstructionFor(account uuid.UUID) string {
	return cmp.Or(s.Accounts[account], s.Instruction)
}

// The names of the chain's stages.
const (
	Scout   = "scout"
	Curator = "curator"
	Writer  = "writer"
)

var shipped = []Stage{
	{Name: "research", Role: role.Scout, Gives: Notes},
	{Name: "draft", Role: role.Writer, Gives: Post},
	{Name: "critique", Role: role.Writer, Gives: Notes},
	{Name: "fit", Role: role.Writer, Gives: Post},
	{Name: Scout, Role: role.Scout, Gives: Notes, Chain: true},
	{Name: Curator, Role: role.Curator, Gives: Notes, Chain: true},
	{Name: Writer, Role: role.Writer, Gives: Notes, Chain: true},
}

//go:embed text
var instructions embed.FS

// DefaultInstruction is empty for a stage that does not ship.
func DefaultInstruction(name string) string {
	text, _ := instructions.ReadFile("text/" + name + ".md")
	return strings.TrimSpace(string(text))
}

// Roles are those whose read-only tools a stage can have.
var Roles = []role.Role{role.Writer, role.Curator, role.Analyst, role.Scout}

// chainWrites are the only tools with which the chain stores anything.
var chainWrites = []string{"save_finding", "score_finding", "propose_post"}

// withheld are reads that no stage has: one is an article tool, and one may buy figures from a platform.
var withheld = []string{"get_article", "get_post_stats"}

// Tools lists what a step's credential allows.
func Tools(r role.Role, inChain bool) (names []string) {
	for _, tool := range contract.Of(r) {
		reads := tool.Effect == pendrav1.Effect_EFFECT_READ || tool.ReadsInternet()
		if reads && !slices.Contains(withheld, tool.Name) || inChain && slices.Contains(chainWrites, tool.Name) {
			names = append(names, tool.Name)
		}
	}
	return names
}
