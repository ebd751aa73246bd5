package runner

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"
	"uuid"

	"github.com/pendra/pendra/internal/database"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/stage"
	"github.com/pendra/pendra/services/studio/store"
)

const (
	// beat is well within the schema's lease_length.
	beat = 3 * time.Second
	// mostTakeovers keeps a run that ends its process from doing so for ever.
	mostTakeovers = 5
	lastWords     = 5 * time.Second
)

// ending is a foreseen end to a step, with what the person is told.
type ending struct {
	state string
	why   say.Phrase
	// wholeRun says that no later step could do better.
	wholeRun bool
}

func (e *ending) Error() string { return e.why.String() }

func failStep(why say.Phrase) error { return &ending{state: stage.Failed, why: why} }
func failRun(why say.Phrase) error  { return &ending{state: stage.Failed, why: why, wholeRun: true} }
func skipStep(why say.Phrase) error { return &ending{state: stage.Skipped, why: why} }

// isLost says that the run was cancelled, or that another replica has it.
func isLost(err error) bool { return err != nil && database.Explain(err).Field == "lease" }

// job is a run while this replica holds it.
type job struct {
	*Runner
	db              *store.Queries
	lease, team, id uuid.UUID
	run             stage.Run
	limits          store.Studio
}

func (j *job) do(service context.Context) {
	ctx, stop := context.WithCancelCause(service)
	defer stop(nil)
	go j.keepHold(ctx, stop)
	for {
		err := j.advance(ctx)
		if err == nil || isLost(err) || ctx.Err() != nil {
			break
		}
		if database.Explain(err).Code != refusal.Unavailable {
			j.Log.Error("a run failed", "run", j.id, "error", err)
			_ = j.end(ctx, refusal.From(err).Phrase()) // Otherwise its lease runs out, and it is tried again.
			break
		}
		j.Log.Warn("a run waits for a part of Pendra", "run", j.id, "error", err)
		_ = pause(ctx, retryPause) // The next round sees that ctx has ended.
	}
	if service.Err() != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(service), lastWords)
		defer cancel()
		_ = j.db.ReleaseRun(ctx, j.lease) // Otherwise its lease runs out.
	}
}

// keepHold renews the lease, and stops the work as soon as it is lost.
func (j *job) keepHold(ctx context.Context, stop context.CancelCauseFunc) {
	for {
		steered := j.Steered()
		if err := j.db.HoldRun(ctx, j.lease); isLost(err) {
			stop(err)
		}
		select {
		case <-ctx.Done():
			return
		case <-steered:
		case <-time.After(beat):
		}
	}
}

// advance does the steps that are left, and ends the run.
func (j *job) advance(ctx context.Context) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	for {
		if j.run, err = stage.LoadRun(ctx, j.DB, j.team, j.id); errors.Is(err, stage.ErrNoRun) {
			return nil // Its account has been removed.
		} else if err != nil {
			return err
		}
		if j.limits, err = j.db.GetLimits(ctx, j.team); err != nil {
			return err
		}
		next := slices.IndexFunc(j.run.Steps, func(s stage.Step) bool { return s.State == stage.Waiting || s.State == stage.Running })
		if failure := j.failure(); next < 0 || !failure.IsZero() && j.run.Kind == stage.Draft {
			return j.end(ctx, failure)
		}
		step := j.run.Steps[next]
		result, err := j.attempt(ctx, step)
		ended := &ending{state: stage.Done}
		if err != nil && !errors.As(err, &ended) {
			return err
		}
		err = j.db.EndStep(ctx, store.EndStepParams{Lease: j.lease, StepID: step.ID, State: ended.state, Result: result, Problem: ended.why.Stored()})
		if err != nil {
			return err
		}
		if ended.wholeRun {
			return j.end(ctx, ended.why)
		}
		j.Emit(reach.RunAdvanced, j.id)
	}
}

// attempt does a step in the time that the run has left.
func (j *job) attempt(ctx context.Context, step stage.Step) ([]string, error) {
	if j.run.Takeovers > mostTakeovers {
		return nil, failRun(say.F("The run was interrupted %d times, so Pendra gave it up. See the server’s log.", j.run.Takeovers))
	}
	left := time.Duration((float64(j.limits.RunMinutes)*60 - j.run.Seconds) * float64(time.Second))
	ctx, cancel := context.WithTimeoutCause(ctx, left, failRun(say.N(j.limits.RunMinutes,
		"The run reached its limit of %d minute.", "The run reached its limit of %d minutes.")))
	defer cancel()
	result, err := j.perform(ctx, step)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return result, err
}

// failure tells of the first step that has failed since the run was last started.
func (j *job) failure() say.Phrase {
	for _, step := range j.run.Steps {
		if step.State == stage.Failed && step.EndedAt.After(j.run.StartedAt) {
			return say.Join(say.F("The stage %s failed.", step.Stage), step.Problem)
		}
	}
	return say.Phrase{}
}

// end fails the run if there is a problem.
func (j *job) end(ctx context.Context, problem say.Phrase) error {
	state := stage.Failed
	if problem.IsZero() {
		state = stage.Done
	}
	err := j.db.EndRun(ctx, store.EndRunParams{Lease: j.lease, State: state, Problem: problem.Stored()})
	j.Emit(reach.RunEnded, j.id)
	return err
}
