package publisher

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/account"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/services/queue/delivery"
	"github.com/pendra/pendra/services/queue/store"
)

// longestWait bounds what a platform's Retry-After can ask for.
const longestWait = time.Hour

var errClaimLost = errors.New("a person took the approval back, or another publisher took over")

// job is one turn at one claimed proposal.
type job struct {
	*Publisher
	store.GetClaimedRow
	claim uuid.UUID
	// latest holds each part's last attempt.
	latest map[int]*store.Attempt
}

// standDown stops a job before anything has gone out, and says where the proposal goes.
type standDown struct{ state, reason string }

func (s standDown) Error() string { return s.reason }

// publish returns an error only if it could not record where the proposal stands.
func (p *Publisher) publish(ctx context.Context, id, claim uuid.UUID) error {
	claimed, err := p.db.GetClaimed(ctx, id)
	if errors.Is(err, pgx.ErrNoRows) {
		return errClaimLost
	} else if err != nil {
		return err
	}
	attempts, err := p.db.ListAttempts(ctx, id)
	if err != nil {
		return err
	}
	j := &job{Publisher: p, GetClaimedRow: claimed, claim: claim, latest: map[int]*store.Attempt{}}
	for _, attempt := range attempts {
		j.latest[int(attempt.Part)] = &attempt
	}

	if !j.AsApproved {
		return j.giveUp(ctx, proposal.Pending, "The text or the account is not what was approved, so this needs a new decision.")
	}
	if err := proposal.CheckText(j.Account.Platform, j.Parts); err != nil {
		return j.giveUp(ctx, proposal.Failed, err.Error())
	}
	if j.Mode == account.DryRun {
		return j.release(ctx, proposal.Simulated, "")
	}
	client := j.client(j.Account)
	if client == nil {
		return j.giveUp(ctx, proposal.Failed, "This version of Pendra cannot publish to "+j.Account.Platform+".")
	}
	for part := range j.Parts {
		if err := j.deliver(ctx, client, part); err != nil {
			return j.handle(ctx, err)
		}
	}
	return j.release(ctx, proposal.Published, "")
}

// handle decides what follows a part that did not go out.
func (j *job) handle(ctx context.Context, err error) error {
	if stop, ok := errors.AsType[standDown](err); ok {
		return j.release(ctx, stop.state, stop.reason)
	}
	failure, ok := errors.AsType[*delivery.Failure](err)
	if !ok {
		return err
	}
	switch {
	case failure.Outcome == delivery.Refused:
		return j.giveUp(ctx, proposal.Failed, failure.Message)
	case failure.Outcome == delivery.SignedOut:
		if err := j.db.MarkSignedOut(ctx, j.Account.ID); err != nil {
			return err
		}
		if j.partsSent() > 0 {
			return j.giveUp(ctx, proposal.Failed, failure.Message)
		}
		return j.giveUp(ctx, proposal.Approved, failure.Message)
	case j.Tries >= j.timing.Tries:
		return j.giveUp(ctx, proposal.Failed, fmt.Sprintf("%s Pendra tried %d times.", failure.Message, j.Tries))
	default:
		wait := min(max(j.timing.FirstRetry<<(j.Tries-1), failure.RetryAfter), longestWait)
		return j.hold(ctx, wait, failure.Message+" Pendra will try again.")
	}
}

// giveUp is release for a proposal that is not finished. If a part may be out, the state is Unconfirmed instead.
func (j *job) giveUp(ctx context.Context, state, reason string) error {
	sent := j.partsSent()
	if sent > 0 {
		reason = fmt.Sprintf("The thread is published up to part %d of %d. %s", sent, len(j.Parts), reason)
	}
	if isUnknown(j.latest[sent]) {
		state = proposal.Unconfirmed
	}
	return j.release(ctx, state, reason)
}

func (j *job) partsSent() (sent int) {
	for isSent(j.latest[sent]) {
		sent++
	}
	return sent
}

// hold keeps the claim for a while, after which any publisher may take the proposal.
func (j *job) hold(ctx context.Context, wait time.Duration, reason string) error {
	held, err := j.db.ExtendClaim(ctx, store.ExtendClaimParams{ID: j.ID, Claim: j.claim, LeaseSeconds: wait.Seconds(), Reason: prose.Storable(reason)})
	if err == nil && held == 0 {
		return errClaimLost
	}
	return err
}

func (j *job) release(ctx context.Context, state, reason string) error {
	reason = prose.Storable(reason)
	return j.db.Change(ctx, func(q *store.Queries) error {
		held, err := q.ReleaseClaim(ctx, store.ReleaseClaimParams{ID: j.ID, Claim: j.claim, State: state, Reason: reason})
		if err != nil {
			return err
		}
		if held == 0 {
			return errClaimLost
		}
		if state == proposal.Published || state == proposal.Simulated {
			if err := q.CreatePost(ctx, store.CreatePostParams{ProposalID: j.ID, Words: prose.Words(prose.Join(j.Parts))}); err != nil {
				return err
			}
		}
		return q.Audit(ctx, store.Actor{Team: j.TeamID, Via: store.ViaPendra}, "publish", j.ID, state)
	})
}
