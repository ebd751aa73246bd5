package studio

import (
	"context"
	"errors"
	"slices"
	"time"
	"uuid"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/changes"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/stage"
	"github.com/pendra/pendra/internal/timezone"
	"github.com/pendra/pendra/services/queue/slots"
	"github.com/pendra/pendra/services/queue/store"
	"github.com/pendra/pendra/services/queue/typed"
)

const (
	mostChainAccounts = 100
	// sweep covers a change of zone, and a machine that slept.
	sweep = time.Minute
	day   = 24 * time.Hour
)

// Chain is the daily chain's settings, as a person types them.
type Chain struct {
	On                                     bool
	Time, MinScore, MostPosts, MostWaiting string
	Accounts                               []uuid.UUID
}

// ChainVersion stands for the saved ones.
func (s Settings) ChainVersion() typed.Version {
	c := s.Studio
	return typed.VersionOf(c.DueAt != nil, c.ChainMinute, c.MinScore, c.MostPosts, c.MostWaiting, s.Accounts)
}

// SetChain takes accounts of the team that take posts.
func (d *Desk) SetChain(ctx context.Context, by store.Actor, over typed.Version, given Chain) error {
	var numbers numbers
	wanted := store.SetChainParams{
		TeamID: by.Team, Accounts: append([]uuid.UUID{}, slices.SortedFunc(slices.Values(given.Accounts), uuid.UUID.Compare)...),
		ChainMinute: numbers.keep(slots.ReadTime("time", given.Time)),
		MinScore:    numbers.keep(typed.Number("minScore", "The lowest score", given.MinScore, 0, 100)),
		MostPosts:   numbers.keep(typed.Number("mostPosts", "The number of posts", given.MostPosts, 1, 10)),
		MostWaiting: numbers.keep(typed.Number("mostWaiting", "The number of waiting proposals", given.MostWaiting, 1, 1000)),
	}
	if numbers.err != nil {
		return numbers.err
	} else if len(wanted.Accounts) > mostChainAccounts {
		return refusal.New(refusal.LimitReached, "account", "The daily chain can write for %d accounts.", mostChainAccounts)
	}
	defer d.rescheduled.Ring()
	return d.change(ctx, by.Team, func(q *store.Queries, saved Settings) error {
		version := typed.VersionOf(given.On, wanted.ChainMinute, wanted.MinScore, wanted.MostPosts, wanted.MostWaiting, wanted.Accounts)
		if err := over.Check(saved.ChainVersion(), version); err != nil {
			return err
		}
		if _, err := saved.PlanChain(wanted.Accounts); err != nil && (given.On || len(saved.Providers) == 0) {
			return err
		}
		if err := q.SetChain(ctx, wanted); err != nil {
			return err
		}
		var err error
		action := "set_chain_off"
		if given.On {
			action = "set_chain_on"
			_, _, err = schedule(ctx, q, by.Team, wanted.ChainMinute)
		} else {
			err = q.SetChainDue(ctx, store.SetChainDueParams{TeamID: by.Team})
		}
		if err != nil {
			return err
		}
		return q.Audit(ctx, by, action, uuid.Nil(), "")
	})
}

// schedule sets the chain's next slot. It gives the local date of the last one that has passed, and the owner in whose name the clock runs it.
func schedule(ctx context.Context, q *store.Queries, team uuid.UUID, minute int32) (last string, owner uuid.UUID, err error) {
	found, err := q.GetChainOwner(ctx, team)
	if err != nil {
		return "", owner, err
	}
	zone, err := timezone.Load(found.TimeZone)
	if err != nil {
		return "", owner, err
	}
	before, next := slotsAround(found.Now, minute, zone)
	// A date that has had its run gets no other, so the panel must not promise one.
	if next.In(zone).Format(time.DateOnly) == found.LastSlot {
		_, next = slotsAround(next, minute, zone)
	}
	return before.In(zone).Format(time.DateOnly), found.ID, q.SetChainDue(ctx, store.SetChainDueParams{TeamID: team, DueAt: &next, DueZone: found.TimeZone})
}

func slotsAround(now time.Time, minute int32, zone *time.Location) (last, next time.Time) {
	daily := slots.Daily(minute)
	passed := daily.Between(now.Add(-3*day), now, zone)
	return passed[len(passed)-1], daily.Between(now, now.Add(3*day), zone)[0]
}

// StartChain runs the chain now, whether it is on or off. If a run is under way, it gives that one.
func (d *Desk) StartChain(ctx context.Context, by store.Actor) (id uuid.UUID, err error) {
	err = d.change(ctx, by.Team, func(q *store.Queries, saved Settings) error {
		plan, err := saved.PlanChain(saved.Accounts)
		if err != nil {
			return err
		}
		if id, err = q.InsertChainRun(ctx, store.InsertChainRunParams{TeamID: by.Team, MemberID: by.Member}); errors.Is(err, pgx.ErrNoRows) {
			live, err := q.GetLastChainRun(ctx, by.Team)
			id = live.ID
			return err
		} else if err != nil {
			return err
		}
		if err := q.AddSteps(ctx, store.AddStepsParams{RunID: id, Plan: plan.JSON()}); err != nil {
			return err
		}
		return q.Audit(ctx, by, "start_chain", id, "")
	})
	if err == nil {
		d.Steered(id)
	}
	return id, err
}

// Run starts each team's chain at its time, until ctx ends. Every replica may run it.
func (d *Desk) Run(ctx context.Context) {
	changes.Follower{Queue: &d.Progress, Own: &d.rescheduled, Gap: time.Second}.Run(ctx, func() changes.Pace {
		pace := changes.Pace{Within: sweep, Idle: true}
		chains, err := d.DB.ListDueChains(ctx)
		for _, chain := range chains {
			if !chain.Now {
				pace.Within = min(pace.Within, time.Until(chain.DueAt))
				continue
			}
			err = errors.Join(err, d.startOnTime(ctx, chain.TeamID))
		}
		if err != nil && ctx.Err() == nil {
			d.Log.Warn("a daily chain was not started", "error", err)
		}
		return pace
	})
}

// startOnTime runs only the last slot that has passed, however many were missed.
func (d *Desk) startOnTime(ctx context.Context, team uuid.UUID) error {
	var id uuid.UUID
	err := d.change(ctx, team, func(q *store.Queries, saved Settings) error {
		if saved.Studio.DueAt == nil {
			return nil
		}
		slot, owner, err := schedule(ctx, q, team, saved.Studio.ChainMinute)
		if err != nil || !saved.IsDue {
			return err
		}
		if id, err = q.InsertChainRun(ctx, store.InsertChainRunParams{TeamID: team, MemberID: owner, Slot: &slot}); errors.Is(err, pgx.ErrNoRows) {
			return nil
		} else if err != nil {
			return err
		}
		if plan, unplanned := saved.PlanChain(saved.Accounts); unplanned != nil {
			_, err = q.EndRun(ctx, store.EndRunParams{TeamID: team, ID: id, State: stage.Failed, Problem: refusal.From(unplanned).Phrase().Stored()})
		} else {
			err = q.AddSteps(ctx, store.AddStepsParams{RunID: id, Plan: plan.JSON()})
		}
		if err != nil {
			return err
		}
		return q.Audit(ctx, store.Actor{Team: team, Via: store.ViaPendra}, "start_chain", id, "")
	})
	if err == nil && id != uuid.Nil() {
		d.Steered(id)
	}
	return err
}

// FailedChain gives the chain's last run if that failed and the chain is on, and otherwise a zero row.
func (d *Desk) FailedChain(ctx context.Context, team uuid.UUID) (none store.GetLastChainRunRow, _ error) {
	last, err := d.DB.GetLastChainRun(ctx, team)
	if errors.Is(err, pgx.ErrNoRows) || err == nil && (last.State != stage.Failed || !last.IsOn) {
		return none, nil
	}
	return last, err
}
