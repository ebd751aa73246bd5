package studio

import (
	"context"
	"uuid"

	"github.com/pendra/pendra/internal/paging"
	"github.com/pendra/pendra/internal/role"
	"github.com/pendra/pendra/internal/stage"
	"github.com/pendra/pendra/internal/ticket"
	"github.com/pendra/pendra/internal/tools"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/studio/runner"
)

const providersPath = "/studio/providers"

func (o *operator) ListProviders(ctx context.Context, request *pendrav1.ListProvidersRequest) (*pendrav1.ListProvidersResponse, error) {
	page, err := paging.Read(request, paging.Position{})
	if err != nil {
		return nil, err
	}
	providers, err := stage.Providers(ctx, o.pool, ticket.CallerOf(ctx).Team)
	response := &pendrav1.ListProvidersResponse{Url: o.settings.PanelURL + providersPath, Total: int32(len(providers))}
	providers, response.NextCursor = paging.Slice(page, providers)
	for _, p := range providers {
		response.Providers = append(response.Providers, &pendrav1.Provider{
			Name: p.Name, Kind: p.Kind, Model: p.Model, State: stateOf(p), Problem: tools.Optional(p.Problem.String()),
		})
	}
	return response, err
}

func stateOf(p stage.Provider) string {
	switch {
	case p.TestedAt == nil:
		return "Untested"
	case p.Problem.IsZero():
		return ready
	default:
		return failing
	}
}

func (o *operator) ListStudioStages(ctx context.Context, request *pendrav1.ListStudioStagesRequest) (*pendrav1.ListStudioStagesResponse, error) {
	page, err := paging.Read(request, paging.Position{})
	if err != nil {
		return nil, err
	}
	setup, err := stage.Load(ctx, o.pool, ticket.CallerOf(ctx).Team)
	stages := setup.Drafting()
	response := &pendrav1.ListStudioStagesResponse{Total: int32(len(stages))}
	stages, response.NextCursor = paging.Slice(page, stages)
	for _, s := range stages {
		provider, model, _ := setup.ModelOf(s) // What is not set up is left out.
		response.Stages = append(response.Stages, &pendrav1.StudioStage{
			Name: s.Name, Gives: s.Gives, ReadsInternet: s.ReadsInternet(), ByDefault: !s.Optional, Role: role.Name(s.Role),
			Provider: tools.Optional(provider.Name), Model: tools.Optional(model),
		})
	}
	return response, err
}

// tester answers queue-svc.
type tester struct {
	pendrav1.UnimplementedModelServiceServer
	runner *runner.Runner
}

func (t tester) TestProvider(ctx context.Context, request *pendrav1.TestProviderRequest) (*pendrav1.TestProviderResponse, error) {
	models, problem, err := t.runner.Try(ctx, uuid.MustParse(request.GetTeamId()), uuid.MustParse(request.GetProviderId()))
	return &pendrav1.TestProviderResponse{Models: models, Problem: problem.String(), ProblemPhrase: problem.Sent()}, err
}
