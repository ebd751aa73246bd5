package stage

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"uuid"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/platform"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/stage/store"
)

// The kinds of run.
const (
	Draft = "draft"
	Chain = "chain"
)

// The states of a step. A run has all but Waiting and Skipped.
const (
	Waiting   = "Waiting"
	Running   = "Running"
	Done      = "Done"
	Skipped   = "Skipped"
	Failed    = "Failed"
	Cancelled = "Cancelled"
)

// The kinds of a step's events.
const (
	Briefing = "briefing"
	Call     = "call"
	Slip     = "slip"
)

// Step is one stage's turn in a run.
type Step = store.Step

// Run is a draft, or one round of the chain.
type Run struct {
	store.Run
	// Steps are in the order in which they run.
	Steps []Step
}

// Path is a run's page in the panel.
func Path(run uuid.UUID) string { return "/studio/runs/" + run.String() }

// ErrNoRun is LoadRun's refusal.
var ErrNoRun = refusal.New(refusal.NotFound, "", "There is no such run in your team. Old ones are deleted.")

// LoadRun reads the run before its steps, so one that has ended has them all.
func LoadRun(ctx context.Context, db store.DBTX, team, id uuid.UUID) (run Run, err error) {
	q := store.New(db)
	if run.Run, err = q.GetRun(ctx, store.GetRunParams{TeamID: team, ID: id}); errors.Is(err, pgx.ErrNoRows) {
		return run, ErrNoRun
	} else if err != nil {
		return run, err
	}
	run.Steps, err = q.ListSteps(ctx, id)
	return run, err
}

// Latest gives the last step at each place, by place.
func (r Run) Latest() []Step { return latest(r.Steps) }

func latest(steps []Step) []Step {
	steps = slices.Clone(steps)
	slices.SortFunc(steps, func(a, b Step) int { return cmp.Or(cmp.Compare(a.Place, b.Place), cmp.Compare(b.Number, a.Number)) })
	return slices.CompactFunc(steps, func(a, b Step) bool { return a.Place == b.Place })
}

// Before gives the results that are handed to a step: the last one from each earlier place.
func (r Run) Before(step Step) []Step {
	return latest(slices.DeleteFunc(slices.Clone(r.Steps), func(s Step) bool { return s.State != Done || s.Place >= step.Place }))
}

// EarlierTry gives the last result at the place of a step that is run again, unless a stage before it has been run again with it.
func (r Run) EarlierTry(step Step) (Step, bool) {
	if !slices.ContainsFunc(r.Before(step), func(s Step) bool { return s.EndedAt.After(r.StartedAt) }) {
		for _, s := range slices.Backward(r.Steps) {
			if s.Place == step.Place && s.State == Done {
				return s, true
			}
		}
	}
	return Step{}, false
}

// Versions gives the steps that gave a post. Version 1 is the first.
func (r Run) Versions() []Step {
	return slices.DeleteFunc(slices.Clone(r.Steps), func(s Step) bool { return s.State != Done || s.Gives != Post })
}

// VersionOf is 0 for a step that gave no post.
func (r Run) VersionOf(step Step) int {
	return 1 + slices.IndexFunc(r.Versions(), func(s Step) bool { return s.ID == step.ID })
}

// CheckPost refuses a version that the account would not take. It gives the part that gets the finding's card, as for propose_post.
func (r Run) CheckPost(rules platform.Rules, parts []string) (cardPart *int32, err error) {
	post := proposal.Content{Parts: parts}
	if r.FindingID != nil && rules.OwnCards {
		if part := post.PartLinking(r.FindingURL); part >= 0 {
			post.Card, cardPart = &proposal.Card{Part: part}, new(int32(part))
		}
	}
	return cardPart, proposal.Check(rules, post)
}
