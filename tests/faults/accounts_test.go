//go:build faults

package faults

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pendra/pendra/tests/rig"

	"github.com/jackc/pgx/v5"

	status "github.com/pendra/pendra/internal/account"
	"github.com/pendra/pendra/internal/platform"
	"github.com/pendra/pendra/internal/platform/catalogue"
	"github.com/pendra/pendra/internal/platform/feed"
	"github.com/pendra/pendra/tests/fakes"
)

type account struct {
	fakes.Account
	id    string
	rules platform.Rules
	// fake is nil for a feed.
	fake fakes.Platform
	// lapsed says that the test ended its tokens, and halted that Pendra signed it out or paused it.
	lapsed, halted atomic.Bool
}

func (a *account) kind() string { return path.Join(a.Platform, a.Way) }

// lapse is a way in which an account's tokens end.
type lapse string

const (
	expire lapse = "expired"
	revoke lapse = "revoked"
)

// lapsesOn has those that a renewal mends, or connecting again with the same answers.
var lapsesOn = map[string][]lapse{"bluesky": {expire}, "x": {expire, expire, revoke}, "linkedin": {expire, expire, revoke}}

// addAccounts adds about so many, in equal numbers for each way to connect and for the feed.
func (team *team) addAccounts(platforms []fakes.Platform, count int) {
	for len(team.accounts) < count {
		team.addAccount(nil, fakes.Account{Platform: string(feed.Name)})
		for _, fake := range platforms {
			for _, way := range fake.Ways() {
				team.addAccount(fake, fake.NewAccount(way))
			}
		}
	}
}

func (team *team) addAccount(fake fakes.Platform, remote fakes.Account) {
	t, a := team.t, &account{Account: remote, fake: fake}
	a.rules, _ = catalogue.Lookup(platform.Name(a.Platform)) // The panel refuses one that is unknown.
	page := team.person.Post(t, "/accounts", url.Values{"name": {fmt.Sprint(a.Platform, "-", len(team.accounts))}, "platform": {a.Platform}, "language": {"en"}})
	next, err := url.Parse(page.Header.Get("Location"))
	if err != nil || page.Status != http.StatusSeeOther {
		t.Fatalf("adding an account on %s gave %d:\n%s", a.Platform, page.Status, page.Body)
	}
	if a.id = path.Base(next.Path); fake != nil {
		team.connect(t, a)
	}
	team.accounts = append(team.accounts, a)
}

func (team *team) connect(t testing.TB, a *account) {
	if page := team.person.Connect(t, team.world, a.id, a.Account); page.Status != http.StatusSeeOther {
		t.Fatalf("connecting %s gave %d:\n%s", a.kind(), page.Status, page.Body)
	}
}

func (team *team) endTokens(a *account, how lapse) {
	a.lapsed.Store(true)
	if team.tally.add(tokens, string(how)); how == revoke {
		a.fake.Revoke(a.Identity)
	} else {
		a.fake.Expire(a.Identity)
	}
}

// mendAccounts reconnects and resumes, as a person who sees the panel's alerts would.
func (team *team) mendAccounts(ctx context.Context) {
	for rig.Pause(ctx, time.Second) {
		// A failure is met again in a second.
		rows, _ := team.site.db.Query(ctx, "SELECT id::text, status FROM accounts WHERE status <> $1", status.Active)
		statuses := map[string]string{}
		var id, state string
		_, _ = pgx.ForEachRow(rows, []any{&id, &state}, func() error {
			statuses[id] = state
			return nil
		})
		for _, a := range team.accounts {
			if state, isHalted := statuses[a.id]; isHalted {
				team.mend(a, state)
			}
		}
	}
}

func (team *team) mend(a *account, state string) {
	if !a.halted.Swap(true) && state == status.NeedsReauth && !a.lapsed.Load() {
		team.t.Errorf("an account (%s) was signed out, though its tokens never ended", a.kind())
	}
	failure := rig.Try(team.t, func(t testing.TB) {
		if state == status.Paused {
			team.person.Submit(t, "/accounts/"+a.id+"/resume", nil)
		} else {
			team.connect(t, a)
		}
	})
	if failure == "" {
		team.tally.add(mended, state+" "+a.Platform)
	}
}
