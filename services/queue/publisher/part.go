package publisher

import (
	"context"
	"errors"
	"time"

	"github.com/pendra/pendra/internal/account"
	"github.com/pendra/pendra/internal/metrics"
	"github.com/pendra/pendra/internal/platform"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/queue/delivery"
	"github.com/pendra/pendra/services/queue/media"
	"github.com/pendra/pendra/services/queue/store"
)

// turn is a job's work on one part.
type turn struct {
	*job
	index int
	part  delivery.Part
	// platform is the name that people know.
	platform string
	// earlierMayLand says that a request which is being repeated may still be on its way.
	earlierMayLand bool
}

// deliver returns nil once a part is known to be out.
func (j *job) deliver(ctx context.Context, index int, rules platform.Rules) (err error) {
	if isSent(j.latest[index]) {
		return nil
	}
	if j.open.Err() != nil {
		return errStopping
	}
	t := turn{job: j, index: index, platform: rules.Title}
	if t.part, err = j.assemble(ctx, index); err != nil {
		return err
	}
	if isUnknown(j.latest[index]) {
		if err := t.settle(ctx); err != nil || isSent(j.latest[index]) {
			return err
		}
	}
	switch {
	case j.isLateIn(0):
		return standDown{proposal.Pending, lateReason}
	case j.Account.Status != account.Active:
		return accountStopped
	}
	intent, err := t.intent(ctx)
	if j.open.Err() != nil {
		return errStopping
	} else if err != nil {
		return err
	}
	if err := j.requireArticle(ctx); err != nil {
		return err
	}
	if isUnknown(j.latest[index]) {
		if err := j.end(ctx, index, notSent, say.F("It was not found, and is sent again."), delivery.Receipt{}); err != nil {
			return err
		}
	}
	return t.send(ctx, intent)
}

// requireArticle hands a post back to wait if its article has gone or moved, which it can between tries.
func (j *job) requireArticle(ctx context.Context) error {
	if j.AppendedAddress == "" {
		return nil
	}
	held, err := j.db.HoldAgain(ctx, store.HoldAgainParams{ID: j.ID, Claim: j.claim, Address: j.AppendedAddress})
	if held > 0 {
		return standDown{state: proposal.Approved}
	}
	return err
}

func (j *job) assemble(ctx context.Context, index int) (delivery.Part, error) {
	part := delivery.Part{Proposal: j.ID, Text: j.Parts[index], Language: j.Language, Identity: j.Identity, Visibility: j.Visibility}
	if j.Document != nil {
		part.Article = j.Document.Article
	}
	if to := j.ReplyParent; to != nil {
		part.Answers, part.Parent, part.Root = true, &delivery.Receipt{ID: to.ID, Version: to.Version}, &delivery.Receipt{ID: to.RootID, Version: to.RootVersion}
	} else if index > 0 {
		part.Root, part.Parent = receiptOf(j.latest[0]), receiptOf(j.latest[index-1])
	}
	for _, image := range j.content.ImagesOf(index) {
		loaded, err := j.load(ctx, image.Picture)
		if err != nil {
			return part, err
		}
		if loaded.Alt = image.Alt; j.mediaURL != "" {
			loaded.URL = j.mediaURL + media.Path(j.ID, image.Picture)
		}
		part.Images = append(part.Images, *loaded)
	}
	card := j.content.CardOf(index)
	if card == nil {
		return part, nil
	}
	part.Card = &delivery.Card{URL: card.URL, Title: card.Title, Description: card.Description}
	var err error
	if card.Picture != nil {
		part.Card.Picture, err = j.load(ctx, *card.Picture)
	}
	return part, err
}

func (j *job) load(ctx context.Context, picture proposal.Picture) (*delivery.Image, error) {
	stored, err := j.db.GetImage(ctx, store.GetImageParams{TeamID: j.TeamID, Hash: picture.Hash})
	if err == nil && !picture.Is(stored.Data) {
		err = standDown{proposal.Failed, say.F("A stored image is not the one that was approved. Remove it, and add it again.")}
	}
	return &delivery.Image{Data: stored.Data, MediaType: stored.MediaType, Width: picture.Width, Height: picture.Height}, err
}

// intent repeats the last attempt to the byte if it can, and otherwise keeps its key.
func (t turn) intent(ctx context.Context) (delivery.Intent, error) {
	wanted := t.part
	if earlier := t.latest[t.index]; earlier != nil && earlier.Identity == t.Identity {
		if earlier.DecisionID == t.DecisionID && !endedAs(earlier, refused) {
			return intentOf(earlier), nil
		}
		wanted.Key = earlier.IntentKey
	}
	call, cancel := context.WithTimeout(ctx, t.timing.Prepare)
	defer cancel()
	// Nothing is public yet, so a stop does not wait for uploads.
	defer context.AfterFunc(t.open, cancel)()
	intent, err := t.client.Prepare(call, wanted)
	if t.open.Err() != nil {
		return delivery.Intent{}, errStopping
	} else if err != nil {
		return delivery.Intent{}, delivery.BeforeSend(t.classify(err))
	}
	return intent, nil
}

// sendTime bounds the send, from before its attempt is committed.
func (t turn) sendTime() time.Duration {
	if len(t.part.Images) > 0 || t.part.Article != nil {
		return t.timing.CallWithImages
	}
	return t.timing.Call
}

func (t turn) send(ctx context.Context, intent delivery.Intent) error {
	call, cancel := context.WithTimeout(ctx, t.sendTime())
	defer cancel()
	if err := t.begin(ctx, t.index, intent); err != nil {
		return err
	}
	receipt, err := t.client.Send(call, t.part, intent)
	if err == nil {
		metrics.CountSend(t.Account.Platform, sent)
		return t.end(ctx, t.index, sent, say.Phrase{}, receipt)
	}
	failure, outcome := t.classify(err), notSent
	metrics.CountSend(t.Account.Platform, string(failure.Outcome))
	switch {
	case failure.Outcome == delivery.Unknown:
		return t.glance(ctx, failure)
	case t.earlierMayLand:
		// This attempt stays open in the earlier one's place, so that it is looked up again.
		return failure
	case failure.Outcome == delivery.Refused || failure.Spent:
		outcome = refused
	}
	if err := t.end(ctx, t.index, outcome, failure.Message, delivery.Receipt{}); err != nil {
		return err
	}
	return failure
}

// classify takes an error that the client did not explain as Unknown. An explained one is no fault of Pendra's,
// and its message stays out of the log, since a platform may quote the post.
func (j *job) classify(err error) *delivery.Failure {
	failure, explained := errors.AsType[*delivery.Failure](err)
	if !explained {
		j.log.Error("platform client failed", "proposal", j.ID, "platform", j.Account.Platform, "error", err)
		return delivery.Fail(delivery.Unknown, "Something went wrong while sending. The cause is in the server's log.")
	}
	line := []any{"proposal", j.ID, "platform", j.Account.Platform, "outcome", failure.Outcome}
	if failure.Cause != nil {
		j.log.Warn("a call to a platform was not made", append(line, "error", failure.Cause)...)
	} else {
		j.log.Info("a call to a platform did not succeed", line...)
	}
	return failure
}
