package studio

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pendra/pendra/internal/provider"
	"github.com/pendra/pendra/tests/fakes/models"
)

var goodPost = models.Use("submit_post", args{"text": "It turns."})

func TestAModelThatMisbehavesIsCorrectedOrStopped(t *testing.T) {
	t.Parallel()
	call := func(name, arguments string) models.Answer {
		return models.Answer{Calls: []models.Call{{Name: name, Arguments: arguments}}}
	}
	for name, c := range map[string]struct {
		slip models.Answer
		// told is in the model's next turn, and shown on the run's page. stopped is why it fails if the model keeps on.
		told, shown, stopped string
		turns                int
	}{
		"loops":          {call("list_accounts", "{}"), "sky", "list_accounts", "this very call already", 2 + 4},
		"is malformed":   {call("get_finding", `{"findingId":`), "", "Refused: INVALID_PARAMETER", "did not correct itself", 4},
		"bad post":       {call("submit_post", `{"text":7}`), "JSON object", "Refused: INVALID_PARAMETER", "did not correct itself", 4},
		"unknown tool":   {call("publish\x00", "{}"), "no such tool", "Refused: NOT_FOUND", "did not correct itself", 4},
		"is too long":    {models.Use("submit_post", args{"text": strings.Repeat("a", 301)}), "300", "Refused: TOO_LONG", "the limit on Bluesky is 300", 4},
		"is cut off":     {models.Answer{Text: "It tur", CutOff: true}, "cut off", "was cut off", "was cut off", 4},
		"only talks":     {models.Say("Here is your post!"), "submit_post", "without handing in a post", "without handing in a post", 4},
		"answers 429":    {models.Answer{Status: 429, RetryAfter: time.Second}, "", "1 error", "Pendra tried 6 times.", 6},
		"answers 529":    {models.Answer{Status: 529, RetryAfter: time.Second}, "", "1 error", "Pendra tried 6 times.", 6},
		"drops the line": {slip: models.Answer{Text: "It", Drop: true}, shown: "1 error"},
	} {
		for _, kind := range kinds {
			t.Run(fmt.Sprint(name, " at ", kind), func(t *testing.T) {
				var slipsLeft atomic.Int32
				slipsLeft.Store(1)
				d := newDesk(t, kind, func(models.Turn) models.Answer {
					if slipsLeft.Add(-1) >= 0 {
						return c.slip
					}
					return goodPost
				})
				has(t, d.ends(d.startDraft("draft"), "Done"), "It turns.", c.shown)
				next := d.turnsOf("post")[1]
				has(t, fmt.Sprint(next.Last, next.Results), c.told)
				if c.stopped == "" || c.slip.Status != 0 && (c.slip.Status == 529) != (kind == provider.Anthropic) {
					return
				}
				slipsLeft.Store(1000)
				page := d.ends(d.startDraft("draft", "fit"), "Failed")
				has(t, page, "The stage draft failed.", c.stopped, "Cancelled")
				lacks(t, page, "Send to the queue")
				if turns := len(d.turnsOf("post")) - 2; turns != c.turns {
					t.Errorf("it was stopped after %d turns, want %d", turns, c.turns)
				}
			})
		}
	}
}

func TestWhatWaitingCannotMendIsNotTriedAgain(t *testing.T) {
	t.Parallel()
	for want, answer := range map[string]models.Answer{
		"declined the task":        {Refuse: true},
		"a wait of over 2 minutes": {Status: 429, RetryAfter: time.Hour},
		"key":                      models.Fail(http.StatusUnauthorized),
	} {
		t.Run(want, func(t *testing.T) {
			d := newDesk(t, provider.Anthropic, func(models.Turn) models.Answer { return answer })
			has(t, d.ends(d.startDraft("draft"), "Failed"), want)
			if turns := len(d.turnsOf("post")); turns != 1 {
				t.Errorf("%d requests", turns)
			}
		})
	}
}

// busy makes a new call in every turn, and says that each cost tokens.
func busy(tokens int) script {
	return func(turn models.Turn) models.Answer {
		answer := models.Use("list_past_posts", args{"limit": turn.Number + 1})
		answer.InputTokens, answer.OutputTokens = tokens, 100
		return answer
	}
}

func TestARunStopsAtEachLimit(t *testing.T) {
	t.Parallel()
	for limit, c := range map[string]struct {
		value, why string
		turns      int
	}{
		"stageTurns": {"3", "its limit of 3 turns", 3},
		"runTokens":  {"25 000", "the run’s limit of 25000 tokens", 2},
		"dayTokens":  {"35,000", "limit of 35000 tokens a day", 3},
		"dayTurns":   {"4", "daily limit on turns, which is 4", 4},
	} {
		t.Run(limit, func(t *testing.T) {
			d := newDesk(t, provider.OpenAI, busy(10_000))
			d.setLimits(url.Values{limit: {c.value}})
			has(t, d.ends(d.startDraft("draft"), "Failed"), c.why)
			turns := d.turnsOf("post")
			if len(turns) != c.turns {
				t.Fatalf("%d turns, want %d", len(turns), c.turns)
			}
			has(t, d.page("/studio/limits"), fmt.Sprintf("Used today: %d,%d00", 10*c.turns, c.turns))
			switch limit {
			case "stageTurns":
				has(t, turns[2].Last, "last turn")
			case "runTokens":
				if turns[1].MaxTokens > 25_000-2*10_100 {
					t.Errorf("the last turn may write %d tokens, which would pass the limit", turns[1].MaxTokens)
				}
			default:
				has(t, d.ends(d.startDraft("draft"), "Failed"), c.why)
			}
		})
	}
}

func TestAModelThatNeverAnswersIsStoppedByTheClock(t *testing.T) {
	d := newDesk(t, provider.Anthropic, func(turn models.Turn) models.Answer {
		if stageOf(turn) == "post" {
			<-turn.Done
		}
		return models.Answer{Text: "Notes."}
	})
	d.setLimits(url.Values{"runMinutes": {"1"}, "dayMinutes": {"1"}})
	// The first stage takes nearly all of the minute.
	d.exec(fmt.Sprintf(`CREATE FUNCTION slow_%[1]s() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.seconds := 58.5; RETURN NEW; END $$;
		CREATE TRIGGER slow_%[1]s BEFORE INSERT ON runs FOR EACH ROW WHEN (NEW.account_id = '%[2]s') EXECUTE FUNCTION slow_%[1]s()`, d.Name, d.account))
	has(t, d.ends(d.startDraft("draft"), "Failed"), "The run reached its limit of 1 minute.")
	d.exec("UPDATE model_use SET seconds = 60 WHERE team_id = "+ofTeam, d.account)
	has(t, d.ends(d.startDraft("draft"), "Failed"), "daily limit on minutes")
}
