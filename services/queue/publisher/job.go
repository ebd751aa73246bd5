package publisher

import (
	"context"
	"errors"
	"time"
	"uuid"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/account"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/queue/delivery"
	"github.com/pendra/pendra/services/queue/store"
)

// longestWait is the most that a post waits between tries. An account that is asked to wait longer is paused.
const longestWait = time.Hour

// job is one turn at one claimed proposal.
type job struct {
	*Publisher
	store.GetClaimedRow
	claim   uuid.UUID
	content proposal.Content
	client  delivery.Client
	// latest holds each part's last attempt.
	latest map[int]*store.Attempt
}

// standDown ends a job that trying again cannot help, and says where the proposal goes.
type standDown struct {
	state  string
	reason say.Phrase
}

func (s standDown) Error() string { return s.reason.String() }

var accountStopped = standDown{state: proposal.Approved}

var errStopping = errors.New("the publisher is stopping")

// publish returns an error only if it could not record where the proposal stands.
func (p *Publisher) publish(ctx context.Context, id, claim uuid.UUID) error {
	claimed, err := p.db.GetClaimed(ctx, store.GetClaimedParams{ID: id, Claim: claim})
	if errors.Is(err, pgx.ErrNoRows) {
		return errClaimLost
	} else if err != nil {
		return err
	}
	attempts, err := p.db.ListAttempts(ctx, id)
	if err != nil {
		return err
	}
	j := &job{
		Publisher: p, GetClaimedRow: claimed, claim: claim, latest: map[int]*store.Attempt{},
		content: proposal.Content{
			Parts: claimed.Parts, Images: claimed.Images, Card: claimed.Card, ReplyTo: claimed.ReplyParent, Visibility: claimed.Visibility,
			Address: claimed.AppendedAddress, Document: claimed.Document,
		},
	}
	for _, attempt := range attempts {
		j.latest[int(attempt.Part)] = &attempt
	}
	defer j.keepClaim(ctx)()
	if err = j.run(ctx); errors.Is(err, errClaimLost) {
		return j.db.ResumeIfKnown(ctx, id)
	}
	return err
}

func (j *job) run(ctx context.Context) error {
	if !j.AsApproved {
		return j.giveUp(ctx, proposal.Pending, say.F("The post or the account is not what was approved, so this needs a new decision."))
	}
	rules, err := j.rulebook.For(j.Account.Platform, j.Account.Terms)
	if err == nil {
		err = proposal.Check(j.content.Under(rules), j.content)
	}
	if err != nil {
		return j.giveUp(ctx, proposal.Failed, say.F("%s", err))
	}
	if j.Mode == account.DryRun {
		return j.release(ctx, proposal.Simulated, say.Phrase{})
	}
	j.client = j.accounts.Client(j.Account)
	for part := range j.Parts {
		if err := j.deliver(ctx, part, rules); err != nil {
			return j.handle(ctx, err)
		}
	}
	return j.release(ctx, proposal.Published, say.Phrase{})
}

// handle decides what follows a part that did not go out.
func (j *job) handle(ctx context.Context, err error) error {
	if errors.Is(err, errStopping) {
		j.Tries-- // This was no try.
		return j.retryAfter(ctx, 0, say.F("Pendra was stopped, and goes on with this when it runs again."))
	}
	if stop, ok := errors.AsType[standDown](err); ok {
		return j.giveUp(ctx, stop.state, stop.reason)
	}
	failure, ok := errors.AsType[*delivery.Failure](err)
	if !ok {
		return err
	}
	wait, exhausted := max(j.timing.FirstRetry<<min(j.Tries-1, 16), failure.RetryAfter), j.Tries >= j.timing.Tries
	switch {
	case failure.Outcome == delivery.Refused:
		return j.giveUp(ctx, proposal.Failed, failure.Message)
	case failure.Outcome == delivery.SignedOut:
		return j.waitForPerson(ctx, failure.Message, j.db.SignOut(ctx, j.Account, failure.Message))
	case failure.Outcome == delivery.Blocked:
		return j.waitForPerson(ctx, failure.Message, j.db.Pause(ctx, j.Account, failure.Message))
	case failure.Outcome == delivery.Throttled && (exhausted || wait > longestWait || j.Tries > 1 && j.isLateIn(wait)):
		reason := say.F("That has not ended, so Pendra paused the account.")
		if wait > longestWait {
			reason = say.F("It asks for a wait of about %.0f hours, so Pendra paused the account.", max(wait.Hours(), 2))
		}
		reason = say.Join(failure.Message, reason)
		return j.waitForPerson(ctx, reason, j.db.Pause(ctx, j.Account, reason))
	case exhausted:
		return j.giveUp(ctx, proposal.Failed, say.Join(failure.Message, say.F("Pendra tried %d times.", j.Tries)))
	case isUnknown(j.latest[j.partsSent()]):
		return j.retryAfter(ctx, min(wait, longestWait), say.Join(failure.Message, say.F("Pendra will look for the post before it sends anything.")))
	default:
		return j.retryAfter(ctx, min(wait, longestWait), say.Join(failure.Message, say.F("Pendra will try again.")))
	}
}

// waitForPerson keeps the approval, once the account was stopped.
func (j *job) waitForPerson(ctx context.Context, reason say.Phrase, notStopped error) error {
	if notStopped != nil {
		return notStopped
	}
	return j.giveUp(ctx, proposal.Approved, reason)
}

// isLateIn says whether the post would be stale after a wait.
func (j *job) isLateIn(wait time.Duration) bool {
	return j.ClaimedAt.Add(wait).After(j.LateAt)
}

// giveUp is release for a proposal that is not finished. If a part may be out, the state is Unconfirmed instead.
func (j *job) giveUp(ctx context.Context, state string, reason say.Phrase) error {
	sent := j.partsSent()
	if sent > 0 {
		reason = say.Join(say.F("The thread is published up to part %d of %d.", sent, len(j.Parts)), reason)
	}
	if !isUnknown(j.latest[sent]) {
		return j.release(ctx, state, reason)
	}
	if err := j.release(ctx, proposal.Unconfirmed, reason); err != nil {
		return err
	}
	return j.db.ResumeIfKnown(ctx, j.ID)
}

func (j *job) partsSent() (sent int) {
	for isSent(j.latest[sent]) {
		sent++
	}
	return sent
}
