package studio

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"uuid"

	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/role"
	"github.com/pendra/pendra/internal/stage"
	"github.com/pendra/pendra/services/queue/store"
	"github.com/pendra/pendra/services/queue/typed"
)

const (
	mostDraftStages = 20
	maxInstruction  = 20000
)

// Stage is one as a person types it. Role, Gives and Follows count only for a team's own.
type Stage struct {
	Role, Gives, Follows, Provider, Model, Instruction string
	Optional                                           bool
}

// StageVersion stands for what a stage's form shows.
func StageVersion(s stage.Stage) typed.Version {
	return typed.VersionOf(s.Role, s.Gives, s.Follows, s.Optional, s.Provider, s.Model, s.Instruction)
}

// ErrNoSuchStage refuses a name that no stage has.
var ErrNoSuchStage = refusal.New(refusal.NotFound, "", "There is no such stage. It may have been removed.")

var stageName = regexp.MustCompile(`^[a-z0-9-]{1,32}$`)

// AddStage gives the name under which it was stored.
func (d *Desk) AddStage(ctx context.Context, by store.Actor, name string, given Stage) (string, error) {
	name = strings.ToLower(strings.Join(strings.Fields(name), "-"))
	return name, d.change(ctx, by.Team, func(q *store.Queries, saved Settings) error {
		switch _, taken := saved.Find(name); {
		case !stageName.MatchString(name):
			return refusal.New(refusal.InvalidParameter, "name", "A stage’s name has 1 to 32 of a–z, 0–9 and the hyphen, such as fact-check.")
		case taken:
			return refusal.New(refusal.Conflict, "name", "There is already a stage called %s.", name)
		case len(saved.Drafting()) >= mostDraftStages:
			return refusal.New(refusal.LimitReached, "", "A draft can have %d stages. Remove one first.", mostDraftStages)
		}
		return putStage(ctx, q, by, "", saved.Setup, stage.Stage{Name: name, Own: true}, given)
	})
}

// SetStage changes one. An empty instruction brings back that of a stage which ships.
func (d *Desk) SetStage(ctx context.Context, by store.Actor, name string, over typed.Version, given Stage) error {
	return d.changeStage(ctx, by.Team, name, func(q *store.Queries, saved Settings, stored stage.Stage) error {
		return putStage(ctx, q, by, over, saved.Setup, stored, given)
	})
}

func (d *Desk) changeStage(ctx context.Context, team uuid.UUID, name string, do func(*store.Queries, Settings, stage.Stage) error) error {
	return d.change(ctx, team, func(q *store.Queries, saved Settings) error {
		stored, found := saved.Find(name)
		if !found {
			return ErrNoSuchStage
		}
		return do(q, saved, stored)
	})
}

func putStage(ctx context.Context, q *store.Queries, by store.Actor, over typed.Version, setup stage.Setup, stored stage.Stage, given Stage) error {
	wanted, err := readStage(setup, stored, given)
	if err != nil {
		return err
	}
	if err := over.Check(StageVersion(stored), StageVersion(wanted)); err != nil {
		return err
	}
	row := store.PutStageParams{
		TeamID: by.Team, Name: wanted.Name, Role: role.Name(wanted.Role), Gives: wanted.Gives, Follows: wanted.Follows, Optional: wanted.Optional, Model: wanted.Model,
	}
	if wanted.Provider != uuid.Nil() {
		row.ProviderID = &wanted.Provider
	}
	// One that was never edited goes on following the default.
	if wanted.Instruction != stage.DefaultInstruction(wanted.Name) {
		row.Instruction = wanted.Instruction
	}
	if err := q.PutStage(ctx, row); err != nil {
		return err
	}
	return q.Audit(ctx, by, "set_stage", uuid.Nil(), wanted.Name)
}

func readStage(setup stage.Setup, s stage.Stage, given Stage) (_ stage.Stage, err error) {
	s.Optional, s.Provider = given.Optional && !s.Chain, uuid.Nil()
	if given.Provider != "" {
		s.Provider, _ = uuid.Parse(given.Provider) // What is not an id is not found.
		if _, found := setup.FindProvider(s.Provider); !found {
			return s, refusal.New(refusal.InvalidParameter, "provider", "Choose a provider from the list.")
		}
	}
	if s.Model, err = modelName(given.Model); err != nil {
		return s, err
	}
	if s.Instruction, err = typed.Text("instruction", "The instruction", given.Instruction, maxInstruction); err != nil {
		return s, err
	}
	if s.Instruction == "" {
		s.Instruction = stage.DefaultInstruction(s.Name)
	}
	if !s.Own {
		return s, nil
	}
	s.Role, _ = role.Parse(given.Role)
	s.Gives, s.Follows = given.Gives, given.Follows
	followed, known := setup.Find(s.Follows)
	switch {
	case !slices.Contains(stage.Roles, s.Role) || s.Gives != stage.Notes && s.Gives != stage.Post || s.Follows != "" && (!known || followed.Own || followed.Chain):
		return s, refusal.New(refusal.InvalidParameter, "role", "Choose the stage’s tools, what it gives and its place from the lists.")
	case s.ReadsInternet() && s.Gives == stage.Post:
		return s, refusal.New(refusal.InvalidParameter, "gives", "A stage that reads the internet knows nothing of the account, so it can give only notes.")
	case s.Instruction == "":
		return s, refusal.New(refusal.InvalidParameter, "instruction", "Write what the stage is to do.")
	}
	s.Follows = followed.Name
	return s, nil
}

// RemoveStage removes a team's own.
func (d *Desk) RemoveStage(ctx context.Context, by store.Actor, name string) error {
	return d.changeStage(ctx, by.Team, name, func(q *store.Queries, _ Settings, stored stage.Stage) error {
		if !stored.Own {
			return refusal.New(refusal.Unsupported, "", "A stage that comes with Pendra cannot be removed.")
		}
		if err := q.DeleteStage(ctx, store.DeleteStageParams{TeamID: by.Team, Name: stored.Name}); err != nil {
			return err
		}
		return q.Audit(ctx, by, "remove_stage", uuid.Nil(), stored.Name)
	})
}

// SetAccountInstruction gives an account its own instruction for a stage. An empty one, or the stage's, takes that back.
func (d *Desk) SetAccountInstruction(ctx context.Context, by store.Actor, name string, account store.Account, over typed.Version, given string) error {
	instruction, err := typed.Text("instruction", "The instruction", given, maxInstruction)
	if err != nil {
		return err
	}
	return d.changeStage(ctx, by.Team, name, func(q *store.Queries, _ Settings, stored stage.Stage) error {
		if !stored.ForAccount() {
			return refusal.New(refusal.Unsupported, "", "This stage works for all accounts at once, so it has one instruction.")
		}
		err := over.Check(typed.VersionOf(stored.InstructionFor(account.ID)), typed.VersionOf(instruction))
		switch {
		case err != nil:
		case instruction == "" || instruction == stored.Instruction:
			err = q.DeleteAccountInstruction(ctx, store.DeleteAccountInstructionParams{TeamID: by.Team, Stage: stored.Name, AccountID: account.ID})
		default:
			err = q.PutAccountInstruction(ctx, store.PutAccountInstructionParams{TeamID: by.Team, Stage: stored.Name, AccountID: account.ID, Instruction: instruction})
		}
		if err != nil {
			return err
		}
		return q.Audit(ctx, by, "set_stage", uuid.Nil(), stored.Name+", "+account.Name)
	})
}
