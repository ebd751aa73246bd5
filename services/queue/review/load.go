package review

import (
	"context"
	"encoding/json"
	"slices"
	"uuid"

	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/services/queue/store"
)

func (u *Queue) loadOne(ctx context.Context, q *store.Queries, team, id uuid.UUID) (Proposal, error) {
	found, err := u.load(ctx, q, team, []uuid.UUID{id})
	if err != nil {
		return Proposal{}, err
	}
	if len(found) == 0 {
		return Proposal{}, refusal.New(refusal.NotFound, "", "There is no such proposal in your team.")
	}
	return found[0], nil
}

// load gives the proposals in the order of ids.
func (u *Queue) load(ctx context.Context, q *store.Queries, team uuid.UUID, ids []uuid.UUID) ([]Proposal, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	rows, err := q.GetProposals(ctx, store.GetProposalsParams{TeamID: team, Ids: ids})
	if err != nil {
		return nil, err
	}
	around, err := surroundingsOf(ctx, q, team, rows)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(rows, func(a, b store.GetProposalsRow) int { return b.Proposal.CreatedAt.Compare(a.Proposal.CreatedAt) })
	proposals, checking := make([]Proposal, 0, len(rows)), newChecker(ctx, q, team, len(rows))
	for _, row := range rows {
		p := Proposal{
			Proposal: row.Proposal, ProposedParts: row.ProposedParts, Mode: row.RevisionMode,
			Parts: row.Parts, Images: row.Images, Card: row.Card, ReplyTo: row.ReplyParent, Visibility: row.Visibility,
			Address: row.AppendedAddress, Document: row.Document,
			Author: row.Author, Decider: row.Decider,
			KeyName: row.KeyName, Rejection: Reason(row.RejectionReason), DecisionNote: row.DecisionNote,
			URL: row.RemoteURL, PartsSent: int(row.PartsSent), MayBeOut: row.MayBeOut, hash: row.Hash,
		}
		if p.IsSuggestion() {
			p.Parts, p.ProposedParts = p.Document.Parts(), p.Document.Parts()
		} else if a, found := around.accounts[*p.AccountID]; !found {
			continue // It has just been removed.
		} else if err := u.bind(&p, a, row.RevisionIdentity); err != nil {
			return nil, err
		}
		around.addTo(&p)
		if p.isChecked() {
			err = json.Unmarshal(row.Proposal.Warnings, &p.Warnings)
		} else {
			err = checking.check(ctx, &p)
		}
		if err != nil {
			return nil, err
		}
		proposals = append(proposals, p)
	}
	slices.SortFunc(proposals, func(a, b Proposal) int { return slices.Index(ids, a.ID) - slices.Index(ids, b.ID) })
	return proposals, nil
}

// bind gives a proposal its account. identity is the one that its revision is for.
func (u *Queue) bind(p *Proposal, a store.Account, identity string) error {
	// The handle is the account's present one, which may not be whom this went out as.
	if identity != a.Identity {
		a.Handle = ""
	}
	rules, err := u.RulesOf(a)
	p.Account, p.Rules, p.forAccount = a, p.Under(rules), p.Mode == a.Mode && identity == a.Identity
	return err
}
