// Package alarms finds the troubles that need a person, and has each listener told of each of them once.
package alarms

import (
	"cmp"
	"context"
	"fmt"
	"time"
	"uuid"

	"github.com/pendra/pendra/internal/account"
	"github.com/pendra/pendra/internal/comment"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/stage"
	"github.com/pendra/pendra/services/queue/accounts"
	"github.com/pendra/pendra/services/queue/store"
)

// Kind is what an alarm is about. It is also the type of its webhook event.
type Kind string

// The kinds.
const (
	ProposalFailed      Kind = "proposal.failed"
	ProposalUnconfirmed Kind = "proposal.unconfirmed"
	ProposalReturned    Kind = "proposal.returned"
	AccountPaused       Kind = "account.paused"
	AccountSignedOut    Kind = "account.needs_reconnecting"
	AccountExpiring     Kind = "account.expiring"
	RenewalFailed       Kind = "account.renewal_failed"
	PostsOverdue        Kind = "queue.overdue"
	CommentFlagged      Kind = "comment.flagged"
	ChainFailed         Kind = "chain.failed"
)

// Alarm is one trouble. A field that its kind does not have is zero.
type Alarm struct {
	Kind                             Kind
	ProposalID, CommentID, AccountID uuid.UUID
	RunID                            uuid.UUID
	Account                          string
	// At is when a proposal got into trouble or a comment was flagged, and EndsAt when credentials run out.
	At, EndsAt time.Time
	// Count is of the overdue posts.
	Count int64
	// Cause may quote a platform, which may quote a draft.
	Cause say.Phrase
	// Said is the beginning of a flagged comment.
	Said comment.Remark

	// occasion tells this trouble from an earlier one of its kind and subject.
	occasion int64
	// unripe says that it may yet pass by itself.
	unripe bool
}

func (a Alarm) key() string {
	return fmt.Sprint(a.Kind, " ", a.AccountID, " ", cmp.Or(a.CommentID, a.ProposalID, a.RunID), " ", a.occasion)
}

// Path is the page of the panel on which it is mended.
func (a Alarm) Path() string {
	switch {
	case a.ProposalID != uuid.Nil():
		return "/proposals/" + a.ProposalID.String()
	case a.CommentID != uuid.Nil():
		return "/comments/" + a.CommentID.String()
	case a.RunID != uuid.Nil():
		return stage.Path(a.RunID)
	case a.AccountID != uuid.Nil():
		return "/accounts/" + a.AccountID.String()
	default:
		return "/"
	}
}

// Headline says it in Pendra's own words alone.
func (a Alarm) Headline(language say.Language, zone *time.Location) string {
	switch a.Kind {
	case ProposalFailed:
		return language.T("A post for %s could not be published.", a.Account)
	case ProposalUnconfirmed:
		return language.T("A post for %s may or may not have been published.", a.Account)
	case ProposalReturned:
		return language.T("An approved post for %s did not go out, and needs a new decision.", a.Account)
	case AccountPaused:
		return language.T("Pendra paused %s. Its approved posts wait.", a.Account)
	case AccountSignedOut:
		return language.T("%s needs reconnecting. Its approved posts wait.", a.Account)
	case AccountExpiring:
		return language.T("The credentials of %s run out on %s. Reconnect it before then.", a.Account, language.Time(a.EndsAt, zone))
	case CommentFlagged:
		return language.T("An agent flagged a comment to %s for you.", a.Account)
	case ChainFailed:
		return language.T("The daily chain’s last run failed.")
	case RenewalFailed:
		return language.T("The credentials of %s could not be renewed. Pendra tries again every hour.", a.Account)
	default:
		return language.Say(say.N(a.Count, "%d approved post is overdue. See the server’s log, and run pendra doctor.",
			"%d approved posts are overdue. See the server’s log, and run pendra doctor."))
	}
}

// OfProposal gives the alarm of a proposal that is Failed, Unconfirmed, or Pending once more.
func OfProposal(p store.ListTroubledProposalsRow) Alarm {
	kinds := map[string]Kind{proposal.Failed: ProposalFailed, proposal.Unconfirmed: ProposalUnconfirmed, proposal.Pending: ProposalReturned}
	return Alarm{
		Kind: kinds[p.State], ProposalID: p.ID, AccountID: p.AccountID, Account: p.Account,
		At: p.StateChangedAt, occasion: p.StateChangedAt.UnixMicro(),
	}
}

func ofComment(c store.ListNewlyFlaggedRow) Alarm {
	text, cut := prose.Shorten(c.Text, 1000)
	return Alarm{
		Kind: CommentFlagged, CommentID: c.ID, AccountID: c.AccountID, Account: c.Account, At: c.StateChangedAt, occasion: c.StateChangedAt.UnixMicro(),
		Cause: say.Verbatim(c.FlagReason), Said: comment.Remark{Author: c.Author, Text: text, Cut: cut || c.TextCut},
	}
}

func ofAccount(a accounts.Alert) (alarms []Alarm) {
	add := func(kind Kind, cause say.Phrase, endsAt time.Time) {
		alarms = append(alarms, Alarm{Kind: kind, AccountID: a.ID, Account: a.Name, Cause: cause, EndsAt: endsAt, occasion: int64(a.Connections)})
	}
	if !a.PauseReason.IsZero() {
		add(AccountPaused, a.PauseReason, time.Time{})
	}
	if a.Connection == account.NeedsReauth {
		add(AccountSignedOut, say.Phrase{}, time.Time{})
		return alarms
	}
	if a.EndsAt != nil {
		add(AccountExpiring, say.Phrase{}, *a.EndsAt)
	}
	if !a.RenewalError.IsZero() {
		add(RenewalFailed, a.RenewalError, time.Time{})
	}
	return alarms
}

// Untold gives the alarms that a listener has not had, and records that it has. What tells it belongs in the same transaction.
// A trouble that ends and comes back is told again.
func Untold(ctx context.Context, q *store.Queries, team, listener uuid.UUID, standing []Alarm) (untold []Alarm, err error) {
	keys := store.TakeUntoldAlarmsParams{TeamID: team, ListenerID: listener, Standing: []string{}}
	byKey := map[string]Alarm{}
	for _, alarm := range standing {
		key := alarm.key()
		keys.Standing, byKey[key] = append(keys.Standing, key), alarm
		if !alarm.unripe {
			keys.Ripe = append(keys.Ripe, key)
		}
	}
	taken, err := q.TakeUntoldAlarms(ctx, keys)
	for _, key := range taken {
		untold = append(untold, byKey[key])
	}
	return untold, err
}
