package bench

import (
	"context"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pendra/pendra/tests/fakes"
	"github.com/pendra/pendra/tests/fakes/telegram"
	"github.com/pendra/pendra/tests/instance"
)

// publishing is an instance whose accounts are connected to Telegram's fake, which reports each send.
type publishing struct {
	*instance.Team
	sends chan time.Time
}

func startPublishing(b *testing.B, accounts, posts int) publishing {
	world := fakes.Start(b)
	platform := telegram.New(world)
	world.Add(platform)
	p := publishing{instance.Start(b, append(instance.Open, "PENDRA_PLATFORM_RELAY="+world.URL)...).FirstTeam(), make(chan time.Time, 2*posts)}
	p.SkipUndoDelay(b)
	for n := range accounts {
		added := p.Owner(b).Post(b, "/accounts", url.Values{"platform": {"telegram"}, "name": {fmt.Sprint("a", n)}})
		address, _, _ := strings.Cut(added.Header.Get("Location"), "?")
		p.Owner(b).Connect(b, world, path.Base(address), platform.NewAccount("bot"))
	}
	world.SetFaults(func(call fakes.Call) fakes.Fault {
		if call.IsSend {
			p.sends <- time.Now()
		}
		return fakes.Fault{}
	})
	return p
}

func (p publishing) nextSend(b *testing.B) (at time.Time) {
	select {
	case at = <-p.sends:
	case <-time.After(time.Minute):
		b.Fatal("no post has been sent for a minute")
	}
	return at
}

// measureApproval times from the press of Approve to the platform's seeing the request.
func measureApproval(b *testing.B, r *report) {
	waits := make([]time.Duration, scaled(300))
	p := startPublishing(b, 1, len(waits))
	writer := p.Agent(b, "Writer")
	for n := range waits {
		id := writer.Call(b, "propose_post", args{"account": "a0", "text": sentence()}).Text("proposalId")
		seen := p.Owner(b).Seen(b, id)
		pressed := time.Now()
		p.Owner(b).Submit(b, "/proposals/"+id+"/approve", seen)
		waits[n] = p.nextSend(b).Sub(pressed)
	}
	slices.Sort(waits)
	r.judge(approval, percentile(waits, 99) < 100*time.Millisecond, "p50 %s ms, p99 %s ms, to Telegram's fake", millis(percentile(waits, 50)), millis(percentile(waits, 99)))
}

// approveForLater gives each account an equal share of some texts.
const approveForLater = `
WITH post AS (
    SELECT new_id() AS id, a.team_id, a.id AS account_id, a.identity, a.mode, m.id AS member_id, draft.text
    FROM (SELECT *, row_number() OVER () - 1 AS place, count(*) OVER () AS places FROM accounts WHERE platform = 'telegram') a
    JOIN unnest($1::text[]) WITH ORDINALITY draft (text, number) ON draft.number % a.places = a.place, members m
), proposed AS (
    INSERT INTO proposals (id, team_id, kind, account_id, member_id, state, checked_revision, decision_id, due_at)
    SELECT id, team_id, 'post', account_id, member_id, 'Approved', 1, id, now() + interval '1 day' FROM post
), indexed AS (
    INSERT INTO queued_words (proposal_id, team_id, words) SELECT id, team_id, strip(to_tsvector('simple', text)) FROM post
), revised AS (
    INSERT INTO revisions (proposal_id, number, team_id, parts, language, account_id, identity, mode)
    SELECT id, 1, team_id, ARRAY[text], 'en', account_id, identity, mode FROM post RETURNING proposal_id, hash
)
INSERT INTO decisions (id, team_id, proposal_id, revision_hash, member_id, via, verdict)
SELECT id, team_id, id, hash, member_id, 'panel', 'approve' FROM post JOIN revised ON proposal_id = id`

// measureBurst has ten posts of each account fall due at once, while an agent keeps calling.
func measureBurst(b *testing.B, r *report) {
	texts := make([]string, scaled(10_000))
	for n := range texts {
		texts[n] = sentence()
	}
	p := startPublishing(b, len(texts)/10, len(texts))
	agent := client{address: p.Instance.MCP, revision: currentRevision, key: p.Key(b, "--role", "writer"), role: "Writer"}
	wake, db, processes := "/accounts/"+p.AccountID(b, "feed")+"/resume", p.Instance.DB(b), family(p.Instance.Process.Pid)
	if _, err := db.Exec(b.Context(), approveForLater, texts); err != nil {
		b.Fatal(err)
	}
	if _, err := db.Exec(b.Context(), "ANALYZE; UPDATE proposals SET due_at = now()"); err != nil {
		b.Fatal(err)
	}

	var waits []time.Duration
	var calling sync.WaitGroup
	defer calling.Wait()
	ctx, stopCalling := context.WithCancel(b.Context())
	defer stopCalling()
	calling.Go(func() {
		for n := 0; n == 0 || ctx.Err() == nil; n++ {
			name, arguments, asked := "list_proposals", `{"account":"a0"}`, time.Now()
			if n%2 == 1 {
				name, arguments = "propose_post", fmt.Sprintf(`{"account":"feed","text":%q}`, sentence())
			}
			if _, err := agent.call(name, arguments); err != nil {
				b.Errorf("while posts were going out: %v", err)
				return
			}
			waits = append(waits, time.Since(asked))
			time.Sleep(100 * time.Millisecond)
		}
	})
	elapsed, cpu := timed(processes, func() {
		p.Owner(b).Submit(b, wake, nil)
		for range texts {
			p.nextSend(b)
		}
	})
	stopCalling()
	if calling.Wait(); b.Failed() {
		return
	}
	slices.Sort(waits)
	r.judge(dueAtOnce, elapsed < 30*time.Second && slices.Max(waits) < 2*time.Second,
		"%.1f s (%.1f s of CPU), to Telegram's fake; meanwhile %d tool calls took %s ms at p50 and at most %s ms",
		elapsed.Seconds(), cpu.Seconds(), len(waits), millis(percentile(waits, 50)), millis(slices.Max(waits)))
}
