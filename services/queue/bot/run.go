package bot

import (
	"bytes"
	"context"
	"sync"
	"time"
	"uuid"

	"golang.org/x/sync/errgroup"
	"golang.org/x/time/rate"

	"github.com/pendra/pendra/internal/changes"
	"github.com/pendra/pendra/internal/seal"
	"github.com/pendra/pendra/services/queue/delivery/telegram/botapi"
	"github.com/pendra/pendra/services/queue/store"
)

const (
	// lease is how long other replicas wait for one that stopped without letting go of its bots.
	lease = 30 * time.Second
	// sweep covers a lost event, and the changes that have none.
	sweep     = 30 * time.Second
	idleSweep = time.Minute
	burstGap  = 200 * time.Millisecond
	// Telegram allows a bot about 30 messages a second, which its posts to channels share.
	botRate = 20
)

// Run runs the bots that no other replica does, until ctx ends.
func (b *Bots) Run(ctx context.Context) {
	type running struct {
		sealed []byte
		stop   context.CancelFunc
	}
	var runners sync.WaitGroup
	self, held, everHeld := uuid.New(), map[uuid.UUID]running{}, false
	changes.Follower{Queue: b.Changes, Own: b.Setup, Gap: time.Second}.Run(ctx, func() changes.Pace {
		all, err := b.hold(ctx, self)
		// After an error nothing is ours, since the lease may be running out.
		b.report(ctx, "the Telegram bots are stopped until the database answers", err)
		ours := map[uuid.UUID][]byte{}
		for _, row := range all {
			if row.Ours {
				ours[row.TeamID] = row.SealedToken
			}
		}
		for team, bot := range held {
			if !bytes.Equal(bot.sealed, ours[team]) {
				bot.stop()
				delete(held, team)
			}
		}
		for team, sealed := range ours {
			if _, started := held[team]; !started {
				ctx, stop := context.WithCancel(ctx)
				held[team], everHeld = running{sealed, stop}, true
				runners.Go(func() { b.run(ctx, team, sealed) })
			}
		}
		if err == nil && len(all) == 0 {
			return changes.Pace{Within: idleSweep, Idle: true}
		}
		return changes.Pace{Within: lease / 6}
	})
	runners.Wait()
	if everHeld {
		leaving, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_ = b.DB.ReleaseBots(leaving, self) // Or the leases run out.
	}
}

func (b *Bots) hold(ctx context.Context, self uuid.UUID) ([]store.HoldBotsRow, error) {
	ctx, cancel := context.WithTimeout(ctx, lease/3)
	defer cancel()
	return b.DB.HoldBots(ctx, store.HoldBotsParams{Holder: self, LeaseSeconds: lease.Seconds()})
}

func (b *Bots) report(ctx context.Context, complaint string, err error) {
	if err != nil && ctx.Err() == nil {
		b.Log.Warn(complaint, "error", err)
	}
}

// runner is one team's bot while this replica holds it.
type runner struct {
	*Bots
	team   uuid.UUID
	sealed []byte
	api    botapi.Bot
	// handled rings after each update, which may have left the couriers work.
	handled changes.Bell
	// pace is for all that the bot sends, and strangerPace for its answers to those who are not paired.
	pace, strangerPace *rate.Limiter
	// asides are the calls that nothing waits for.
	asides errgroup.Group
}

func (b *Bots) run(ctx context.Context, team uuid.UUID, sealed []byte) {
	r := &runner{Bots: b, team: team, sealed: sealed, pace: rate.NewLimiter(botRate, 5), strangerPace: rate.NewLimiter(rate.Every(2*time.Second), 3)}
	token, err := seal.Open(b.SealKey, binding(team), sealed)
	if err != nil {
		r.recordTrouble(ctx, Revoked, err)
		return
	}
	r.api = botapi.Bot{HTTP: b.HTTP, Token: string(token)}
	r.asides.SetLimit(100)
	var work sync.WaitGroup
	work.Go(func() { r.poll(ctx) })
	r.runCouriers(ctx, &work)
	work.Wait()
	_ = r.asides.Wait() // They report their own errors.
}

// runCouriers keeps one courier for each chat that is paired.
func (r *runner) runCouriers(ctx context.Context, work *sync.WaitGroup) {
	couriers := map[uuid.UUID]context.CancelFunc{}
	changes.Follower{Queue: r.Changes, Own: &r.handled, Gap: burstGap}.Run(ctx, func() changes.Pace {
		chats, err := r.DB.ListChats(ctx, r.team)
		if err != nil {
			r.report(ctx, "a bot's chats were not read", err)
			return changes.Pace{Within: firstRetry}
		}
		kept := map[uuid.UUID]context.CancelFunc{}
		for _, c := range chats {
			if kept[c.ID] = couriers[c.ID]; kept[c.ID] == nil {
				ctx, stop := context.WithCancel(ctx)
				kept[c.ID] = stop
				work.Go(func() { newCourier(r).run(ctx, c.ID) })
			}
			delete(couriers, c.ID)
		}
		for _, stop := range couriers {
			stop()
		}
		couriers = kept
		return changes.Pace{Within: sweep}
	})
}

// aside makes a call whose failure changes nothing. It is dropped if too many are under way.
func (r *runner) aside(ctx context.Context, method string, params botapi.Params) {
	r.asides.TryGo(func() error {
		ctx, cancel := context.WithTimeout(ctx, callTimeout)
		defer cancel()
		if _, err := botapi.Call[any](ctx, r.api, method, params); err != nil {
			r.Log.Debug("a call to Telegram failed", "method", method, "error", err)
		}
		return nil
	})
}
