package panel

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"time"
	"uuid"

	"github.com/pendra/pendra/internal/platform"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/stage"
	"github.com/pendra/pendra/services/queue/members"
	"github.com/pendra/pendra/services/queue/store"
	"github.com/pendra/pendra/services/queue/studio"
)

var runStates = say.Titles[string]{
	stage.Waiting: say.F("Waiting|#stage"), stage.Running: say.F("Running"), stage.Done: say.F("Done|#stage"),
	stage.Skipped: say.F("Skipped|#stage"), stage.Failed: say.F("Failed|#stage"), stage.Cancelled: say.F("Cancelled|#stage"),
}

var runTones = map[string]string{stage.Running: "dry-run", stage.Done: "good", stage.Failed: "bad"}

// runView is a run's page.
type runView struct {
	studio.Report
	accounts map[uuid.UUID]store.Account
	// rules are those of a draft's account, and alike the chain's accounts that were given one instruction.
	rules platform.Rules
	alike [][]store.Account
	// from and to are the versions that are compared.
	from, to int
}

func (p *panel) showRun(v *visit) error {
	report, err := p.Studio.Report(v.ctx(), v.Team, v.id())
	if err != nil {
		return err
	}
	return p.showReport(v, report)
}

func (p *panel) showReport(v *visit, report studio.Report) error {
	all, err := p.Accounts.List(v.ctx(), v.Team)
	if err != nil {
		return err
	}
	view := runView{Report: report, accounts: map[uuid.UUID]store.Account{}}
	for _, a := range all {
		view.accounts[a.ID] = a
	}
	if report.Kind == stage.Chain {
		view.alike = report.SoundAlike(all)
	} else if view.rules, err = p.Review.RulesOf(view.accounts[*report.AccountID]); err != nil {
		return err
	}
	last := len(report.Versions())
	version := func(name string, usual int) int {
		number, _ := strconv.Atoi(v.query(name)) // What is not a number is the usual one.
		return max(1, min(cmp.Or(number, usual), last))
	}
	view.from, view.to = version("from", last-1), version("to", last)
	return v.show(runPage(v, view))
}

// awaitRun shows a run as soon as it differs from the version named in after, or else answers with no content.
func (w *watcher) awaitRun(v *visit) error {
	timeout := time.After(longestWait)
	for {
		rung, paused := w.Studio.Progress.Next(), time.After(leastPause)
		report, err := w.Studio.Report(v.ctx(), v.Team, v.id())
		if err == nil && v.query("after") != "" {
			// After the reading, so that nothing from after a sign-out is told.
			_, err = w.signedIn(v)
		}
		switch {
		case errors.Is(err, members.ErrSignedOut):
			return askToSignIn(v)
		case err != nil:
			return err
		case string(report.Version()) != v.query("after"):
			return w.showReport(v, report)
		case !w.waitFor(v, rung, paused, timeout):
			v.w.WriteHeader(http.StatusNoContent)
			return nil
		}
	}
}

// isLatest says that no later step has taken this one's place.
func (r runView) isLatest(step stage.Step) bool {
	return !slices.ContainsFunc(r.Steps, func(s stage.Step) bool { return s.Place == step.Place && s.Number > step.Number })
}

func (r runView) tokens() (total int) {
	for _, step := range r.Steps {
		total += int(step.InputTokens + step.OutputTokens)
	}
	return total
}

func (p *panel) cancelRun(v *visit) error {
	return v.finish(p.Studio.Cancel(v.ctx(), v.Actor, v.id()), stage.Path(v.id()), "")
}

// postedNumber gives -1, which nothing has, for what is not a number.
func (v *visit) postedNumber(name string) int32 {
	number, err := strconv.ParseInt(v.posted(name), 10, 32)
	if err != nil {
		return -1
	}
	return int32(number)
}

func (p *panel) runAgain(v *visit) error {
	again := studio.Again{Place: v.postedNumber("place"), Steps: int64(v.postedNumber("steps")), Onward: v.posted("onward") != "", Wish: v.posted("wish")}
	return v.finish(p.Studio.RunAgain(v.ctx(), v.Actor, v.id(), again), stage.Path(v.id()), "")
}

func (p *panel) proposeVersion(v *visit) error {
	id, err := p.Studio.Propose(v.ctx(), v.Actor, v.id(), int(v.postedNumber("number")))
	return v.finish(err, proposalPath(id), versionProposed)
}
