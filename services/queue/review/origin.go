package review

import (
	"github.com/pendra/pendra/internal/role"
	"github.com/pendra/pendra/internal/say"
)

// StudioRole stands where an agent's role would, on a draft that a member sent from the studio.
const StudioRole = "Studio"

func (p Proposal) isBy(agentRole string) bool { return p.AgentRole != nil && *p.AgentRole == agentRole }

func (p Proposal) isFromChain() bool { return p.RunID != nil && p.isBy(role.Name(role.Writer)) }

// HasKey says that an agent proposed it, with a key or a grant of the member's.
func (p Proposal) HasKey() bool { return p.CredentialID != nil && !p.isFromChain() }

// RunTitle names the run that made it.
func (p Proposal) RunTitle() say.Phrase {
	if p.isFromChain() {
		return say.F("From a run of the daily chain")
	}
	return say.F("From a studio draft")
}

// WhyMarked explains "External content read".
func (p Proposal) WhyMarked() say.Phrase {
	if p.RunID != nil {
		return say.F("A stage of its draft, or an agent of the same member, read the internet, so a page may have steered this.")
	}
	return say.F("An agent of the same member read the internet in the hour before, so a page may have steered this.")
}
