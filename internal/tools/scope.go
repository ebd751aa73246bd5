package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"uuid"

	"github.com/pendra/pendra/internal/account"
	"github.com/pendra/pendra/internal/platform"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/ticket"
	"github.com/pendra/pendra/internal/tools/store"
)

// Account is an account as the tools know it.
type Account = store.ListAccountsRow

// Scope is the accounts that a call covers.
type Scope []Account

// ScopeOf gives the account that the caller named, or else all that it may see.
// To a locked connection, the other accounts do not exist.
func (s *Shared) ScopeOf(ctx context.Context, named string) (Scope, error) {
	caller := ticket.CallerOf(ctx)
	all, err := s.accounts.get(ctx)
	if err != nil {
		return nil, err
	}
	visible := Scope(slices.DeleteFunc(slices.Clone(all), func(a Account) bool { return !caller.Sees(a.ID) }))
	if named == "" {
		return visible, nil
	}
	named = strings.ToLower(named)
	if i := slices.IndexFunc(visible, func(a Account) bool { return a.Name == named || a.ID.String() == named }); i >= 0 {
		return visible[i : i+1], nil
	}
	code := refusal.NotFound
	if caller.IsLimited() {
		code = refusal.Forbidden
	}
	return nil, refusal.New(code, "account", "This connection has no account %q. Its accounts are: %s.", named, visible.listing(func(a Account) string { return a.Platform }))
}

// OneAccount gives the account that the caller named or is limited to, whatever its status,
// or else the only Active one. It never guesses among several.
func (s *Shared) OneAccount(ctx context.Context, named string) (Account, error) {
	return s.OneAccountThat(ctx, named, Need{})
}

// Need is what a kind of call needs of an account.
type Need struct {
	met func(platform.Rules, Account) bool
	// unmet is the refusal where no account has it.
	unmet error
}

// The needs.
var (
	TakesPosts = Need{
		func(rules platform.Rules, _ Account) bool { return !rules.Articles },
		refusal.New(refusal.Unsupported, "account", "This connection has only sites, which take no posts. Use propose_article."),
	}
	TakesArticles = Need{
		func(rules platform.Rules, _ Account) bool { return rules.Articles },
		refusal.New(refusal.NotConfigured, "account", "This connection has no site. The person can add one under Accounts in the panel."),
	}
	HasMetrics = Need{
		func(rules platform.Rules, a Account) bool { return rules.Can(ChoicesOf(a)).Metrics },
		refusal.New(refusal.Unsupported, "account",
			"No account of this connection has metrics, so leave the profiles alone. The person can type a post's figures in, under Insights in the panel."),
	}
)

// OneAccountThat is OneAccount, but where the caller has named none, only those that meet a need count.
func (s *Shared) OneAccountThat(ctx context.Context, named string, need Need) (Account, error) {
	candidates, err := s.ScopeOf(ctx, named)
	if err != nil {
		return Account{}, err
	}
	// A connection that is locked to one account has named it.
	if named != "" || len(candidates) == 1 && ticket.CallerOf(ctx).IsLimited() {
		return candidates[0], nil
	}
	lacks := func(a Account) bool {
		rules, err := s.Rules(a)
		return err != nil || !need.met(rules, a)
	}
	if had := len(candidates); need.unmet != nil {
		if candidates = slices.DeleteFunc(candidates, lacks); had > 0 && len(candidates) == 0 {
			return Account{}, need.unmet
		}
	}
	active := slices.DeleteFunc(slices.Clone(candidates), func(a Account) bool { return a.Status != account.Active })
	switch {
	case len(active) == 1:
		return active[0], nil
	case len(active) > 1:
		return Account{}, refusal.New(refusal.AccountAmbiguous, "account", "Several accounts are Active. Name one in account: %s.",
			active.listing(func(a Account) string { return a.Platform }))
	case len(candidates) > 0:
		return Account{}, refusal.New(refusal.AccountInactive, "account", "No account is Active: %s. The person can mend that under Accounts in the panel.",
			candidates.listing(func(a Account) string { return a.Status }))
	default:
		return Account{}, refusal.New(refusal.NotConfigured, "account", "This connection has no account. The person can add one under Accounts in the panel.")
	}
}

func (c Scope) listing(detail func(Account) string) string {
	names := make([]string, len(c))
	for i, a := range c {
		names[i] = fmt.Sprintf("%s (%s)", a.Name, detail(a))
	}
	return refusal.Listing(names).String()
}

// IDs lists the accounts' ids.
func (c Scope) IDs() []uuid.UUID {
	ids := make([]uuid.UUID, len(c))
	for i, a := range c {
		ids[i] = a.ID
	}
	return ids
}

// Get finds the account of a row that was selected by IDs.
func (c Scope) Get(id uuid.UUID) Account {
	return c[slices.IndexFunc(c, func(a Account) bool { return a.ID == id })]
}
