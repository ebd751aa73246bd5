package studio

import (
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"uuid"

	"github.com/pendra/pendra/internal/database"
	"github.com/pendra/pendra/internal/provider"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/refusal"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/queue/store"
	"github.com/pendra/pendra/services/queue/studio"
	"github.com/pendra/pendra/tests/fakes/models"
	"github.com/pendra/pendra/tests/instance"
)

func TestAKilledRunResumesAtItsStageAndProposesOnce(t *testing.T) {
	t.Parallel()
	var inCurator, inWriter atomic.Bool
	hanging := make(chan struct{})
	d := furnish(t, instance.Start(t, instance.Open...).FirstTeam(), provider.Anthropic, func(turn models.Turn) models.Answer {
		// Writer's third turn follows its proposal.
		if stageOf(turn) == "curator" && !inCurator.Swap(true) || stageOf(turn) == "writer" && turn.Number == 2 && !inWriter.Swap(true) {
			hanging <- struct{}{}
			<-turn.Done
		}
		return diligent(90)(turn)
	}, "It passed.")
	run := d.startChain()
	for range 2 {
		<-hanging
		// Its lease would run out by itself.
		child := d.Instance.Child(t, "serve studio")
		if err := syscall.Kill(child.PID, syscall.SIGKILL); err != nil {
			t.Fatal(err)
		}
		d.exec("UPDATE runs SET held_at = held_at - interval '1 minute' WHERE id = $1", run)
	}
	d.ends(run, "Done")
	if proposals := d.proposalsOf(run); len(proposals) != 1 {
		t.Errorf("%d proposals, want 1", len(proposals))
	}
	for stage, want := range map[string]int{"scout": 3, "curator": 1 + 3, "writer": 3} {
		if turns := len(d.turnsOf(stage)); turns != want {
			t.Errorf("%s had %d turns, want %d", stage, turns, want)
		}
	}
}

// replica is another queue-svc's desk.
func (d *desk) replica() *studio.Desk {
	secrets, err := d.Instance.Secrets().Load(reach.Queue)
	if err != nil {
		d.t.Fatal(err)
	}
	pool, err := database.Open(d.t.Context(), secrets.DatabaseURL)
	if err != nil {
		d.t.Fatal(err)
	}
	d.t.Cleanup(pool.Close)
	return &studio.Desk{DB: store.NewDB(pool), Log: slog.New(slog.DiscardHandler), Steered: func(uuid.UUID) {}}
}

func TestASlotRunsOnceAcrossReplicasAndRestarts(t *testing.T) {
	t.Parallel()
	var failing atomic.Bool
	failing.Store(true)
	d := furnish(t, instance.Start(t, instance.Open...).FirstTeam(), provider.OpenAI, func(turn models.Turn) models.Answer {
		if failing.Load() {
			return models.Fail(http.StatusUnauthorized)
		}
		return diligent(90)(turn)
	}, "It passed.")
	told := make(chan string, 10)
	hook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		told <- string(body)
	}))
	t.Cleanup(hook.Close)
	d.owner.Post(t, "/notifications/webhook", url.Values{"url": {hook.URL}})

	if off := one[bool](d, "SELECT due_at IS NULL FROM studios"); !off {
		t.Fatal("the chain is on before anyone switched it on")
	}
	d.owner.Submit(t, "/settings/time-zone", url.Values{"timeZone": {"Europe/Istanbul"}})
	form := instance.ChainForm(false, d.account)
	form.Set("on", "on")
	form.Set("time", " 6.30 PM")
	d.owner.Submit(t, "/studio/chain", form)
	if at := one[string](d, "SELECT to_char(due_at AT TIME ZONE 'UTC', 'HH24:MI') FROM studios WHERE due_at BETWEEN now() AND now() + interval '1 day'"); at != "15:30" {
		t.Errorf("the next slot is at %s UTC", at)
	}

	fallDue := func() {
		d.exec("UPDATE studios SET due_at = due_at - interval '3 days'")
		for range 3 {
			go d.replica().Run(t.Context())
		}
		instance.WaitFor(t, "the next slot", func() bool { return one[bool](d, "SELECT due_at > now() FROM studios") })
	}
	fallDue()
	// A run that no event announced is found at the next start.
	if err := d.Instance.Stop(); err != nil {
		t.Fatal(err)
	}
	d.Instance = instance.StartIn(t, string(d.Instance.Folder), append([]string{"PENDRA_PANEL=" + strings.TrimPrefix(d.Instance.Panel, "http://")}, instance.Open...)...)
	d.db = d.Instance.DB(t)
	run := one[string](d, "SELECT id::text FROM runs")
	has(t, d.ends(run, "Failed"), "It started at its daily time.", "The stage scout failed.")
	has(t, d.page("/"), "The daily chain’s last run failed. The stage scout failed.", "key")
	instance.WaitFor(t, "the webhook's event", func() bool {
		select {
		case event := <-told:
			return strings.Contains(event, `"chain.failed"`) && strings.Contains(event, "/studio/runs/"+run)
		default:
			return false
		}
	})

	fallDue()
	if runs := one[int](d, "SELECT count(*) FROM runs"); runs != 1 {
		t.Errorf("one slot had %d runs", runs)
	}
	failing.Store(false)
	d.ends(d.owner.StartRun(t, "/studio/chain", url.Values{"on": {"on"}, "then": {"run"}, "time": {"7"}, "minScore": {"70"}, "mostPosts": {"1"}, "mostWaiting": {"5"}, "account": {d.account}}), "Done")
	lacks(t, d.page("/"), "last run failed")
}

func TestOnlyALiveRunsCurrentStepGetsACredential(t *testing.T) {
	hanging := make(chan struct{}, 1)
	d := newDesk(t, provider.OpenAI, func(turn models.Turn) models.Answer {
		hanging <- struct{}{}
		<-turn.Done
		return models.Say("Too late.")
	})
	run, queue := d.startDraft("draft", "fit"), d.replica()
	<-hanging
	lease, steps := one[string](d, "SELECT lease::text FROM runs WHERE id = $1", run), one[[]string](d, "SELECT ARRAY(SELECT id::text FROM steps WHERE run_id = $1 ORDER BY number)", run)
	open := func(lease, step string) (string, error) {
		opened, err := queue.OpenStep(t.Context(), &pendrav1.OpenStepRequest{Lease: lease, StepId: step})
		return opened.GetToken(), err
	}
	if _, err := open(lease, steps[1]); err == nil {
		t.Error("a later step got a credential")
	}
	if _, err := open(uuid.New().String(), steps[0]); err == nil {
		t.Error("a stranger's lease got a credential")
	}
	token, err := open(lease, steps[0])
	if err != nil {
		t.Fatal(err)
	}
	stage := d.Instance.Connect(t, map[string]string{"Authorization": "Bearer " + token})
	stage.Refused(t, "FORBIDDEN", "propose_post", args{"text": "A draft's stage only reads."})
	if names := stage.Call(t, "list_accounts", args{}).Column("accounts", "name"); len(names) != 1 || names[0] != "sky" {
		t.Errorf("the stage sees %v", names)
	}

	d.owner.Submit(t, "/studio/runs/"+run+"/cancel", nil)
	d.ends(run, "Cancelled")
	<-d.turnsOf("post")[0].Done
	if _, err := open(lease, steps[0]); err == nil || refusal.From(err).Code != refusal.Conflict {
		t.Errorf("a cancelled run's step: %v", err)
	}
	if live := one[int](d, "SELECT count(*) FROM credentials WHERE run_id = $1 AND revoked_at IS NULL", run); live != 0 {
		t.Errorf("%d credentials outlast the cancellation", live)
	}
}

func TestAChainOutlivesAnAccountThatIsRemovedInItsStage(t *testing.T) {
	writing, removed := make(chan struct{}, 1), make(chan struct{})
	d := newDesk(t, provider.OpenAI, func(turn models.Turn) models.Answer {
		if stageOf(turn) == "writer" && turn.Number == 1 && strings.Contains(turn.Prompt, `"sky"`) {
			writing <- struct{}{}
			select {
			case <-removed:
			case <-turn.Done:
			}
		}
		return diligent(90)(turn)
	})
	sea := d.AddAccount(t, "bluesky", "sea", "--dry-run")
	run := d.startChain(sea)
	<-writing
	d.owner.Submit(t, "/accounts/"+d.account+"/remove", url.Values{"name": {"sky"}})
	close(removed)
	has(t, d.ends(run, "Done"), "1 proposal")
}
