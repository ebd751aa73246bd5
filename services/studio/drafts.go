package studio

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"
	"uuid"

	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/stage"
	"github.com/pendra/pendra/internal/ticket"
	"github.com/pendra/pendra/internal/tools"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/studio/store"
)

const (
	usualWait = 25 * time.Second
	// pollWait stays under the gateway's limit for a read.
	pollWait   = 7 * time.Second
	shownSteps = 20
	shownNotes = 2000
)

func (o *operator) ProposeStudioDraft(ctx context.Context, request *pendrav1.ProposeStudioDraftRequest) (*pendrav1.ProposeStudioDraftResponse, error) {
	caller, brief := ticket.CallerOf(ctx), prose.Tidy(request.GetBrief())
	if brief == "" && request.FindingId == nil {
		return nil, refusal.New(refusal.InvalidParameter, "brief", "Give a brief, a findingId or both, to say what the post is about.")
	}
	account, err := o.shared.OneAccountThat(ctx, request.GetAccount(), tools.TakesPosts)
	if err != nil {
		return nil, err
	}
	if rules, err := o.shared.Rules(account); err != nil || rules.Articles {
		return nil, cmp.Or[error](err, stage.ErrSite)
	}
	setup, err := stage.Load(ctx, o.pool, caller.Team)
	if err != nil {
		return nil, err
	}
	plan, err := setup.PlanDraft(account.ID, request.GetStages())
	if err != nil {
		return nil, err
	}
	write, err := caller.Identify(&pendrav1.ProposeStudioDraftRequest{
		Account: new(account.ID.String()), Brief: &brief, FindingId: request.FindingId, Stages: request.GetStages(),
	})
	if err != nil {
		return nil, err
	}
	draft := store.OpenDraftParams{TicketID: caller.ID, ClientKey: write.ClientKey, Fingerprint: write.Fingerprint, AccountID: account.ID, Brief: brief, Plan: plan.JSON()}
	if request.FindingId != nil {
		draft.FindingID = new(uuid.MustParse(request.GetFindingId()))
	}
	opened, err := o.db.OpenDraft(ctx, draft)
	if err != nil {
		return nil, err
	}
	o.steered.Ring()
	wait := usualWait
	if request.WaitSeconds != nil {
		wait = time.Duration(request.GetWaitSeconds()) * time.Second
	}
	described, err := o.await(ctx, opened.ID, 0, wait)
	return &pendrav1.ProposeStudioDraftResponse{Applied: opened.Applied, DraftId: opened.ID.String(), Draft: described}, err
}

func (o *operator) GetStudioDraft(ctx context.Context, request *pendrav1.GetStudioDraftRequest) (*pendrav1.GetStudioDraftResponse, error) {
	id := uuid.MustParse(request.GetDraftId())
	described, err := o.await(ctx, id, request.GetVersion(), pollWait)
	return &pendrav1.GetStudioDraftResponse{DraftId: id.String(), Draft: described}, err
}

// load gives a draft of an account that the caller may see.
func (o *operator) load(ctx context.Context, id uuid.UUID) (run stage.Run, account tools.Account, err error) {
	caller := ticket.CallerOf(ctx)
	run, err = stage.LoadRun(ctx, o.pool, caller.Team, id)
	if errors.Is(err, stage.ErrNoRun) || err == nil && (run.Kind != stage.Draft || !caller.Sees(*run.AccountID)) {
		err = refusal.New(refusal.NotFound, "draftId", "There is no such draft. Take draftId from propose_studio_draft.")
	}
	if err == nil {
		account, err = o.shared.OneAccount(ctx, run.AccountID.String())
	}
	return run, account, err
}

// await describes a draft once it has ended, or after wait.
func (o *operator) await(ctx context.Context, id uuid.UUID, version int32, wait time.Duration) (*pendrav1.StudioDraft, error) {
	timeout := time.After(wait)
	for patient := wait > 0; ; {
		ended := o.ended.Next()
		run, account, err := o.load(ctx, id)
		if err != nil {
			return nil, err
		} else if run.State != stage.Running || !patient {
			return o.describe(run, account, version)
		}
		select {
		case <-ended:
		case <-timeout:
			patient = false
		case <-o.stopping:
			patient = false
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (o *operator) describe(run stage.Run, account tools.Account, version int32) (*pendrav1.StudioDraft, error) {
	described := &pendrav1.StudioDraft{
		State: run.State, Problem: tools.Optional(run.Problem.String()), Account: account.Name,
		ExternalContentRead: run.ReadInternet, Url: o.settings.PanelURL + stage.Path(run.ID),
	}
	if version != 0 || len(run.Versions()) > 0 {
		shown, err := pick(run, version)
		if err != nil {
			return nil, err
		}
		described.Version, described.Text, described.Thread = new(int32(run.VersionOf(shown))), &shown.Result[0], shown.Result[1:]
	}
	for _, step := range run.Steps[max(0, len(run.Steps)-shownSteps):] {
		row := &pendrav1.StudioStep{
			Stage: step.Stage, State: step.State, Version: tools.Optional(int32(run.VersionOf(step))),
			Tokens: int32(min(step.InputTokens+step.OutputTokens, math.MaxInt32)), ProposalId: tools.OptionalID(step.ProposalID),
		}
		if step.Gives == stage.Notes {
			notes, cut := prose.Shorten(prose.Join(step.Result), shownNotes)
			row.Notes, row.Truncated = tools.Optional(notes), tools.Optional(cut)
		}
		described.Steps = append(described.Steps, row)
	}
	return described, nil
}

// pick gives a version, or the latest for 0.
func pick(run stage.Run, version int32) (stage.Step, error) {
	versions := run.Versions()
	if len(versions) == 0 || int(version) > len(versions) {
		return stage.Step{}, refusal.New(refusal.NotFound, "version", "The draft has no such version: it has %d. get_studio_draft shows its state.", len(versions))
	}
	return versions[cmp.Or(int(version), len(versions))-1], nil
}

func (o *operator) ProposeFromStudio(ctx context.Context, request *pendrav1.ProposeFromStudioRequest) (*pendrav1.ProposeFromStudioResponse, error) {
	run, account, err := o.load(ctx, uuid.MustParse(request.GetDraftId()))
	if err != nil {
		return nil, err
	}
	if request.Version == nil && run.State != stage.Done {
		return nil, refusal.New(refusal.Conflict, "version", "The draft is %s, so it has no final version. See get_studio_draft, and wait or name a version.", run.State)
	}
	version, err := pick(run, request.GetVersion())
	if err != nil {
		return nil, err
	}
	rules, err := o.shared.Rules(account)
	if err != nil {
		return nil, err
	}
	caller, note := ticket.CallerOf(ctx), prose.Tidy(request.GetNote())
	write, err := caller.Identify(&pendrav1.ProposeFromStudioRequest{DraftId: version.ID.String(), Note: &note, PublishAt: request.GetPublishAt()})
	if err != nil {
		return nil, err
	}
	proposed := store.OpenDraftedParams{
		TicketID: caller.ID, ClientKey: write.ClientKey, Fingerprint: write.Fingerprint, StepID: version.ID, MaxPending: o.settings.MaxPending, Note: note,
	}
	if proposed.CardPart, err = run.CheckPost(rules, version.Result); err != nil {
		return nil, err
	}
	if request.PublishAt != nil {
		proposed.SuggestedAt = new(request.GetPublishAt().AsTime())
	}
	opened, err := o.db.OpenDrafted(ctx, proposed)
	if err != nil {
		return nil, err
	}
	id := opened.ID.String()
	if opened.Applied {
		o.bus.Emit(reach.ProposalOpened, &pendrav1.ProposalOpened{TeamId: caller.Team.String(), ProposalId: id})
	}
	return &pendrav1.ProposeFromStudioResponse{
		Applied: opened.Applied, ProposalId: id, State: opened.State, Account: account.Name, ApprovalUrl: o.settings.ApprovalURL(id),
	}, nil
}
