package stage

import (
	"encoding/json"
	"slices"
	"uuid"

	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/role"
)

// Planned is a step as the schema's add_steps takes it.
type Planned struct {
	Place       int32     `json:"place"`
	Stage       string    `json:"stage"`
	Role        string    `json:"role"`
	Gives       string    `json:"gives"`
	Account     uuid.UUID `json:"account,omitzero"`
	ProviderID  uuid.UUID `json:"providerId"`
	Provider    string    `json:"provider"`
	Model       string    `json:"model"`
	Instruction string    `json:"instruction"`
	Wish        string    `json:"wish"`
}

// Plan is a run's steps, in order.
type Plan []Planned

// JSON is the argument of add_steps.
func (p Plan) JSON() []byte {
	encoded, _ := json.Marshal(p) // Strings, numbers and ids always encode.
	return encoded
}

func (s Setup) step(of Stage, place int, account uuid.UUID) (Planned, error) {
	provider, model, err := s.ModelOf(of)
	return Planned{
		Place: int32(place), Stage: of.Name, Role: role.Name(of.Role), Gives: of.Gives, Account: account,
		ProviderID: provider.ID, Provider: provider.Name, Model: model, Instruction: of.InstructionFor(account),
	}, err
}

// PlanDraft plans the named stages, or the usual ones if none is named.
func (s Setup) PlanDraft(account uuid.UUID, named []string) (plan Plan, err error) {
	var all, wanted []string
	for _, found := range s.Drafting() {
		all = append(all, found.Name)
	}
	for _, name := range named {
		found, ok := s.Find(name)
		if !ok || found.Chain {
			return nil, refusal.New(refusal.InvalidParameter, "stages", "There is no stage %.40q. The stages are: %s.", name, refusal.Listing(all))
		}
		wanted = append(wanted, found.Name)
	}
	for _, found := range s.Drafting() {
		if slices.Contains(wanted, found.Name) || len(named) == 0 && !found.Optional {
			step, err := s.step(found, len(plan), account)
			if err != nil {
				return nil, err
			}
			plan = append(plan, step)
		}
	}
	if !slices.ContainsFunc(plan, func(step Planned) bool { return step.Gives == Post }) {
		return nil, ErrNoPostStage
	}
	return plan, nil
}

// ErrSite refuses an account that takes articles.
var ErrSite = refusal.New(refusal.Unsupported, "account", "The studio drafts posts, and a website takes only articles.")

// ErrNoPostStage refuses a draft that would have no text.
var ErrNoPostStage = refusal.New(refusal.InvalidParameter, "stages", "None of these stages gives a post. Add one that does, such as draft.")

// PlanChain plans Scout, Curator, and Writer for each account.
func (s Setup) PlanChain(accounts []uuid.UUID) (plan Plan, err error) {
	if len(accounts) == 0 {
		return nil, ErrNoChainAccount
	}
	for _, found := range s.Stages[len(s.Drafting()):] {
		covered := []uuid.UUID{{}}
		if found.ForAccount() {
			covered = accounts
		}
		for _, account := range covered {
			step, err := s.step(found, len(plan), account)
			if err != nil {
				return nil, err
			}
			plan = append(plan, step)
		}
	}
	return plan, nil
}

// ErrNoChainAccount refuses a chain that has nobody to write for.
var ErrNoChainAccount = refusal.New(refusal.NotConfigured, "account", "The daily chain has no account to write for. Choose at least one.")

// PlanAgain plans a draft's stage at a place again, with today's settings, and if onward is set those after it too.
func (s Setup) PlanAgain(run Run, place int32, onward bool, wish string) (plan Plan, err error) {
	for _, earlier := range run.Latest() {
		if earlier.Place < place || earlier.Place > place && !onward {
			continue
		}
		found, ok := s.Find(earlier.Stage)
		// In its old place, a stage that now reads the internet would be handed what the account's stages wrote.
		if !ok || role.Name(found.Role) != earlier.Role {
			return nil, refusal.New(refusal.Conflict, "", "The stage %s has been removed, or has other tools now. Start a new draft.", earlier.Stage)
		}
		step, err := s.step(found, int(earlier.Place), *run.AccountID)
		if err != nil {
			return nil, err
		}
		step.Wish = wish
		plan = append(plan, step)
	}
	if len(plan) == 0 {
		return nil, refusal.New(refusal.NotFound, "", "This draft has no such stage.")
	}
	return plan, nil
}
