// Package admin serves the command line, on queue-svc's socket. It acts as a
// team's owner, and has no method that decides on a proposal.
package admin

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/pendra/pendra/internal/account"
	"github.com/pendra/pendra/internal/opml"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/service"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/queue/accounts"
	"github.com/pendra/pendra/services/queue/keys"
	"github.com/pendra/pendra/services/queue/members"
	"github.com/pendra/pendra/services/queue/steering"
	"github.com/pendra/pendra/services/queue/store"
)

// Server implements AdminService.
type Server struct {
	pendrav1.UnimplementedAdminServiceServer
	Settings service.Settings
	Members  *members.Roster
	Keys     *keys.Ring
	Accounts *accounts.Book
	Steering *steering.Wheel
}

func (s *Server) Bootstrap(ctx context.Context, request *pendrav1.BootstrapRequest) (*pendrav1.BootstrapResponse, error) {
	if err := s.Members.EnsureFirstTeam(ctx); err != nil || request.GetWithoutLink() {
		return &pendrav1.BootstrapResponse{}, err
	}
	teams, err := s.Members.Teams(ctx)
	if err != nil || teams[0].OwnerHasPassword {
		return &pendrav1.BootstrapResponse{}, err
	}
	link, err := s.ownerLink(ctx, teams[0], teams[0].OwnerName)
	return &pendrav1.BootstrapResponse{Link: link}, err
}

func (s *Server) ownerLink(ctx context.Context, team members.Team, member string) (*pendrav1.OwnerLink, error) {
	link, err := s.Members.RescueLink(ctx, team, member)
	return &pendrav1.OwnerLink{Team: team.Name, Url: link.URL, Member: link.For.Name}, err
}

func (s *Server) CreateTeam(ctx context.Context, request *pendrav1.CreateTeamRequest) (*pendrav1.CreateTeamResponse, error) {
	team, err := s.Members.CreateTeam(ctx, request.GetName())
	if err != nil {
		return nil, err
	}
	link, err := s.ownerLink(ctx, team, "")
	return &pendrav1.CreateTeamResponse{Link: link}, err
}

func (s *Server) ListTeams(ctx context.Context, _ *pendrav1.ListTeamsRequest) (*pendrav1.ListTeamsResponse, error) {
	teams, err := s.Members.Teams(ctx)
	response := &pendrav1.ListTeamsResponse{}
	for _, team := range teams {
		response.Teams = append(response.Teams, &pendrav1.Team{Id: team.Owner.Team.String(), Name: team.Name})
	}
	return response, err
}

func (s *Server) DeleteTeam(ctx context.Context, request *pendrav1.DeleteTeamRequest) (*pendrav1.DeleteTeamResponse, error) {
	// FindTeam would take a blank name for the only team.
	if strings.TrimSpace(request.GetTeam()) == "" {
		return nil, refusal.New(refusal.InvalidParameter, "team", "Name the team to delete.")
	}
	team, err := s.Members.FindTeam(ctx, request.GetTeam())
	if err != nil {
		return nil, err
	}
	goes, err := s.Members.Holdings(ctx, team.Owner.Team)
	if err == nil && request.GetConfirmed() {
		err = s.Members.DeleteTeam(ctx, team.Owner)
	}
	return &pendrav1.DeleteTeamResponse{
		Team: &pendrav1.Team{Id: team.Owner.Team.String(), Name: team.Name}, Members: goes.Members, Accounts: goes.Accounts, Proposals: goes.Proposals,
	}, err
}

func (s *Server) CreateOwnerLink(ctx context.Context, request *pendrav1.CreateOwnerLinkRequest) (*pendrav1.CreateOwnerLinkResponse, error) {
	team, err := s.Members.FindTeam(ctx, request.GetTeam())
	if err != nil {
		return nil, err
	}
	link, err := s.ownerLink(ctx, team, request.GetMember())
	return &pendrav1.CreateOwnerLinkResponse{Link: link}, err
}

func (s *Server) CreateKey(ctx context.Context, request *pendrav1.CreateKeyRequest) (*pendrav1.CreateKeyResponse, error) {
	team, err := s.Members.FindTeam(ctx, request.GetTeam())
	if err != nil {
		return nil, err
	}
	issued, err := s.Keys.Issue(ctx, team.Owner, keys.Request{
		Name: request.GetName(), Roles: request.GetRoles(), Accounts: request.GetAccounts(),
		Lifetime: time.Duration(request.GetLifetimeSeconds()) * time.Second, Demo: request.GetDemo(),
	})
	if err != nil {
		return nil, err
	}
	key := issued[0]
	return &pendrav1.CreateKeyResponse{
		Key: describeKey(key), Secret: key.Secret, McpUrl: s.Settings.MCPURL, PanelUrl: s.Settings.PanelURL,
		ClientConfig: key.ClientConfig(s.Settings.MCPURL), Variable: key.Variable(),
	}, nil
}

func describeKey(key keys.Key) *pendrav1.Key {
	return &pendrav1.Key{Id: key.ID.String(), Name: key.Name, Roles: key.Roles, Accounts: key.Accounts, Redirect: key.Redirect}
}

func (s *Server) ListKeys(ctx context.Context, request *pendrav1.ListKeysRequest) (*pendrav1.ListKeysResponse, error) {
	team, err := s.Members.FindTeam(ctx, request.GetTeam())
	if err != nil {
		return nil, err
	}
	listed, err := s.Keys.List(ctx, team.Owner.Team)
	response := &pendrav1.ListKeysResponse{}
	for _, key := range listed {
		response.Keys = append(response.Keys, describeKey(key))
	}
	return response, err
}

func (s *Server) RevokeKey(ctx context.Context, request *pendrav1.RevokeKeyRequest) (*pendrav1.RevokeKeyResponse, error) {
	team, err := s.Members.FindTeam(ctx, request.GetTeam())
	if err != nil {
		return nil, err
	}
	listed, err := s.Keys.List(ctx, team.Owner.Team)
	if err != nil {
		return nil, err
	}
	wanted := strings.TrimSpace(request.GetKey())
	// An id comes first, since an app picks its own name, which may be another's id.
	if i := slices.IndexFunc(listed, func(key keys.Key) bool { return strings.EqualFold(key.ID.String(), wanted) }); i >= 0 {
		return &pendrav1.RevokeKeyResponse{}, s.Keys.Revoke(ctx, team.Owner, listed[i].ID)
	}
	matching := slices.DeleteFunc(listed, func(key keys.Key) bool { return !strings.EqualFold(key.Name, wanted) })
	switch len(matching) {
	case 0:
		return nil, refusal.New(refusal.NotFound, "key", "No working key has that name or id. `pendra key list` shows them.")
	case 1:
		return &pendrav1.RevokeKeyResponse{}, s.Keys.Revoke(ctx, team.Owner, matching[0].ID)
	default:
		return nil, refusal.New(refusal.Conflict, "key", "%d keys have that name. Give an id from `pendra key list`.", len(matching))
	}
}

func (s *Server) AddAccount(ctx context.Context, request *pendrav1.AddAccountRequest) (*pendrav1.AddAccountResponse, error) {
	team, err := s.Members.FindTeam(ctx, request.GetTeam())
	if err != nil {
		return nil, err
	}
	add := s.Accounts.Add
	if request.GetDemo() {
		add = s.Accounts.AddDemo
	}
	added, err := add(ctx, team.Owner, accounts.New{
		Name: request.GetName(), Platform: request.GetPlatform(), Language: request.GetLanguage(), DryRun: request.GetDryRun(),
	})
	return &pendrav1.AddAccountResponse{Account: describeAccount(added)}, err
}

func describeAccount(a store.Account) *pendrav1.Account {
	return &pendrav1.Account{
		Id: a.ID.String(), Name: a.Name, Platform: a.Platform, Language: a.Language, Mode: a.Mode, Status: a.Status, Reason: account.Reason(a.Status),
	}
}

func (s *Server) ListTeamAccounts(ctx context.Context, request *pendrav1.ListTeamAccountsRequest) (*pendrav1.ListTeamAccountsResponse, error) {
	team, err := s.Members.FindTeam(ctx, request.GetTeam())
	if err != nil {
		return nil, err
	}
	listed, err := s.Accounts.List(ctx, team.Owner.Team)
	response := &pendrav1.ListTeamAccountsResponse{}
	for _, a := range listed {
		response.Accounts = append(response.Accounts, describeAccount(a))
	}
	return response, err
}

func (s *Server) AddSources(ctx context.Context, request *pendrav1.AddSourcesRequest) (*pendrav1.AddSourcesResponse, error) {
	team, err := s.Members.FindTeam(ctx, request.GetTeam())
	if err != nil {
		return nil, err
	}
	feeds := make([]opml.Feed, len(request.GetSources()))
	for i, source := range request.GetSources() {
		feeds[i] = opml.Feed{URL: source.GetUrl(), Title: source.GetTitle()}
	}
	added, err := s.Steering.AddSources(ctx, team.Owner, feeds...)
	return &pendrav1.AddSourcesResponse{Added: int32(added), AlreadyApproved: int32(len(feeds) - added)}, err
}

func (s *Server) ListTeamSources(ctx context.Context, request *pendrav1.ListTeamSourcesRequest) (*pendrav1.ListTeamSourcesResponse, error) {
	team, err := s.Members.FindTeam(ctx, request.GetTeam())
	if err != nil {
		return nil, err
	}
	listed, err := s.Steering.Sources(ctx, team.Owner.Team)
	response := &pendrav1.ListTeamSourcesResponse{}
	for _, source := range listed {
		response.Sources = append(response.Sources, &pendrav1.Source{Url: source.URL, Title: &source.Title, LastError: &source.LastError})
	}
	return response, err
}
