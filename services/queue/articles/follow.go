package articles

import (
	"context"
	"encoding/json"
	"uuid"

	"github.com/pendra/pendra/internal/account"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/site"
	"github.com/pendra/pendra/services/queue/store"
)

// Follow brings an article, and all that hangs on it, in line with one of its proposals.
// It belongs in the transaction that edited or settled that proposal.
func Follow(ctx context.Context, q *store.Queries, proposalID uuid.UUID) error {
	p, err := q.GetArticleProposal(ctx, proposalID)
	if err != nil || p.Kind != proposal.KindArticle && p.State != proposal.Published {
		return err
	}
	article, err := q.LockArticle(ctx, p.ArticleID)
	if err != nil {
		return err
	}
	change := p.Document.Article
	placed := site.Placement{Addresses: change.Addresses}
	// A person's word that it is there comes without a receipt.
	if p.Receipt != "" && !change.Remove {
		if err := json.Unmarshal([]byte(p.Receipt), &placed); err != nil {
			return err
		}
	}
	switch {
	case change.Remove:
		article.State = proposal.ArticleRemoved
	case p.State == proposal.Published:
		article.State = proposal.ArticleLive
	case p.State == proposal.Rejected || p.State == proposal.Dropped || p.State == proposal.Simulated:
		article.State = p.State
	}
	if !change.Remove {
		article.Key, article.Content, article.Addresses, article.Stamp = change.Article.Key, change.Article, placed.Addresses, placed.Stamp
	}
	err = q.UpdateArticle(ctx, store.UpdateArticleParams{
		ID: article.ID, Key: article.Key, State: article.State, Content: article.Content, Addresses: article.Addresses, Stamp: article.Stamp,
	})
	if err != nil {
		return ExplainKey(err)
	}
	return settleDependents(ctx, q, article)
}

// whyNoPage is zero while a post in this mode can still go out.
func whyNoPage(articleState, mode string) say.Phrase {
	switch articleState {
	case proposal.ArticleProposed, proposal.ArticleLive:
		return say.Phrase{}
	case proposal.Rejected:
		return say.F("Its article was rejected.")
	case proposal.Dropped:
		return say.F("Its article was dropped.")
	case proposal.Simulated:
		if mode == account.DryRun {
			return say.Phrase{}
		}
		return say.F("Its article was only a dry run, so there is no page.")
	default:
		return say.F("Its article was removed.")
	}
}

func settleDependents(ctx context.Context, q *store.Queries, article store.Article) error {
	dependents, err := q.LockDependents(ctx, article.ID)
	if err != nil {
		return err
	}
	for _, p := range dependents {
		settled, address := store.SettleParams{ID: p.ID, State: proposal.Dropped, StateReason: whyNoPage(article.State, p.Mode)}, article.Addresses[p.ArticleLanguage]
		switch {
		case !settled.StateReason.IsZero():
			if err := q.CloseUnknownAttempt(ctx, store.CloseUnknownAttemptParams{ProposalID: p.ID, Outcome: "not_sent", Message: settled.StateReason}); err != nil {
				return err
			}
		case p.Kind == proposal.KindPost && address != p.AppendedAddress:
			post := proposal.Content{Parts: p.Parts, Images: p.Images, Card: p.Card, Address: p.AppendedAddress}.Readdress(address)
			if _, err := q.EditProposal(ctx, store.EditProposalParams{ProposalID: p.ID, Parts: post.Parts, Images: post.Images, Card: post.Card, Address: address}); err != nil {
				return err
			}
			if p.State != proposal.Approved {
				continue
			}
			settled.State, settled.StateReason = proposal.Pending, moved(p.AppendedAddress, address)
		default:
			continue
		}
		if err := q.Settle(ctx, settled); err != nil {
			return err
		}
		if err := q.Audit(ctx, store.Actor{Team: article.TeamID, Via: store.ViaPendra}, "follow_article", p.ID, settled.State); err != nil {
			return err
		}
	}
	return nil
}

func moved(from, to string) say.Phrase {
	return say.F("Its article’s address turned out to be %s, and not %s, so this needs a new decision.", to, from)
}
