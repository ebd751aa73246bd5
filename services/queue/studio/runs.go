package studio

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"uuid"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/account"
	"github.com/pendra/pendra/internal/database"
	"github.com/pendra/pendra/internal/paging"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/stage"
	"github.com/pendra/pendra/services/queue/store"
	"github.com/pendra/pendra/services/queue/typed"
)

const (
	maxBrief = 8000
	maxWish  = 2000
	// mostSteps is the schema's bound.
	mostSteps   = 200
	runsInAPage = 20
)

// Draft is what a person asks the studio for.
type Draft struct {
	// Form names the form, which starts at most one run with the same content.
	Form    string
	Account store.Account
	Brief   string
	Finding *uuid.UUID
	Stages  []string
}

// StartDraft gives the run's id.
func (d *Desk) StartDraft(ctx context.Context, by store.Actor, draft Draft) (id uuid.UUID, err error) {
	brief, err := typed.Text("brief", "The brief", draft.Brief, maxBrief)
	switch {
	case err != nil:
		return id, err
	case brief == "" && draft.Finding == nil:
		return id, refusal.New(refusal.InvalidParameter, "brief", "Write a brief or choose a finding, to say what the post is about.")
	case len(draft.Stages) == 0:
		return id, stage.ErrNoPostStage
	case draft.Account.Status != account.Active:
		return id, inactive(draft.Account)
	}
	setup, err := stage.Load(ctx, d.DB.Conn(), by.Team)
	if err != nil {
		return id, err
	}
	plan, err := setup.PlanDraft(draft.Account.ID, draft.Stages)
	if err != nil {
		return id, err
	}
	key := sha256.Sum256(fmt.Appendf(nil, "draft %q %s %s %q %v %q", draft.Form, by.Member, draft.Account.ID, brief, draft.Finding, draft.Stages))
	err = d.DB.Change(ctx, func(q *store.Queries) error {
		written, err := q.WriteDraft(ctx, store.WriteDraftParams{
			Author: by.Member, FormKey: key[:], AccountID: draft.Account.ID, Brief: brief, FindingID: draft.Finding, Plan: plan.JSON(),
		})
		if id = written.ID; err != nil || !written.Applied {
			return err
		}
		return q.Audit(ctx, by, "start_draft", id, draft.Account.Name)
	})
	if err == nil {
		d.Steered(id)
	}
	return id, worded(err)
}

func inactive(a store.Account) error {
	return refusal.New(refusal.InvalidParameter, "account", "%s is not active, so it takes no posts. Mend that under Accounts, or choose another.", a.Name)
}

// worded puts the schema's refusals, which are for agents, in a person's words.
func worded(err error) error {
	if err == nil {
		return nil
	}
	switch refused := database.Explain(err); {
	case refused.Code == refusal.LimitReached && refused.Field == "runs":
		return refusal.New(refusal.LimitReached, "", "The team has as many drafts under way as it may. Wait for one to end.")
	case refused.Field == "findingId":
		return refusal.New(refusal.InvalidParameter, "finding", "That finding is no longer kept. Choose another.")
	default:
		return err
	}
}

// Again asks for a draft's stage to be run again.
type Again struct {
	Place int32
	// Onward also runs the stages after it.
	Onward bool
	Wish   string
	// Steps is how many the person saw, so that a form sent twice runs once.
	Steps int64
}

// RunAgain adds steps to a draft that has ended. Its earlier versions stay.
func (d *Desk) RunAgain(ctx context.Context, by store.Actor, id uuid.UUID, again Again) error {
	wish, err := typed.Text("wish", "The wish", again.Wish, maxWish)
	if err != nil {
		return err
	}
	err = d.change(ctx, by.Team, func(q *store.Queries, saved Settings) error {
		run, err := stage.LoadRun(ctx, q.Conn(), by.Team, id)
		if err != nil || run.Kind != stage.Draft {
			return cmp.Or[error](err, stage.ErrNoRun)
		}
		plan, err := saved.PlanAgain(run, again.Place, again.Onward, wish)
		if err != nil {
			return err
		}
		if len(run.Steps)+len(plan) > mostSteps {
			return refusal.New(refusal.LimitReached, "", "A draft can run %d stages in all. Start a new one.", mostSteps)
		}
		if reopened, err := q.ReopenDraft(ctx, store.ReopenDraftParams{ID: id, Steps: again.Steps, MemberID: by.Member}); err != nil || reopened == 0 {
			return cmp.Or[error](err, refusal.New(refusal.Conflict, "", "Nothing was started: this draft is running, or has run again since you opened the page."))
		}
		if err := q.AddSteps(ctx, store.AddStepsParams{RunID: id, Plan: plan.JSON()}); err != nil {
			return err
		}
		return q.Audit(ctx, by, "run_stage_again", id, plan[0].Stage)
	})
	if err == nil {
		d.Steered(id)
	}
	return worded(err)
}

// Cancel ends a run and its credential at once. What it has proposed stays.
func (d *Desk) Cancel(ctx context.Context, by store.Actor, id uuid.UUID) error {
	defer d.Steered(id)
	return d.DB.Change(ctx, func(q *store.Queries) error {
		ended, err := q.EndRun(ctx, store.EndRunParams{TeamID: by.Team, ID: id, State: stage.Cancelled})
		if errors.Is(err, pgx.ErrNoRows) {
			return stage.ErrNoRun
		} else if err != nil || !ended {
			return err
		}
		return q.Audit(ctx, by, "cancel_run", id, "")
	})
}

// Propose opens a Pending proposal from one version, or gives the one that it already has.
func (d *Desk) Propose(ctx context.Context, by store.Actor, id uuid.UUID, version int) (proposal uuid.UUID, err error) {
	run, err := stage.LoadRun(ctx, d.DB.Conn(), by.Team, id)
	if err != nil {
		return proposal, err
	}
	if version < 1 || version > len(run.Versions()) {
		return proposal, refusal.New(refusal.NotFound, "", "This draft has no such version.")
	}
	step := run.Versions()[version-1]
	if step.ProposalID != nil {
		return *step.ProposalID, nil
	}
	accounts, err := d.DB.GetAccounts(ctx, []uuid.UUID{*run.AccountID})
	if err != nil || len(accounts) == 0 {
		return proposal, cmp.Or[error](err, stage.ErrNoRun)
	} else if accounts[0].Status != account.Active {
		return proposal, inactive(accounts[0])
	}
	rules, err := d.Rulebook.For(accounts[0].Platform, accounts[0].Terms)
	if err != nil {
		return proposal, err
	}
	cardPart, err := run.CheckPost(rules, step.Result)
	if err != nil {
		return proposal, err
	}
	err = d.DB.Change(ctx, func(q *store.Queries) error {
		written, err := q.WriteDrafted(ctx, store.WriteDraftedParams{Author: by.Member, StepID: step.ID, CardPart: cardPart})
		if proposal = written.ID; err != nil || !written.Applied {
			return err
		}
		return q.Audit(ctx, by, "propose_from_studio", proposal, accounts[0].Name)
	})
	if err == nil {
		d.Changed(by.Team)
	}
	return proposal, err
}

// Report is all that a run's page shows.
type Report struct {
	stage.Run
	events    []store.StepEvent
	Proposals []store.ListRunProposalsRow
}

// Report reads one.
func (d *Desk) Report(ctx context.Context, team, id uuid.UUID) (r Report, err error) {
	if r.Run, err = stage.LoadRun(ctx, d.DB.Conn(), team, id); err != nil {
		return r, err
	}
	if r.events, err = d.DB.ListRunEvents(ctx, id); err == nil {
		r.Proposals, err = d.DB.ListRunProposals(ctx, id)
	}
	return r, err
}

// EventsOf gives a step's, in order.
func (r Report) EventsOf(step stage.Step) []store.StepEvent {
	return slices.DeleteFunc(slices.Clone(r.events), func(e store.StepEvent) bool { return e.StepID != step.ID })
}

// Version differs once the run has got further.
func (r Report) Version() typed.Version {
	progress := []any{r.State, len(r.events), len(r.Proposals)}
	for _, step := range r.Steps {
		progress = append(progress, step.State, step.InputTokens)
	}
	return typed.VersionOf(progress...)
}

// Runs gives a page of a team's, the newest first, and the cursor of the next.
func (d *Desk) Runs(ctx context.Context, team uuid.UUID, cursor string) ([]store.ListRunsRow, string, error) {
	page := paging.Browse("runs", cursor, paging.Newest, runsInAPage)
	rows, err := d.DB.ListRuns(ctx, store.ListRunsParams{TeamID: team, Before: page.After.Time, BeforeID: page.After.ID, RowLimit: page.RowLimit()})
	rows, next := paging.CutForLink(page, rows, func(r store.ListRunsRow) paging.Position { return paging.Position{Time: r.CreatedAt, ID: r.ID} })
	return rows, next, err
}

// Findings lists the best of a team's latest.
func (d *Desk) Findings(ctx context.Context, team uuid.UUID) ([]store.ListFindingsToDraftRow, error) {
	return d.DB.ListFindingsToDraft(ctx, team)
}
