package members

import (
	"cmp"
	"context"
	"errors"
	"uuid"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/semaphore"

	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/token"
	"github.com/pendra/pendra/services/queue/store"
)

const maxStrangersWaiting = 32

// One hash is worked out at a time for strangers, and one for those who hold a link or a known
// browser. So a flood of guesses takes a fixed amount of memory, and holds up only strangers.
var (
	strangersTurn    = semaphore.NewWeighted(1)
	knownTurn        = semaphore.NewWeighted(1)
	strangersWaiting = semaphore.NewWeighted(maxStrangersWaiting)
)

// verify counts a try and checks the password. Every cause of failure gives wrong, so that none tells who exists.
// then runs in a transaction in which the password is still the member's.
func (r *Roster) verify(ctx context.Context, given Attempt, wrong *refusal.Error, then func(*store.Queries, store.Actor) error) error {
	username, err := spellUsername(given.Username)
	if err != nil {
		return wrong
	}
	known, err := r.db.CountKnownBrowserTry(ctx, store.CountKnownBrowserTryParams{TokenHash: token.Hash(given.Browser.Token), Username: username})
	member, turn := store.CountSignInTryRow(known), knownTurn
	if errors.Is(err, pgx.ErrNoRows) {
		if !strangersWaiting.TryAcquire(1) {
			return refusal.New(refusal.RateLimited, "", "Too many people are signing in at once. Try again in a moment.")
		}
		defer strangersWaiting.Release(1)
		member, err = r.db.CountSignInTry(ctx, username)
		turn = strangersTurn
	}
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return err
	}
	if ok, err := passwordMatches(ctx, turn, member.PasswordHash, given.Password); err != nil {
		return err
	} else if !ok {
		if member.ID != uuid.Nil() {
			err = r.db.AppendAudit(ctx, store.AppendAuditParams{
				TeamID: member.TeamID, Via: string(store.ViaPanel), MemberID: &member.ID, Action: "sign_in", Outcome: refusal.Name(wrong.Code),
			})
		}
		return cmp.Or(err, error(wrong))
	}
	return r.db.Change(ctx, func(q *store.Queries) error {
		cleared, err := q.ClearSignInTries(ctx, store.ClearSignInTriesParams{ID: member.ID, PasswordHash: member.PasswordHash})
		if err != nil || cleared == 0 {
			return cmp.Or(err, error(wrong))
		}
		return then(q, store.Actor{Team: member.TeamID, Member: member.ID, Via: store.ViaPanel})
	})
}
