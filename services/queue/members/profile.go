package members

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"uuid"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/queue/store"
)

// Theme is light or dark, or empty to follow the system.
type Theme string

// The themes.
const (
	Light Theme = "light"
	Dark  Theme = "dark"
)

// Preferences are a member's own. Language is empty to follow the browser.
type Preferences struct {
	Language say.Language
	Theme    Theme
}

// SetPreferences changes the actor's own.
func (r *Roster) SetPreferences(ctx context.Context, by store.Actor, given Preferences) error {
	if given.Language != "" && !slices.Contains(say.Languages, given.Language) {
		return refusal.New(refusal.InvalidParameter, "language", "Choose a language from the list.")
	}
	if given.Theme != "" && given.Theme != Light && given.Theme != Dark {
		return refusal.New(refusal.InvalidParameter, "theme", "Choose an appearance from the list.")
	}
	return r.db.Change(ctx, func(q *store.Queries) error {
		if err := q.SetPreferences(ctx, store.SetPreferencesParams{ID: by.Member, Language: string(given.Language), Theme: string(given.Theme)}); err != nil {
			return err
		}
		return q.Audit(ctx, by, "set_preferences", by.Member, "")
	})
}

// ChangePassword needs the present one. It ends every sign-in of the member, and starts a new one.
func (r *Roster) ChangePassword(ctx context.Context, present Attempt, password string) (admitted Admission, err error) {
	hash, err := hashPassword(ctx, password)
	if err != nil {
		return Admission{}, err
	}
	err = r.verify(ctx, present, wrongPresentPassword(), func(q *store.Queries, member store.Actor) error {
		admitted, err = setPassword(ctx, q, member, present.Username, hash, present.Browser)
		return err
	})
	return admitted, err
}

func wrongPresentPassword() *refusal.Error {
	return refusal.New(refusal.Forbidden, "present", "That is not your present password. After five tries, wait a minute before the next.")
}

// SignIn is one browser in which a member is signed in.
type SignIn = store.ListSignInsRow

// SignIns lists a member's own: the present one, then the newest.
func (r *Roster) SignIns(ctx context.Context, of Member) ([]SignIn, error) {
	return r.db.ListSignIns(ctx, store.ListSignInsParams{MemberID: of.Member, First: of.SignInID})
}

// RevokeSignIn ends one of the actor's own.
func (r *Roster) RevokeSignIn(ctx context.Context, by store.Actor, id uuid.UUID) error {
	return r.db.Change(ctx, func(q *store.Queries) error {
		browser, err := q.RevokeSignIn(ctx, store.RevokeSignInParams{MemberID: by.Member, ID: id})
		if errors.Is(err, pgx.ErrNoRows) {
			return refusal.New(refusal.NotFound, "", "That sign-in has already ended.")
		} else if err != nil {
			return err
		}
		return q.Audit(ctx, by, "revoke_sign_in", id, browser)
	})
}

// RevokeOtherSignIns ends all of a member's but the present one.
func (r *Roster) RevokeOtherSignIns(ctx context.Context, of Member) error {
	return r.db.Change(ctx, func(q *store.Queries) error {
		ended, err := q.RevokeOtherSignIns(ctx, store.RevokeOtherSignInsParams{MemberID: of.Member, ID: of.SignInID})
		if err != nil {
			return err
		}
		return q.Audit(ctx, of.Actor, "revoke_other_sign_ins", uuid.Nil(), strconv.FormatInt(ended, 10))
	})
}
