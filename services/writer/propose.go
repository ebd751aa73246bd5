package writer

import (
	"context"
	"uuid"

	"github.com/pendra/pendra/internal/broker"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/service"
	"github.com/pendra/pendra/internal/ticket"
	"github.com/pendra/pendra/internal/tools"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/writer/store"
)

type proposer struct {
	pendrav1.UnimplementedWriterServiceServer
	db       *store.Queries
	shared   *tools.Shared
	bus      *broker.Conn
	settings service.Settings
}

// ProposePost checks the content here. What can change between a call and its repeat,
// such as the account's status, is checked by open_proposal once it knows which this is.
func (p *proposer) ProposePost(ctx context.Context, request *pendrav1.ProposePostRequest) (*pendrav1.ProposePostResponse, error) {
	account, err := p.shared.OneAccountThat(ctx, request.GetAccount(), tools.TakesPosts)
	if err != nil {
		return nil, err
	}
	rules, err := p.shared.Rules(account)
	if err != nil {
		return nil, err
	}
	post, err := p.compose(ctx, rules, request)
	if err != nil {
		return nil, err
	}
	// A repeat is known by the agent's own text, since the article's address may change.
	parts := post.Parts
	link, err := p.linkOf(ctx, account, request)
	if err != nil {
		return nil, err
	}
	post = link.end(post, rules, request)
	if err := proposal.Check(rules, post); err != nil {
		return nil, err
	}
	caller, note := ticket.CallerOf(ctx), prose.Tidy(request.GetNote())
	write, err := caller.Identify(&pendrav1.ProposePostRequest{
		Account: new(account.ID.String()), Text: parts[0], Thread: parts[1:], FindingId: request.FindingId, Note: &note, PublishAt: request.GetPublishAt(),
		Images: request.GetImages(), LinkCard: request.LinkCard, ArticleProposalId: tools.OptionalID(link.article), Language: tools.Optional(link.language),
	})
	if err != nil {
		return nil, err
	}
	draft := store.OpenProposalParams{
		TicketID: caller.ID, ClientKey: write.ClientKey, Fingerprint: write.Fingerprint, MaxPending: p.settings.MaxPending,
		AccountID: account.ID, Parts: post.Parts, Note: note, ArticleID: link.article, ArticleLanguage: link.language,
	}
	if draft.Images, err = nameImages(request.GetImages(), post.Images); err != nil {
		return nil, err
	}
	if post.Card != nil {
		draft.CardPart = new(int32(post.Card.Part))
	}
	if request.FindingId != nil {
		draft.FindingID = new(uuid.MustParse(request.GetFindingId()))
	}
	if request.PublishAt != nil {
		draft.SuggestedAt = new(request.GetPublishAt().AsTime())
	}
	opened, err := p.db.OpenProposal(ctx, draft)
	if err != nil {
		return nil, err
	}
	id := opened.ID.String()
	if opened.Applied {
		p.bus.Emit(reach.ProposalOpened, &pendrav1.ProposalOpened{TeamId: caller.Team.String(), ProposalId: id})
	}
	return &pendrav1.ProposePostResponse{
		Applied: opened.Applied, ProposalId: id, State: opened.State, Account: account.Name, ApprovalUrl: p.settings.ApprovalURL(id),
	}, nil
}
