package responder

import (
	"context"
	"errors"
	"time"
	"uuid"

	"github.com/jackc/pgx/v5"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/pendra/pendra/internal/comment"
	"github.com/pendra/pendra/internal/contract"
	"github.com/pendra/pendra/internal/database"
	"github.com/pendra/pendra/internal/platform/linkedin"
	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/tools"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/responder/store"
)

const (
	mailPeriod = 10 * time.Minute
	// lookBack reaches before the time at which a mailbox was set, or last read to its end.
	lookBack = 14 * 24 * time.Hour
	// catchUpTime is how long scan_inbox goes on starting batches.
	catchUpTime = 8 * time.Second
	leasePoll   = 100 * time.Millisecond
	maxProblem  = 1000
)

// readMail is scan_inbox for a mailbox. What is left when it returns is the timer's.
func (r *responder) readMail(ctx context.Context, a tools.Account) (*pendrav1.InboxScan, error) {
	added, box, err := r.catchUp(ctx, a.ID)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, refusal.New(refusal.NotConfigured, "account", "The mailbox was removed.")
	} else if err != nil {
		return nil, err
	}
	if box.IsDue {
		r.wakeMailTimer()
	}
	ctx, cancel := aftermath(ctx)
	defer cancel()
	scan := &pendrav1.InboxScan{Added: added}
	scan.ScannedAt, scan.More = tools.OptionalStamp(box.ScannedAt), tools.Optional(box.Lease != nil || box.IsDue)
	if box.Problem != "" {
		scan.Error = new(box.Problem + " The person can see to the mailbox at " + r.settings.PanelURL + "/accounts/" + a.ID.String() + "/mailbox")
	}
	unknown, err := r.db.ListUnknownMail(ctx, a.ID)
	for _, form := range unknown {
		scan.UnknownMail = append(scan.UnknownMail, &pendrav1.UnknownMail{Template: form.Template, Count: form.Count, LatestAt: tools.Stamp(form.LatestAt)})
	}
	return scan, err
}

// catchUp reads batches, and waits for a scan that is under way, until none is left or its time is up.
func (r *responder) catchUp(ctx context.Context, account uuid.UUID) (added int32, box store.GetMailboxRow, err error) {
	for began := time.Now(); ; time.Sleep(leasePoll) {
		inBatch, err := r.scanMailbox(ctx, account, false)
		if err != nil {
			return added, box, err
		}
		added += inBatch
		reading, cancel := aftermath(ctx)
		box, err = r.db.GetMailbox(reading, account)
		cancel()
		if err != nil || box.Lease == nil && !box.IsDue || time.Since(began) > catchUpTime {
			return added, box, err
		}
	}
}

// aftermath gives a moment to record an outcome, though the call's time is up.
func aftermath(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
}

// scanMailbox reads one batch, unless the mailbox is held. Why it could not be read is stored, not returned.
func (r *responder) scanMailbox(ctx context.Context, account uuid.UUID, onlyIfDue bool) (added int32, err error) {
	lease, err := r.db.LeaseMailbox(ctx, store.LeaseMailboxParams{AccountID: account, OnlyIfDue: onlyIfDue})
	if err != nil || lease == uuid.Nil() {
		return 0, err
	}
	box, err := r.db.GetMailbox(ctx, account)
	if err != nil {
		return 0, err
	}
	batch, err := r.askInbox(ctx, box)
	if err == nil {
		added, err = r.keepBatch(ctx, account, lease, batch)
	}
	if err == nil {
		return added, nil
	}

	refused := database.Explain(err)
	if refused.Code == refusal.Internal {
		r.log.ErrorContext(ctx, "mail was not stored", "account", account, "error", err)
	}
	failed := store.FailMailScanParams{AccountID: account, Lease: lease, ProblemPhrase: refused.Phrase().Sent(), Hold: isWrongPassword(refused)}
	failed.Problem, _ = prose.Shorten(comment.FromMail(refused.Message), maxProblem)
	if failed.Problem != refused.Message {
		failed.ProblemPhrase = nil
	}
	// A caller that went away is no fault of the mailbox.
	if errors.Is(ctx.Err(), context.Canceled) {
		failed.Problem, failed.ProblemPhrase = box.Problem, box.ProblemPhrase
	}
	failed.PauseSeconds = int32(pauseAfter(box.Failures, refused).Seconds())
	ctx, cancel := aftermath(ctx)
	defer cancel()
	return 0, r.db.FailMailScan(ctx, failed)
}

func isWrongPassword(refused *refusal.Error) bool { return refused.Field == "password" }

// pauseAfter doubles with each failure.
func pauseAfter(earlierFailures int32, refused *refusal.Error) time.Duration {
	first, longest := time.Minute, time.Hour
	switch {
	case isWrongPassword(refused): // A provider locks a mailbox whose password is refused too often.
		first, longest = 30*time.Minute, 24*time.Hour
	case refused.Code == refusal.Unavailable: // inbox-svc may only be starting.
		first, longest = 2*time.Second, mailPeriod
	}
	return min(first<<min(earlierFailures, 10), longest)
}

// askInbox gives an answer that keeps to its contract.
func (r *responder) askInbox(ctx context.Context, box store.GetMailboxRow) (*pendrav1.ScanMailboxResponse, error) {
	if linkedin.IsPage(box.Identity) {
		return nil, refusal.New(refusal.Unsupported, "account", "%s", say.F("This account is now a Page, so its mailbox is not read and can be removed."))
	}
	batch, err := r.inbox.ScanMailbox(ctx, &pendrav1.ScanMailboxRequest{
		Mailbox: &pendrav1.SealedMailbox{TeamId: box.TeamID.String(), AccountId: box.AccountID.String(), Server: box.Server, Login: box.Sealed},
		Cursor:  box.Cursor, Since: timestamppb.New(box.CaughtUpAt.Add(-lookBack)),
	})
	if err == nil && contract.Validate(batch) != nil {
		return nil, errors.New("inbox-svc's answer breaks its contract")
	}
	return batch, err
}

func undecidedProblem(mails uint32) (problem say.Phrase) {
	if mails == 0 {
		return problem
	}
	return say.N(int64(mails), "DNS did not answer for LinkedIn’s key, so %d mail waits for its signature to be checked.",
		"DNS did not answer for LinkedIn’s key, so %d mails wait for their signatures to be checked.")
}
