package publisher_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"uuid"

	"github.com/google/go-cmp/cmp"

	"github.com/pendra/pendra/internal/account"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/services/queue/delivery"
	"github.com/pendra/pendra/services/queue/review"
)

func (d *desk) wantPosts(texts ...string) {
	d.t.Helper()
	if diff := cmp.Diff(texts, d.platform.texts()); diff != "" {
		d.t.Errorf("posts on the platform (-want +got):\n%s", diff)
	}
}

func TestAnAnswerThatIsLostIsLookedUp(t *testing.T) {
	d := newDesk(t)
	d.platform.after = always(delivery.Unknown)
	d.startPublisher()
	if got := d.waitForState(d.approved(d.account("a"), "1", "2"), proposal.Published); !strings.HasPrefix(got.URL, "https://example.com/") {
		t.Errorf("the address is %q", got.URL)
	}
	d.wantPosts("1", "2 after 1")
}

func TestWhatCannotBeKnownIsPutToThePerson(t *testing.T) {
	d := newDesk(t)
	d.platform.unreachable, d.platform.after = true, always(delivery.Unknown)
	d.startPublisher()
	a := d.account("a")
	there := d.waitForState(d.approved(a, "there"), proposal.Unconfirmed)
	d.ok(d.review.Confirm(t.Context(), d.by, there.Seen()))
	d.waitForState(there.ID, proposal.Published)

	d.platform.set(func() { d.platform.before = always(delivery.Unknown) })
	absent := d.waitForState(d.approved(a, "absent"), proposal.Unconfirmed)
	if d.review.Approve(t.Context(), d.by, absent.Seen(), nil, review.When{}) == nil {
		t.Error("a plain approval sent an Unconfirmed post again")
	}
	d.wantPosts("there")
	d.platform.set(func() { d.platform.before, d.platform.after = nil, nil })
	d.ok(d.review.SendAgain(t.Context(), d.by, absent.Seen()))
	d.waitForState(absent.ID, proposal.Published)
	d.wantPosts("there", "absent")
}

func TestRetriesAreBounded(t *testing.T) {
	d := newDesk(t)
	d.platform.before = always(delivery.NotSent)
	d.startPublisher()
	failed := d.waitForState(d.approved(d.account("a"), "1"), proposal.Failed)
	d.platform.set(func() {
		if d.platform.sends != int(brisk.Tries) || !strings.Contains(failed.StateReason.String(), "not_sent") {
			t.Errorf("%d sends, and the reason %q", d.platform.sends, failed.StateReason)
		}
	})
}

func TestARefusedThreadIsMendedAndGoesOn(t *testing.T) {
	d := newDesk(t)
	d.platform.before = func(text string) error {
		if strings.HasPrefix(text, "bad") {
			return fails(delivery.Refused)
		}
		return nil
	}
	d.startPublisher()
	failed := d.waitForState(d.approved(d.account("a"), "1", "bad", "3"), proposal.Failed)
	if !strings.Contains(failed.StateReason.String(), "up to part 1 of 3") {
		t.Errorf("the reason is %q", failed.StateReason)
	}
	if d.review.Edit(t.Context(), d.by, failed.Seen(), review.Edit{Parts: []string{"one", "2", "3"}}, review.Additions{}) == nil {
		t.Error("a part that is already out was edited")
	}
	d.ok(d.review.Approve(t.Context(), d.by, failed.Seen(), &review.Edit{Parts: []string{"1", "2", "3"}}, review.When{}))
	published := d.waitForState(failed.ID, proposal.Published)
	d.wantPosts("1", "2 after 1", "3 after 2")
	if d.review.Edit(t.Context(), d.by, published.Seen(), review.Edit{Parts: []string{"1", "2", "4"}}, review.Additions{}) == nil {
		t.Error("a published post was edited")
	}
}

func TestASignedOutAccountKeepsItsPosts(t *testing.T) {
	d := newDesk(t)
	d.platform.before = always(delivery.SignedOut)
	d.startPublisher()
	id := d.approved(d.account("a"), "1")
	d.waitFor("the account to need reconnecting", func() bool { return d.get(id).Account.Status == account.NeedsReauth })
	d.waitForState(id, proposal.Approved)
	d.platform.set(func() { d.platform.before = nil })
	d.exec("UPDATE accounts SET connection = 'Active'")
	d.waitForState(id, proposal.Published)
	d.wantPosts("1")
}

func TestTheAttemptIsCommittedBeforeTheSend(t *testing.T) {
	d := newDesk(t)
	var open atomic.Int64
	d.platform.before = func(string) error {
		var n int64
		err := d.owner.QueryRow(t.Context(), "SELECT count(*) FROM attempts WHERE outcome IS NULL AND intent_record = '1'").Scan(&n)
		open.Store(n)
		return err
	}
	d.startPublisher()
	d.waitForState(d.approved(d.account("a"), "1"), proposal.Published)
	if open.Load() != 1 {
		t.Errorf("another connection saw %d open attempts during the send", open.Load())
	}
}

// The first publisher stalls between the platform's yes and its own write, as if it had crashed there.
func TestAPostIsNotSentAgainAfterItsPublisherStops(t *testing.T) {
	d := newDesk(t)
	stalled := make(chan struct{})
	defer close(stalled)
	d.platform.after = func(text string) error {
		if text == "slow" {
			<-stalled
		}
		return nil
	}
	d.startPublisher()
	a := d.account("a")
	slow := d.approved(a, "slow")
	d.waitFor("the send", func() bool { return len(d.platform.texts()) == 1 })
	behind := d.approved(a, "behind")
	d.waitForState(d.approved(d.account("b"), "other account"), proposal.Published)
	if state := d.get(behind).State; state != proposal.Approved {
		t.Errorf("the account's second post is %s while its first is being sent", state)
	}
	if d.book.SetMode(t.Context(), d.by, a, account.DryRun) == nil || d.review.Undo(t.Context(), d.by, d.get(slow).Seen()) == nil {
		t.Error("the mode changed, or the approval was undone, in the middle of a send")
	}

	d.exec("UPDATE proposals SET claimed_until = now() WHERE id = $1", slow)
	d.waitForState(slow, proposal.Published)
	d.waitForState(behind, proposal.Published)
	d.wantPosts("slow", "other account", "behind")
}

func TestAChangeOfModeNeedsANewDecision(t *testing.T) {
	d := newDesk(t)
	a := d.account("a")
	d.ok(d.book.SetMode(t.Context(), d.by, a, account.DryRun))
	approved, stale := d.approved(a, "rehearsal"), d.get(d.propose(a, "seen in DryRun"))
	d.ok(d.book.SetMode(t.Context(), d.by, a, account.Live))
	d.startPublisher()
	if d.review.Approve(t.Context(), d.by, stale.Seen(), nil, review.When{}) == nil {
		t.Error("a page that showed DryRun approved a Live post")
	}
	d.waitForState(d.approved(a, "live"), proposal.Published)
	d.waitForState(approved, proposal.Pending)
	d.wantPosts("live")
}

func TestTwoReplicasAndAnUnreliablePlatform(t *testing.T) {
	d := newDesk(t)
	var mu sync.Mutex
	random := rand.New(rand.NewPCG(1, 2))
	sometimes := func(outcomes ...delivery.Outcome) func(string) error {
		return func(string) error {
			mu.Lock()
			defer mu.Unlock()
			if random.IntN(4) == 0 {
				return fails(outcomes[random.IntN(len(outcomes))])
			}
			return nil
		}
	}
	d.platform.before, d.platform.after = sometimes(delivery.NotSent, delivery.Unknown), sometimes(delivery.Unknown)
	ids := map[string]uuid.UUID{}
	for a := range 10 {
		id := d.account(fmt.Sprint("a", a))
		d.propose(id, "never approved")
		for p := range 10 {
			text := fmt.Sprint(a, "/", p)
			ids[text] = d.approved(id, text)
		}
	}
	d.startPublisher()
	d.startPublisher()
	d.waitFor("the queue to empty", func() bool {
		counts := must(d.review.Counts(t.Context(), d.by.Team))
		return counts[proposal.Approved]+counts[proposal.Publishing] == 0
	})

	out := d.platform.texts()
	if distinct := slices.Compact(slices.Sorted(slices.Values(out))); len(distinct) != len(out) || slices.Contains(out, "never approved") || len(out) < 90 {
		t.Errorf("%d posts went out, %d of them distinct: %q", len(out), len(distinct), out)
	}
	for text, id := range ids {
		if state := d.get(id).State; state != proposal.Unconfirmed && (state == proposal.Published) != slices.Contains(out, text) {
			t.Errorf("%s is %s, which is not the truth", text, state)
		}
	}
}
