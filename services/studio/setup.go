package studio

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pendra/pendra/internal/account"
	"github.com/pendra/pendra/internal/paging"
	"github.com/pendra/pendra/internal/role"
	"github.com/pendra/pendra/internal/stage"
	"github.com/pendra/pendra/internal/ticket"
	"github.com/pendra/pendra/internal/tools"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/studio/store"
)

// An item's states.
const (
	ready   = "Ready"
	missing = "Missing"
	failing = "Failing"
)

func (o *operator) GetSetupStatus(ctx context.Context, request *pendrav1.GetSetupStatusRequest) (*pendrav1.GetSetupStatusResponse, error) {
	page, err := paging.Read(request, paging.Position{})
	if err != nil {
		return nil, err
	}
	caller := ticket.CallerOf(ctx)
	accounts, err := o.shared.ScopeOf(ctx, "")
	if err != nil {
		return nil, err
	}
	setup, err := o.db.GetSetup(ctx, caller.Team)
	if err != nil {
		return nil, err
	}
	held, err := o.db.ListHeldRoles(ctx, store.ListHeldRolesParams{TeamID: caller.Team, MemberID: caller.Member})
	if err != nil {
		return nil, err
	}

	providers, err := stage.Providers(ctx, o.pool, caller.Team)
	if err != nil {
		return nil, err
	}
	chain, err := o.db.GetChainStanding(ctx, caller.Team)
	if err != nil {
		return nil, err
	}

	response := &pendrav1.GetSetupStatusResponse{Ready: true}
	for _, item := range []struct {
		name, path string
		required   bool
		standing
	}{
		{"accounts", "/accounts", true, ofAccounts(accounts)},
		{"interests", "/interests", true, either(setup.HasInterests, "The interest profile is filled in.", "The interest profile is empty, so Scout and Curator have nothing to go by.")},
		{"sources", "/sources", !setup.HasSearch, ofSources(setup)},
		{"keys", "/keys", true, ofKeys(held)},
		{"search", "/settings", false, either(setup.HasSearch, "A search provider is set.", "No search provider is set, so Scout reads only the sources.")},
		{"telegram", "/notifications", false, ofTelegram(setup)},
		{"provider", providersPath, false, ofProviders(providers)},
		{"chain", "/studio/chain", false, ofChain(chain)},
	} {
		response.Ready = response.Ready && (!item.required || item.state != missing)
		response.Items = append(response.Items, &pendrav1.SetupItem{
			Name: item.name, State: item.state, Required: item.required, Detail: item.detail, Url: o.settings.PanelURL + item.path,
		})
	}
	response.Total, response.TotalCapped = paging.Cap(len(accounts))
	accounts, response.NextCursor = paging.Slice(page, accounts)
	for _, a := range accounts {
		described, err := o.describeAccount(a, slices.Contains(setup.FailingMailboxes, a.ID))
		if err != nil {
			return nil, err
		}
		response.Accounts = append(response.Accounts, described)
	}
	return response, nil
}

type standing struct{ state, detail string }

func either(isReady bool, ifReady, ifMissing string) standing {
	if isReady {
		return standing{ready, ifReady}
	}
	return standing{missing, ifMissing}
}

func ofAccounts(accounts tools.Scope) standing {
	count := map[string]int{}
	for _, a := range accounts {
		count[a.Status]++
	}
	detail := fmt.Sprintf("Active, and so taking proposals: %d of %d.", count[account.Active], len(accounts))
	if broken := count[account.NeedsReauth] + count[account.NotConnected]; broken > 0 && count[account.Active] > 0 {
		return standing{failing, fmt.Sprintf("%s Waiting to be connected: %d.", detail, broken)}
	}
	return either(count[account.Active] > 0, detail, detail)
}

func ofSources(setup store.Setup) standing {
	detail := fmt.Sprintf("Approved sources: %d.", setup.Sources)
	if setup.Sources >= 1000 {
		detail = "Approved sources: 1,000 or more."
	}
	if setup.FailingSources > 0 {
		return standing{failing, fmt.Sprintf("%s Failed when last read: %d.", detail, setup.FailingSources)}
	}
	return either(setup.Sources > 0, detail, "No source is approved, so Scout has no feed to read.")
}

func ofKeys(held []string) standing {
	lacking := slices.DeleteFunc(role.Names([]role.Role{role.Scout, role.Curator, role.Writer}), func(name string) bool { return slices.Contains(held, name) })
	return either(len(lacking) == 0, "The person can connect every role of the Write flow.", "The person has no key or grant for: "+strings.Join(lacking, ", ")+".")
}

func ofTelegram(setup store.Setup) standing {
	switch {
	case !setup.HasBot:
		return standing{missing, "No bot is connected, so proposals are decided only in the panel."}
	case setup.BotFails:
		return standing{failing, "The bot cannot hear from Telegram."}
	default:
		return either(setup.HasChat, "Proposals reach a paired chat.", "The bot is connected, but has no paired chat that it may write to.")
	}
}

func ofProviders(providers []stage.Provider) standing {
	if at := slices.IndexFunc(providers, func(p stage.Provider) bool { return stateOf(p) == failing }); at >= 0 {
		return standing{failing, fmt.Sprintf("The provider %s failed its last test.", providers[at].Name)}
	}
	return either(len(providers) > 0, "A model provider is set.", "No model provider is set, so the studio and the daily chain cannot run.")
}

func ofChain(chain store.GetChainStandingRow) standing {
	if chain.IsOn && chain.LastFailed {
		return standing{failing, "The daily chain is on, and its last run failed."}
	}
	return either(chain.IsOn, "The daily chain is on.", "The daily chain is off, so Pendra drafts nothing by itself.")
}

func (o *operator) describeAccount(stored tools.Account, mailboxFails bool) (*pendrav1.AccountSetup, error) {
	a, err := tools.WorkspaceAccount(o.settings, stored)
	if err != nil {
		return nil, err
	}
	described := &pendrav1.AccountSetup{
		Name: a.Name, Platform: stored.Platform, Mode: a.Mode, Status: a.Status, Roles: role.Names(a.Roles()),
		Url: o.settings.PanelURL + "/accounts/" + a.ID.String(),
	}
	if reason := account.Reason(a.Status); reason != nil {
		described.Missing = append(described.Missing, *reason)
	}
	for _, gap := range a.Rules.Missing {
		described.Missing = append(described.Missing, gap.String())
	}
	if mailboxFails {
		described.Missing = append(described.Missing, "Its mailbox could not be read at the last scan.")
	} else if a.Rules.MailsComments && !a.Can.Comments && a.Mode == account.Live {
		described.Missing = append(described.Missing, "It has no mailbox, so its comments are not collected.")
	}
	return described, nil
}
