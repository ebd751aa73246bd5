package review

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"uuid"

	"github.com/pendra/pendra/internal/account"
	"github.com/pendra/pendra/internal/platform"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/services/queue/store"
)

// Draft is a post that a person writes.
type Draft struct {
	// Form names the form in which it was written. A form makes at most one proposal.
	Form    string
	Account store.Account
	Parts   []string
	Additions
	// Approve is not heeded where there are additions. A post that is only saved suggests its time.
	Approve bool
	When    When
}

// ErrAccountChanged refuses a post whose account has another mode or identity than its writer was shown.
var ErrAccountChanged = refusal.New(refusal.Conflict, "account",
	"Nothing was saved: the account’s mode, or who it posts as, changed after you opened this page. Check the account, and try again.")

// ErrFormUsed refuses a form that has already made a proposal, and now holds something else.
var ErrFormUsed = refusal.New(refusal.Conflict, "",
	"Nothing was saved this time: this form has already made a post, which differs from what you just sent.")

// RulesOf gives the limits of an account's posts.
func (u *Queue) RulesOf(a store.Account) (platform.Rules, error) {
	return u.rulebook.For(a.Platform, a.Terms)
}

// Write opens a proposal in a person's own name. If its approval is refused, nothing is saved.
// With ErrFormUsed it gives the form's first proposal.
func (u *Queue) Write(ctx context.Context, by store.Actor, draft Draft) (id uuid.UUID, err error) {
	post, err := u.prepare(ctx, by, draft)
	if err != nil {
		return id, err
	}
	err = u.db.Change(ctx, func(q *store.Queries) error {
		written, err := q.WritePost(ctx, post)
		if id = written.ID; written.Differs {
			return ErrFormUsed
		}
		if err != nil || !written.Applied {
			return err
		}
		opened, err := u.loadOne(ctx, q, by.Team, id)
		if err != nil {
			return err
		}
		if err := storeWarnings(ctx, q, opened); err != nil {
			return err
		}
		if err := q.Audit(ctx, by, "write", id, opened.Account.Name); err != nil || !draft.Approve || !draft.IsEmpty() {
			return err
		}
		if opened.Account.Mode != draft.Account.Mode || opened.Account.Identity != draft.Account.Identity {
			return ErrAccountChanged
		}
		if err := (&decision{opened, q, by}).approve(ctx, draft.When); err != nil {
			return err
		}
		return q.Audit(ctx, by, "approve", id, opened.Account.Name)
	})
	if err == nil {
		u.changed(by.Team)
	}
	return id, err
}

// prepare checks a draft, and does the slow work before anything is locked.
func (u *Queue) prepare(ctx context.Context, by store.Actor, draft Draft) (post store.WritePostParams, err error) {
	if draft.Account.Status != account.Active {
		return post, refusal.New(refusal.InvalidParameter, "account", "%s is not active, so it takes no posts. Mend that under Accounts, or choose another.", draft.Account.Name)
	}
	if err := draft.When.check(); err != nil {
		return post, err
	}
	rules, err := u.RulesOf(draft.Account)
	if err != nil {
		return post, err
	}
	added, err := u.takeIn(ctx, by.Team, draft.Additions)
	if err != nil {
		return post, err
	}
	content := Edit{Parts: draft.Parts}.Of(proposal.Content{}, added)
	if err := proposal.Check(rules, content); err != nil {
		return post, err
	}
	post.Author, post.AccountID, post.Parts, post.SuggestedAt = by.Member, draft.Account.ID, content.Parts, draft.When.At
	if post.Images, err = json.Marshal(append([]proposal.Image{}, content.Images...)); err == nil && content.Card != nil {
		post.Card, err = json.Marshal(content.Card)
	}
	key := sha256.Sum256(fmt.Appendf(nil, "%q %s", draft.Form, post.Author))
	fingerprint := sha256.Sum256(fmt.Appendf(nil, "%x %s %q %q %q %s %q %t %v %t", key, post.AccountID, draft.Account.Mode, draft.Account.Identity,
		post.Parts, post.Images, draft.CardURL, draft.Approve, draft.When.At, draft.When.NextSlot))
	post.FormKey, post.Fingerprint = key[:], fingerprint[:]
	return post, err
}
