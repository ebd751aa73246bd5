package runner

import (
	"context"
	"errors"
	"uuid"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/seal"
	"github.com/pendra/pendra/internal/stage"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/studio/model"
	"github.com/pendra/pendra/services/studio/store"
)

// perform gives a step's result.
func (j *job) perform(ctx context.Context, step stage.Step) ([]string, error) {
	if j.run.Kind == stage.Chain && step.State == stage.Running && step.AccountID != nil {
		// A fresh context would not know what the interrupted one had decided.
		if proposed, err := j.db.HasProposed(ctx, store.HasProposedParams{RunID: j.id, AccountID: *step.AccountID}); err != nil || proposed {
			return nil, err
		}
	}
	token, err := j.open(ctx, step)
	if err != nil {
		return nil, err
	}
	j.Emit(reach.RunAdvanced, j.id)
	c := &conversation{job: j, step: step, made: map[string]int{}}
	if c.client, _, err = j.ClientOf(ctx, j.team, step.ProviderID); err != nil {
		return nil, err
	}
	if c.gateway, err = connect(ctx, j.GatewayURL, token); err != nil {
		return nil, err
	}
	defer c.gateway.close()
	if err := c.prepare(ctx); err != nil {
		return nil, err
	}
	return c.hold(ctx)
}

// open asks queue-svc for the step's credential.
func (j *job) open(ctx context.Context, step stage.Step) (string, error) {
	opened, err := j.Steps.OpenStep(ctx, &pendrav1.OpenStepRequest{Lease: j.lease.String(), StepId: step.ID.String()})
	if err == nil {
		return opened.GetToken(), nil
	}
	switch refused := refusal.From(err); refused.Code {
	case refusal.LimitReached, refusal.AccountInactive:
		return "", skipStep(refused.Phrase())
	case refusal.Forbidden:
		return "", failRun(refused.Phrase())
	default:
		return "", err
	}
}

// ClientOf gives a provider's client, and the name of its usual model.
func (r *Runner) ClientOf(ctx context.Context, team, provider uuid.UUID) (model.Client, string, error) {
	stored, err := r.queries().GetProvider(ctx, store.GetProviderParams{TeamID: team, ID: provider})
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, "", failStep(say.F("The provider has been removed."))
	} else if err != nil {
		return nil, "", err
	}
	var key []byte
	if len(stored.SealedKey) > 0 {
		if key, err = seal.Open(r.SealKey, seal.Binding{Team: team, Purpose: seal.ProviderKey, Host: stored.BaseURL}, stored.SealedKey); err != nil {
			return nil, "", failStep(say.F("The provider’s stored key cannot be read. Enter it again."))
		}
	}
	return model.New(model.Provider{Kind: model.Kind(stored.Kind), URL: stored.BaseURL, Key: string(key)}, r.Web), stored.Model, nil
}
