package publisher

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/account"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/services/queue/delivery"
	"github.com/pendra/pendra/services/queue/store"
)

// An attempt's stored outcomes. It has none while the part may or may not be out.
const (
	sent    = "sent"
	notSent = "not_sent"
	refused = "refused"
)

func isSent(a *store.Attempt) bool    { return a != nil && a.Outcome != nil && *a.Outcome == sent }
func isUnknown(a *store.Attempt) bool { return a != nil && a.Outcome == nil }

func intentOf(a *store.Attempt) delivery.Intent {
	return delivery.Intent{Key: a.IntentKey, Record: a.IntentRecord}
}

func receiptOf(a *store.Attempt) *delivery.Receipt {
	return &delivery.Receipt{ID: a.RemoteID, URL: a.RemoteURL, Version: a.RemoteVersion}
}

// deliver returns nil once a part is known to be out.
func (j *job) deliver(ctx context.Context, client delivery.Client, part int) error {
	if last := j.latest[part]; isUnknown(last) {
		err := j.lookUp(ctx, client, last)
		// A newer decision is a person's "send again", which stands in for a look-up that fails.
		failure, _ := errors.AsType[*delivery.Failure](err)
		if overruled := last.DecisionID != j.DecisionID && failure != nil && failure.Outcome == delivery.Unknown; err != nil && !overruled {
			return err
		}
	}
	switch {
	case isSent(j.latest[part]):
		return nil
	case part == 0 && j.Late:
		return standDown{proposal.Pending, lateReason}
	case part == 0 && j.Account.Status != account.Active:
		return standDown{proposal.Approved, ""}
	}
	intent, err := j.intentFor(ctx, client, part)
	if err != nil {
		return err
	}
	if last := j.latest[part]; isUnknown(last) {
		if err := j.end(ctx, last, notSent, "A person chose to send it again.", delivery.Receipt{}); err != nil {
			return err
		}
	}
	return j.send(ctx, client, part, intent)
}

func (j *job) lookUp(ctx context.Context, client delivery.Client, attempt *store.Attempt) error {
	if err := j.hold(ctx, j.timing.Lease, ""); err != nil {
		return err
	}
	call, cancel := context.WithTimeout(ctx, j.timing.Call)
	defer cancel()
	receipt, found, err := client.Lookup(call, intentOf(attempt))
	switch {
	case err != nil:
		failure := j.classify(err, delivery.Unknown)
		if failure.Outcome == delivery.Refused {
			return failure
		}
		// Whatever kept us from looking, the part may still be out.
		return &delivery.Failure{Outcome: delivery.Unknown, Message: failure.Message, RetryAfter: failure.RetryAfter}
	case found:
		return j.end(ctx, attempt, sent, "", receipt)
	default:
		return j.end(ctx, attempt, notSent, "It was looked up and was not there.", delivery.Receipt{})
	}
}

// intentFor repeats the last attempt to the byte under the same decision, and keeps its key under a new one.
func (j *job) intentFor(ctx context.Context, client delivery.Client, part int) (delivery.Intent, error) {
	wanted := delivery.Part{Proposal: j.ID, Text: j.Parts[part], Language: j.Language, Identity: j.Identity}
	if earlier := j.latest[part]; earlier != nil && earlier.Identity == j.Identity {
		if earlier.DecisionID == j.DecisionID {
			return intentOf(earlier), nil
		}
		wanted.Key = earlier.IntentKey
	}
	if part > 0 {
		wanted.Root, wanted.Parent = receiptOf(j.latest[0]), receiptOf(j.latest[part-1])
		if err := j.hold(ctx, j.timing.Lease, ""); err != nil {
			return delivery.Intent{}, err
		}
	}
	call, cancel := context.WithTimeout(ctx, j.timing.Call)
	defer cancel()
	intent, err := client.Prepare(call, wanted)
	if err != nil {
		return delivery.Intent{}, j.classify(err, delivery.NotSent)
	}
	return intent, nil
}

func (j *job) send(ctx context.Context, client delivery.Client, part int, intent delivery.Intent) error {
	attempt, err := j.db.BeginAttempt(ctx, store.BeginAttemptParams{
		ProposalID: j.ID, Claim: j.claim, LeaseSeconds: j.timing.Lease.Seconds(),
		Part: int32(part), Identity: j.Identity, IntentKey: intent.Key, IntentRecord: intent.Record,
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return errClaimLost
	} else if err != nil {
		return err
	}
	j.latest[part] = &attempt

	call, cancel := context.WithTimeout(ctx, j.timing.Call)
	defer cancel()
	receipt, err := client.Send(call, intent)
	if err == nil {
		return j.end(ctx, &attempt, sent, "", receipt)
	}
	failure := j.classify(err, delivery.Unknown)
	switch failure.Outcome {
	case delivery.Refused:
		err = j.end(ctx, &attempt, refused, failure.Message, delivery.Receipt{})
	case delivery.NotSent, delivery.SignedOut:
		err = j.end(ctx, &attempt, notSent, failure.Message, delivery.Receipt{})
	default:
		return failure
	}
	if err != nil {
		return err
	}
	return failure
}

func (j *job) end(ctx context.Context, attempt *store.Attempt, outcome, message string, receipt delivery.Receipt) (err error) {
	*attempt, err = j.db.EndAttempt(ctx, store.EndAttemptParams{
		ID: attempt.ID, Outcome: outcome, Message: prose.Storable(message),
		RemoteID: prose.Storable(receipt.ID), RemoteURL: prose.Storable(receipt.URL), RemoteVersion: prose.Storable(receipt.Version),
	})
	return err
}

// classify gives an error that the client did not explain the outcome that is safe to assume.
func (j *job) classify(err error, assumed delivery.Outcome) *delivery.Failure {
	if failure, ok := errors.AsType[*delivery.Failure](err); ok {
		return failure
	}
	j.log.Error("platform client failed", "proposal", j.ID, "error", err)
	return &delivery.Failure{Outcome: assumed, Message: "Something went wrong while sending. The cause is in the server's log."}
}
