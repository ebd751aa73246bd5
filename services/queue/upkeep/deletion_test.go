package upkeep_test

import (
	"slices"
	"strings"
	"testing"
	"uuid"

	"github.com/pendra/pendra/services/queue/store"
)

// checkDeletion fails for each table that still names one of the ids, or a row that went with them, unless it is one of
// those that stay. What stays may keep no secret, and nobody else's row may change.
func (b *bench) checkDeletion(remove func(), gone []uuid.UUID, stay ...string) {
	b.t.Helper()
	all := b.populate()
	before := b.dump(all)
	remove()
	after := b.dump(all)
	for _, r := range before {
		switch {
		case slices.Contains(after, r):
		case !r.isOf(target):
			b.t.Errorf("%s lost or changed another's row: %s", r.table, r.text)
		case !slices.ContainsFunc(after, func(left row) bool { return left.table == r.table && left.names(target.id(r.table)) }):
			gone = append(gone, target.id(r.table))
		}
	}
	for _, r := range after {
		if slices.ContainsFunc(gone, r.names) && (!slices.Contains(stay, r.table) || strings.Contains(r.text, target.secret())) {
			b.t.Errorf("%s keeps a row or a secret of what was deleted: %s", r.table, r.text)
		}
	}
}

func TestNoTableKeepsAnythingOfARemovedAccount(t *testing.T) {
	b := newBench(t)
	b.checkDeletion(func() {
		removed, err := b.db.RemoveAccount(t.Context(), store.RemoveAccountParams{TeamID: target.id("teams"), AccountID: target.id("accounts")})
		if b.ok(err); !removed {
			t.Fatal("the account was not removed")
		}
	}, []uuid.UUID{target.id("accounts")}, "audit_log")
}

func TestOnlyTheHistoryKeepsAnythingOfARemovedMember(t *testing.T) {
	b := newBench(t)
	b.checkDeletion(func() {
		b.ok(b.db.RemoveMember(t.Context(), store.RemoveMemberParams{TeamID: target.id("teams"), ID: target.id("members")}))
	}, []uuid.UUID{target.id("members"), target.id("credentials")},
		"members", "credentials", "audit_log", "proposals", "revisions", "decisions", "findings", "runs")
}

func TestNoTableKeepsAnythingOfADeletedTeam(t *testing.T) {
	// These hold nothing of any team: a remote account's calls of two days, which its platform counts whoever makes them, and the instance's own state.
	shared := []string{"read_quotas", "service_reports", "moved", "gaps"}
	b := newBench(t)
	all := b.populate()
	want := slices.DeleteFunc(b.dump(all), func(r row) bool {
		return !r.names(stranger.id("teams")) && !r.isOf(stranger) && !slices.Contains(shared, r.table)
	})

	b.exec("UPDATE proposals SET state = 'Publishing' WHERE id = $1", colleague.id("proposals"))
	if removed, err := b.db.RemoveTeam(t.Context(), target.id("teams")); err != nil || removed {
		t.Fatalf("while a post was being sent, deleting gave %v, %v", removed, err)
	}
	b.exec("UPDATE proposals SET state = 'Approved' WHERE id = $1", colleague.id("proposals"))
	if removed, err := b.db.RemoveTeam(t.Context(), target.id("teams")); err != nil || !removed {
		t.Fatalf("deleting gave %v, %v", removed, err)
	}

	after := b.dump(all)
	for _, r := range after {
		if !slices.Contains(want, r) {
			t.Errorf("%s keeps a row that is not the other team's: %s", r.table, r.text)
		}
	}
	for _, r := range want {
		if !slices.Contains(after, r) {
			t.Errorf("%s lost the other team's row: %s", r.table, r.text)
		}
	}
}
