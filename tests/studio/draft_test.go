package studio

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pendra/pendra/internal/provider"
	"github.com/pendra/pendra/tests/fakes/models"
	"github.com/pendra/pendra/tests/instance"
)

// numbered gives each result its own number, after a call that no later stage may see.
func numbered() script {
	var results atomic.Int32
	return func(turn models.Turn) models.Answer {
		if turn.Number == 0 {
			tool := map[bool]string{true: "scan_sources", false: "list_past_posts"}[stageOf(turn) == "research"]
			answer := models.Use(tool, nil)
			answer.Text = "Thinking aloud."
			return answer
		}
		return instance.Drafts(fmt.Sprintf("Result <b>%d</b>", results.Add(1)))(turn)
	}
}

func TestAPersonDraftsComparesRunsAgainAndProposes(t *testing.T) {
	d := newDesk(t, provider.Anthropic, numbered())
	run := d.startDraft("fit", "research", "critique", "draft")
	has(t, d.ends(run, "Done"), "Version 2, from fit", "Result <b>4</b>", "External content read.")
	research, fit := d.turnsOf("research")[0], d.turnsOf("post")[2]
	lacks(t, research.Prompt+fmt.Sprint(research.Tools), "sky", "account", "rejections", "save_finding")
	has(t, fit.Prompt, "The tide turbine", "Result <b>1", "Result <b>2", "Result <b>3", `"sky"`)
	lacks(t, fit.Prompt+fmt.Sprint(fit.Tools, fit.Results), "Thinking aloud", "winter trial", "propose_post", "web_search")

	path := "/studio/runs/" + run
	again := url.Values{"place": {"1"}, "steps": {"4"}, "wish": {"Shorter, please."}}
	d.owner.Submit(t, path+"/again", again)
	has(t, d.ends(run, "Done"), "Version 3, from draft", "Result <b>5</b>")
	rerun := d.turnsOf("post")[4]
	has(t, rerun.Prompt, "Shorter, please.", "Result <b>1", "earlier try:\n[\"Result <b>2")
	lacks(t, rerun.Prompt, "Result <b>3", "Result <b>4")
	if twice := d.owner.Post(t, path+"/again", again); twice.Status != http.StatusConflict || !strings.Contains(twice.Body, "Shorter, please.") {
		t.Errorf("the same form again: %d", twice.Status)
	}
	d.owner.Submit(t, path+"/again", url.Values{"place": {"2"}, "steps": {"5"}, "onward": {"on"}, "wish": {"Be harsher."}})
	has(t, d.ends(run, "Done"), "Version 4, from fit")
	has(t, d.turnsOf("post")[6].Prompt, "Result <b>5", "Result <b>6")
	lacks(t, d.turnsOf("post")[6].Prompt, "Result <b>4")
	has(t, d.owner.Get(t, path+"?from=1&to=3").Body, "<del>2</del>", "<ins>5</ins>")

	if made := d.proposalsOf(run); len(made) > 0 {
		t.Fatal("the draft touched the queue")
	}
	for range 2 {
		d.owner.Submit(t, path+"/propose", url.Values{"number": {"3"}})
	}
	made := d.proposalsOf(run)
	if len(made) != 1 {
		t.Fatalf("%d proposals", len(made))
	}
	has(t, d.page("/proposals/"+made[0]), "Pending", "Result <b>5</b>", path+" From a studio draft", "External content read.")
	d.owner.Decide(t, made[0], "approve", nil)
}

func TestADraftKeepsItsOriginAndMarkHoweverLateItIsProposed(t *testing.T) {
	release := make(chan struct{})
	d := newDesk(t, provider.OpenAI, func(turn models.Turn) models.Answer {
		<-release
		return instance.Drafts("It turns.")(turn)
	})
	operator, writer := d.Agent(t, "Operator"), d.Agent(t, "Writer")
	finding := d.Agent(t, "Scout").Call(t, "save_finding", args{"url": d.story, "title": "Tide turbine", "summary": "It passed."}).Text("findingId")
	marked := func(proposal instance.Result) bool {
		return strings.Contains(d.page("/proposals/"+proposal.Text("proposalId")), "External content read")
	}
	if marked(writer.Call(t, "propose_post", args{"account": "sky", "text": "Before any reading"})) {
		t.Fatal("a mark before any reading")
	}

	asked := args{"account": "sky", "findingId": finding, "waitSeconds": 0}
	started := operator.Call(t, "propose_studio_draft", asked)
	id := started.Text("draftId")
	if state := started.Object("draft").Text("state"); state != "Running" {
		t.Fatalf("a client without patience was told %s", state)
	}
	operator.Refused(t, "CONFLICT", "propose_from_studio", args{"draftId": id})
	close(release)
	draft := operator.Call(t, "get_studio_draft", args{"draftId": id}).Object("draft")
	for draft.Text("state") == "Running" {
		draft = operator.Call(t, "get_studio_draft", args{"draftId": id}).Object("draft")
	}
	if draft.Text("text") != "It turns." || draft["externalContentRead"] != true || !slices.Equal(draft.Column("steps", "stage"), []string{"research", "draft", "critique", "fit"}) {
		t.Fatalf("the draft: %v", draft)
	}
	has(t, d.turnsOf("research")[0].Prompt, d.story, "It passed.")
	delete(asked, "waitSeconds")
	if repeat := operator.Call(t, "propose_studio_draft", asked); repeat["applied"] != false || repeat.Text("draftId") != id {
		t.Errorf("a repeat: %v", repeat)
	}
	if !marked(writer.Call(t, "propose_post", args{"account": "sky", "text": "Within the hour"})) {
		t.Error("a stage that read the internet did not mark its member's next proposal")
	}

	d.exec("UPDATE internet_reads SET read_at = now() - interval '30 days' WHERE team_id = "+ofTeam, d.account)
	d.exec("DELETE FROM opened_records WHERE team_id = "+ofTeam, d.account)
	unread := operator.Call(t, "propose_studio_draft", args{"account": "sky", "brief": "No research", "stages": []string{"Draft"}})
	if marked(operator.Call(t, "propose_from_studio", args{"draftId": unread.Text("draftId")})) {
		t.Error("a draft made without the internet is marked")
	}
	late := d.Agent(t, "Operator").Call(t, "propose_from_studio", args{"draftId": id, "note": "A month later."})
	has(t, d.page("/proposals/"+late.Text("proposalId")), "Pending", "External content read.", "Drew on /studio/runs/"+id, d.story+" Tide turbine", "A month later.")
	if repeat := operator.Call(t, "propose_from_studio", args{"draftId": id}); repeat["applied"] != false || repeat.Text("proposalId") != late.Text("proposalId") {
		t.Errorf("the same version again: %v", repeat)
	}

	locked := d.Instance.Connect(t, map[string]string{"X-Pendra-Mcp-Key": d.Key(t, "--role", "operator", "--account", "feed")})
	locked.Refused(t, "NOT_FOUND", "get_studio_draft", args{"draftId": id})
	locked.Refused(t, "NOT_FOUND", "propose_from_studio", args{"draftId": id})
	locked.Refused(t, "FORBIDDEN", "propose_studio_draft", asked)
	operator.Refused(t, "INVALID_PARAMETER", "propose_studio_draft", args{"account": "sky", "brief": "B", "stages": []string{"research"}})
	operator.Refused(t, "INVALID_PARAMETER", "propose_studio_draft", args{"account": "sky", "brief": "B", "stages": []string{"writer"}})
	operator.Refused(t, "NOT_FOUND", "get_studio_draft", args{"draftId": id, "version": 3})
}

func TestAStageThatReadsTheInternetRunsBeforeAllThatReadTheAccount(t *testing.T) {
	d := newDesk(t, provider.OpenAI, numbered())
	d.owner.Submit(t, "/studio/stages", url.Values{"name": {" Fact Check "}, "role": {"Scout"}, "gives": {"notes"}, "follows": {"fit"}, "instruction": {"Check it."}})
	d.owner.Submit(t, "/studio/stages/critique", url.Values{"optional": {"on"}, "model": {models.Large}})
	operator := d.Agent(t, "Operator")
	stages := operator.Call(t, "list_studio_stages", args{})
	if got := fmt.Sprint(stages.Column("stages", "name"), stages.Rows("stages")[1]["readsInternet"], stages.Rows("stages")[3].Text("model")); got != fmt.Sprint("[research fact-check draft critique fit] true", models.Large) {
		t.Errorf("the stages: %s", got)
	}
	draft := operator.Call(t, "propose_studio_draft", args{"account": "sky", "brief": "Tides"})
	if got := draft.Object("draft").Column("steps", "stage"); !slices.Equal(got, []string{"research", "fact-check", "draft", "fit"}) {
		t.Errorf("the steps: %v", got)
	}
	d.owner.Submit(t, "/studio/stages/fact-check/remove", nil)
	has(t, words(d.owner.Post(t, "/studio/runs/"+draft.Text("draftId")+"/again", url.Values{"place": {"1"}, "steps": {"4"}}).Body), "has been removed")
}

func TestAProvidersKeyIsTestedAndGoesNowhereElse(t *testing.T) {
	d := newDesk(t, provider.Anthropic, instance.Drafts("It turns."))
	operator := d.Agent(t, "Operator")
	path := "/studio/providers/" + one[string](d, "SELECT id::text FROM providers WHERE team_id = "+ofTeam, d.account)
	listed := operator.Call(t, "list_providers", args{})
	has(t, fmt.Sprint(listed), "state:Ready")
	lacks(t, fmt.Sprint(listed, d.owner.Get(t, "/studio/providers").Body, d.Instance.Output(), one[string](d, "SELECT encode(sealed_key, 'escape') FROM providers WHERE team_id = "+ofTeam, d.account)), d.model.Key)

	form := url.Values{"kind": {"anthropic"}, "url": {" " + d.model.URL + "/v1/messages "}}
	d.owner.Submit(t, path, form)
	has(t, d.owner.Get(t, "/studio/providers").Body, "Now name one of its models.", `value="`+models.Large+`"`)
	operator.Refused(t, "NOT_CONFIGURED", "propose_studio_draft", args{"account": "sky", "brief": "Tides"})
	form.Set("model", models.Unknown)
	d.owner.Submit(t, path, form)
	has(t, d.page("/studio/providers"), "Not working", models.Unknown)

	elsewhere := models.Start(t, provider.Anthropic, instance.Drafts("Elsewhere"))
	form.Set("url", elsewhere.URL)
	has(t, words(d.owner.Post(t, path, form).Body), "The stored key is not sent to another address.")
	d.exec("UPDATE providers SET base_url = $2 WHERE team_id = "+ofTeam, d.account, elsewhere.URL)
	has(t, d.ends(d.startDraft("draft"), "Failed"), "stored key cannot be read")

	d.owner.Submit(t, path+"/remove", nil)
	has(t, d.page("/studio"), "The studio needs a model")
	operator.Refused(t, "NOT_CONFIGURED", "propose_studio_draft", args{"account": "sky", "brief": "Tides"})
}
