package studio

import (
	"slices"
	"strings"
	"uuid"

	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/stage"
	"github.com/pendra/pendra/services/queue/store"
)

// SoundAlike groups the chain's accounts that share a platform and Writer's instruction.
func (s Settings) SoundAlike(accounts []store.Account) [][]store.Account {
	writer, _ := s.Find(stage.Writer)
	instructions := map[uuid.UUID]string{}
	for _, id := range s.Accounts {
		instructions[id] = writer.InstructionFor(id)
	}
	return alike(accounts, instructions)
}

// SoundAlike groups the accounts for which a run of the chain had the same platform and instruction.
func (r Report) SoundAlike(accounts []store.Account) [][]store.Account {
	instructions := map[uuid.UUID]string{}
	for _, step := range r.Steps {
		if step.AccountID != nil {
			instructions[*step.AccountID] = step.Instruction
		}
	}
	return alike(accounts, instructions)
}

// alike sees past letter case and spacing.
func alike(accounts []store.Account, instructions map[uuid.UUID]string) (groups [][]store.Account) {
	known := map[[2]string]int{}
	for _, a := range accounts {
		instruction, covered := instructions[a.ID]
		if !covered {
			continue
		}
		voice := [2]string{a.Platform, prose.Fold(strings.Join(strings.Fields(instruction), " "))}
		if _, seen := known[voice]; !seen {
			known[voice], groups = len(groups), append(groups, nil)
		}
		groups[known[voice]] = append(groups[known[voice]], a)
	}
	return slices.DeleteFunc(groups, func(group []store.Account) bool { return len(group) < 2 })
}
