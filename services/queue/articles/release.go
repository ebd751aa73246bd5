package articles

import (
	"context"
	"log/slog"
	"time"
	"uuid"

	"golang.org/x/sync/errgroup"

	"github.com/pendra/pendra/internal/changes"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/say"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/queue/store"
)

const (
	sweep       = time.Minute
	looksAtOnce = 16
)

// Releaser hands an approved post to the publisher once its article's page answers. Every replica may run one.
type Releaser struct {
	DB *store.DB
	// Pages is scout-svc, since a site's public address is not one that a person configured.
	Pages pendrav1.CardServiceClient
	Log   *slog.Logger
	// Changes rings for a change to the queue, and Changed tells of one.
	Changes *changes.Bell
	Changed func(team uuid.UUID)
}

// Run releases until ctx ends.
func (r *Releaser) Run(ctx context.Context) {
	var looks errgroup.Group
	looks.SetLimit(looksAtOnce)
	defer func() { _ = looks.Wait() }()
	changes.Follower{Queue: r.Changes, Own: new(changes.Bell), Gap: 250 * time.Millisecond}.Run(ctx, func() changes.Pace {
		held, err := r.DB.TakeHeldPosts(ctx, looksAtOnce)
		r.report(ctx, err)
		for _, post := range held {
			looks.Go(func() error {
				r.report(ctx, r.look(ctx, post))
				return nil
			})
		}
		seconds, err := r.DB.SecondsUntilHeldPost(ctx, sweep.Seconds())
		if r.report(ctx, err); err != nil {
			seconds = 5
		} else if len(held) == looksAtOnce {
			seconds = 0
		}
		return changes.Pace{Within: time.Duration(seconds * float64(time.Second))}
	})
}

func (r *Releaser) report(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		r.Log.Warn("posts that wait for articles were not looked at", "error", err)
	}
}

// look also ends what Follow could not: a post that was being sent, one whose site was removed, and a thread that is partly out.
func (r *Releaser) look(ctx context.Context, post store.TakeHeldPostsRow) error {
	switch why := whyNoPage(post.ArticleState, post.Mode); {
	case !why.IsZero() && post.IsBegun:
		return r.end(ctx, post, proposal.Pending, why)
	case !why.IsZero():
		return r.end(ctx, post, proposal.Dropped, why)
	case post.Address != post.AppendedAddress && post.IsBegun:
		return r.end(ctx, post, proposal.Pending, moved(post.AppendedAddress, post.Address))
	case post.Address != post.AppendedAddress:
		return r.readdress(ctx, post)
	}
	if post.ArticleState == proposal.ArticleLive {
		if _, err := r.Pages.FindPage(ctx, &pendrav1.FindPageRequest{Url: post.Address, Title: post.Title}); err != nil && ctx.Err() == nil {
			return r.wait(ctx, post, refusal.From(err).Phrase())
		}
	}
	// The publisher returns one that is late.
	released, err := r.DB.ReleaseHeldPost(ctx, store.ReleaseHeldPostParams{ID: post.ID, DecisionID: post.DecisionID, DueAt: post.Since})
	if released > 0 {
		r.Changed(post.TeamID)
	}
	return err
}

func (r *Releaser) readdress(ctx context.Context, post store.TakeHeldPostsRow) error {
	defer r.Changed(post.TeamID)
	return r.DB.Change(ctx, func(q *store.Queries) error {
		article, err := q.LockArticle(ctx, post.ArticleID)
		if err != nil {
			return err
		}
		return settleDependents(ctx, q, article)
	})
}

func (r *Releaser) wait(ctx context.Context, post store.TakeHeldPostsRow, cause say.Phrase) error {
	if post.IsLate {
		return r.end(ctx, post, proposal.Pending, say.Join(cause, say.F("It could not go out at its time and is now late, so it needs a new decision.")))
	}
	if cause.String() == post.StateReason.String() {
		return nil
	}
	_, err := r.DB.ExplainHeldPost(ctx, store.ExplainHeldPostParams{ID: post.ID, DecisionID: post.DecisionID, Reason: cause})
	return err
}

func (r *Releaser) end(ctx context.Context, post store.TakeHeldPostsRow, state string, why say.Phrase) error {
	defer r.Changed(post.TeamID)
	return r.DB.Change(ctx, func(q *store.Queries) error {
		if ended, err := q.EndHeldPost(ctx, store.EndHeldPostParams{ID: post.ID, DecisionID: post.DecisionID, State: state, Reason: why}); err != nil || ended == 0 {
			return err
		}
		return q.Audit(ctx, store.Actor{Team: post.TeamID, Via: store.ViaPendra}, "follow_article", post.ID, state)
	})
}
