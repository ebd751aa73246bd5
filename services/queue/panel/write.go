package panel

import (
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"uuid"

	"github.com/pendra/pendra/internal/account"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/services/queue/accounts"
	"github.com/pendra/pendra/services/queue/review"
	"github.com/pendra/pendra/services/queue/store"
	"github.com/pendra/pendra/services/queue/typed"
)

const composerPath = "/proposals/new"

// composerView is the editor of a proposal that does not exist yet. Its account is zero until one is chosen.
type composerView struct {
	editorView
	accounts []store.Account
	// token tells a form that is sent twice from two forms.
	token string
	// earlier is the proposal that the form which was just refused had already made, or zero.
	earlier uuid.UUID
}

// shownField names the field that says in which mode, and as whom, the composer offered an account.
func shownField(a store.Account) string { return "shown-" + a.ID.String() }

func shownAs(a store.Account) string { return string(typed.VersionOf(a.Mode, a.Identity)) }

func (p *panel) showComposer(v *visit) error { return p.showComposerAfter(v, uuid.Nil()) }

func (p *panel) showComposerAfter(v *visit, earlier uuid.UUID) (err error) {
	view := composerView{token: v.posted("form"), earlier: earlier}
	if view.token == "" || earlier != uuid.Nil() {
		view.token = rand.Text()
	}
	view.form, view.draft, view.isNew = v.form(composerPath), v.typedDraft(), true
	if view.accounts, err = p.Accounts.List(v.ctx(), v.Team); err != nil {
		return err
	}
	view.accounts = slices.DeleteFunc(view.accounts, accounts.IsSite)
	active := slices.DeleteFunc(slices.Clone(view.accounts), func(a store.Account) bool { return a.Status != account.Active })
	named := v.r.FormValue("account")
	for _, a := range active {
		if a.ID.String() == named || len(active) == 1 && named == "" {
			view.Account = a
			if view.Rules, err = p.Review.RulesOf(a); err != nil {
				return err
			}
		}
	}
	return v.show(composerPage(v, view, len(active) > 0))
}

func (p *panel) writePost(v *visit) (err error) {
	then, timed := v.posted("then"), strings.TrimSpace(v.posted("at")) != ""
	draft := review.Draft{Form: v.posted("form"), Parts: v.r.PostForm["text"], Approve: slices.Contains([]string{"approve", "schedule", "slot"}, then)}
	if draft.Account, _, err = p.chosenAccount(v); err != nil {
		return err
	}
	switch {
	// This comes first, since the page of any other refusal would offer the account as it now is without a word.
	case v.posted(shownField(draft.Account)) != shownAs(draft.Account):
		return review.ErrAccountChanged
	case timed && (then == "approve" || then == "slot"):
		return refusal.New(refusal.InvalidParameter, "at", "You also chose a time. Press “Approve for this time”, or clear the time.")
	case timed || then == "schedule":
		if draft.When.At, err = v.typedTime(); err != nil {
			return err
		}
	}
	draft.When.NextSlot = then == "slot"
	if draft.Additions, err = v.additions(); err != nil {
		return err
	}
	id, err := p.Review.Write(v.ctx(), v.Actor, draft)
	if errors.Is(err, review.ErrFormUsed) {
		v.refuse(err)
		return p.showComposerAfter(v, id)
	}
	done := saved
	if draft.Approve && !draft.IsEmpty() {
		done = savedUnseen
	}
	return v.finish(err, proposalPath(id), done)
}
