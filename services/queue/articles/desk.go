// Package articles keeps the articles of a team's websites: it has a site check one before its
// proposal is opened, follows what becomes of it, and holds the posts that announce it until its page answers.
package articles

import (
	"context"
	"encoding/json"
	"errors"
	"uuid"

	"github.com/jackc/pgx/v5"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/pendra/pendra/internal/database"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/service"
	"github.com/pendra/pendra/internal/ticket"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/queue/accounts"
	"github.com/pendra/pendra/services/queue/store"
)

// Desk answers writer-svc. It can open only a Pending proposal, in the name of the ticket's holder.
type Desk struct {
	pendrav1.UnimplementedSiteServiceServer
	DB       *store.DB
	Accounts *accounts.Book
	Settings service.Settings
	// Opened tells of a new proposal.
	Opened func(team uuid.UUID)
}

// Register adds what writer-svc may ask.
func (d *Desk) Register(r grpc.ServiceRegistrar) { pendrav1.RegisterSiteServiceServer(r, d) }

// opening is one call to propose.
type opening struct {
	store.OpenArticleParams
	// call is what tells a repeat.
	call proto.Message
	// live is what an update or a removal is about.
	live *store.Article
	// draft gives what the call asks for, on a site that has these languages.
	draft func(a store.Account, languages []string) (proposal.ArticleChange, FieldNamer, error)
}

// OpenArticle looks for a repeat first, since that needs neither the site nor an article that is still as it was.
func (d *Desk) OpenArticle(ctx context.Context, request *pendrav1.OpenArticleRequest) (*pendrav1.ProposeArticleResponse, error) {
	o, err := d.openingOf(ctx, request)
	if err != nil {
		return nil, err
	}
	a, err := d.siteOf(ctx, o.AccountID)
	if err != nil {
		return nil, err
	}
	caller := ticket.CallerOf(ctx)
	write, err := caller.Identify(o.call)
	if err != nil {
		return nil, err
	}
	o.TicketID, o.ClientKey, o.Fingerprint, o.MaxPending = caller.ID, write.ClientKey, write.Fingerprint, d.Settings.MaxPending
	opened, err := d.DB.OpenArticle(ctx, o.OpenArticleParams)
	if err == nil && len(opened) == 0 {
		if o.Change, err = d.checked(ctx, a, o); err == nil {
			opened, err = d.DB.OpenArticle(ctx, o.OpenArticleParams)
		}
	}
	if err != nil {
		return nil, ExplainKey(err)
	}
	if opened[0].Applied {
		d.Opened(caller.Team)
	}
	return d.describe(ctx, a, opened[0])
}

func (d *Desk) openingOf(ctx context.Context, request *pendrav1.OpenArticleRequest) (o opening, err error) {
	switch article, update, removal := request.GetArticle(), request.GetUpdate(), request.GetRemoval(); {
	case article != nil:
		o.Kind, o.call, o.Note, o.draft = proposal.KindArticle, article, prose.Tidy(article.GetNote()), draftArticle(article)
		if article.FindingId != nil {
			o.FindingID = new(uuid.MustParse(article.GetFindingId()))
		}
		o.AccountID, err = uuid.Parse(article.GetAccount())
		return o, err
	case update != nil:
		o.Kind, o.call, o.Note = proposal.KindUpdate, update, prose.Tidy(update.GetNote())
		o.live, err = d.find(ctx, update.GetArticleProposalId())
		o.draft = draftUpdate(update, o.live)
	default:
		if o.Kind, o.call, o.Note = proposal.KindRemoval, removal, prose.Tidy(removal.GetReason()); o.Note == "" {
			return o, refusal.New(refusal.InvalidParameter, "reason", "reason is blank. Say why the article should come down.")
		}
		o.live, err = d.find(ctx, removal.GetArticleProposalId())
		o.draft = draftRemoval(o.live)
	}
	o.AccountID, o.ArticleID = o.live.AccountID, &o.live.ID
	return o, err
}

func (d *Desk) find(ctx context.Context, proposalID string) (*store.Article, error) {
	found, err := d.DB.GetArticleOf(ctx, store.GetArticleOfParams{TeamID: ticket.CallerOf(ctx).Team, ProposalID: uuid.MustParse(proposalID)})
	if errors.Is(err, pgx.ErrNoRows) {
		err = refusal.New(refusal.NotFound, "articleProposalId", "There is no such article. See list_proposals with kind: article.")
	}
	return &found, err
}

func (d *Desk) siteOf(ctx context.Context, id uuid.UUID) (store.Account, error) {
	caller := ticket.CallerOf(ctx)
	if !caller.Sees(id) {
		return store.Account{}, refusal.New(refusal.Forbidden, "account", "This connection is locked to other accounts. It can read the team's articles and announce them, but not change them.")
	}
	a, err := d.Accounts.Get(ctx, caller.Team, id)
	if err == nil && !accounts.IsSite(a) {
		err = refusal.New(refusal.Unsupported, "account", "%s is not a site, so it takes no articles. Use propose_post.", a.Name)
	}
	return a, err
}

func (d *Desk) checked(ctx context.Context, a store.Account, o opening) ([]byte, error) {
	if o.live != nil && o.live.State != proposal.ArticleLive {
		return nil, refusal.New(refusal.Conflict, "articleProposalId", "That article is %s, and only a Live one can be updated or removed.", o.live.State)
	}
	checker := Checker{d.DB, d.Accounts}
	ctx, cancel := context.WithTimeout(ctx, checkTime)
	defer cancel()
	languages, err := checker.languagesOf(ctx, a)
	if err != nil {
		return nil, err
	}
	change, fieldOf, err := o.draft(a, languages)
	if err != nil {
		return nil, err
	}
	if change, err = checker.Check(ctx, a, o.live, change, fieldOf); err != nil {
		return nil, err
	}
	return json.Marshal(change)
}

func (d *Desk) describe(ctx context.Context, a store.Account, opened store.OpenArticleRow) (*pendrav1.ProposeArticleResponse, error) {
	stored, err := d.DB.GetArticleProposal(ctx, opened.ID)
	if err != nil {
		return nil, err
	}
	id, change := opened.ID.String(), stored.Document.Article
	response := &pendrav1.ProposeArticleResponse{
		Applied: opened.Applied, ProposalId: id, State: opened.State, Account: a.Name, ApprovalUrl: d.Settings.ApprovalURL(id), Key: change.Article.Key,
	}
	for _, v := range change.Article.Versions {
		response.Addresses = append(response.Addresses, &pendrav1.ArticleAddress{Language: v.Language, Url: change.Addresses[v.Language]})
	}
	return response, nil
}

// DescribeSite stores what a connected site now says of itself.
func (d *Desk) DescribeSite(ctx context.Context, request *pendrav1.DescribeSiteRequest) (*pendrav1.DescribeSiteResponse, error) {
	a, err := d.siteOf(ctx, uuid.MustParse(request.GetAccountId()))
	if err == nil {
		ctx, cancel := context.WithTimeout(ctx, describeTime)
		defer cancel()
		_, err = Checker{d.DB, d.Accounts}.describe(ctx, a)
	}
	return &pendrav1.DescribeSiteResponse{}, err
}

// ExplainKey names the cause where two articles have reached for one key at once.
func ExplainKey(err error) error {
	if database.Violates(err, "articles_key") {
		return refusal.New(refusal.Conflict, "key", "Another article has that key. Choose another.")
	}
	return err
}
