package writer

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"
	"unicode/utf8"
	"uuid"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/platform/website"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/site"
	"github.com/pendra/pendra/internal/ticket"
	"github.com/pendra/pendra/internal/tools"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/writer/store"
)

// bodyLength, shared by an article's languages, keeps a result within clients' limits.
const bodyLength = 40000

// columnist serves the article tools. queue-svc, which alone can reach a site, checks and opens what it proposes.
type columnist struct {
	pendrav1.UnimplementedArticleServiceServer
	*tools.Shared
	db    *store.Queries
	sites pendrav1.SiteServiceClient
}

func (c *columnist) ProposeArticle(ctx context.Context, request *pendrav1.ProposeArticleRequest) (*pendrav1.ProposeArticleResponse, error) {
	account, err := c.OneAccountThat(ctx, request.GetAccount(), tools.TakesArticles)
	if err != nil {
		return nil, err
	}
	request.Account = new(account.ID.String())
	return c.sites.OpenArticle(ctx, &pendrav1.OpenArticleRequest{Call: &pendrav1.OpenArticleRequest_Article{Article: request}})
}

func (c *columnist) ProposeArticleUpdate(ctx context.Context, request *pendrav1.ProposeArticleUpdateRequest) (*pendrav1.ProposeArticleResponse, error) {
	return c.sites.OpenArticle(ctx, &pendrav1.OpenArticleRequest{Call: &pendrav1.OpenArticleRequest_Update{Update: request}})
}

func (c *columnist) ProposeArticleRemoval(ctx context.Context, request *pendrav1.ProposeArticleRemovalRequest) (*pendrav1.ProposeArticleResponse, error) {
	return c.sites.OpenArticle(ctx, &pendrav1.OpenArticleRequest{Call: &pendrav1.OpenArticleRequest_Removal{Removal: request}})
}

// GetAccountProfile asks a site what it now wants. If it does not answer soon, what it last said is given.
func (c *columnist) GetAccountProfile(ctx context.Context, request *pendrav1.GetAccountProfileRequest) (*pendrav1.GetAccountProfileResponse, error) {
	profile, err := c.Shared.GetAccountProfile(ctx, request)
	if err != nil || profile.GetPlatform() != string(website.Name) || profile.GetSite() == nil {
		return profile, err
	}
	account, err := c.OneAccount(ctx, profile.GetAccount())
	if err != nil {
		return nil, err
	}
	asking, cancel := context.WithTimeout(ctx, 4*time.Second)
	defer cancel()
	if _, err := c.sites.DescribeSite(asking, &pendrav1.DescribeSiteRequest{AccountId: account.ID.String()}); err != nil {
		profile.Missing = append(profile.Missing, "The site's languages and fields are as it last gave them. "+refusal.From(err).Message)
		return profile, nil
	}
	return c.Shared.GetAccountProfile(ctx, request)
}

func (c *columnist) GetArticle(ctx context.Context, request *pendrav1.GetArticleRequest) (*pendrav1.GetArticleResponse, error) {
	found, err := c.findByIDOrKey(ctx, request)
	if err != nil {
		return nil, err
	}
	article := found.Article
	response := &pendrav1.GetArticleResponse{
		ArticleProposalId: article.ID.String(), Key: article.Key, State: article.State, ProposalState: found.ProposalState,
		OpenProposalIds: found.OpenIds, ChangedAt: tools.Stamp(article.ChangedAt),
	}
	if ticket.CallerOf(ctx).Sees(article.AccountID) {
		response.Account = &found.Account
	}
	versions := article.Content.Versions
	if request.Language != nil {
		at, err := versionIn(article.Content, request.GetLanguage())
		if err != nil {
			return nil, err
		}
		versions = versions[at : at+1]
	} else if request.GetOffset() > 0 {
		return nil, refusal.New(refusal.InvalidParameter, "offset", "offset needs language.")
	}
	for _, v := range versions {
		runes := []rune(v.Body)
		from := min(int(request.GetOffset()), len(runes))
		body, cut := prose.Shorten(string(runes[from:]), bodyLength/len(versions))
		shown := &pendrav1.ArticleVersion{Language: v.Language, Url: article.Addresses[v.Language], Title: v.Title, Description: v.Description, Body: body}
		if cut {
			shown.Truncated, shown.NextOffset = new(true), new(int32(from+utf8.RuneCountInString(body)))
		}
		for _, name := range slices.Sorted(maps.Keys(v.Fields)) {
			shown.Fields = append(shown.Fields, &pendrav1.SiteField{Name: name, Json: new(proposal.PlainJSON(v.Fields[name]))})
		}
		response.Versions = append(response.Versions, shown)
	}
	return response, nil
}

func (c *columnist) findByIDOrKey(ctx context.Context, request *pendrav1.GetArticleRequest) (store.GetArticleRow, error) {
	if (request.ArticleProposalId == nil) == (request.Key == nil) {
		return store.GetArticleRow{}, refusal.New(refusal.InvalidParameter, "articleProposalId", "Give either articleProposalId or key.")
	}
	if request.Key == nil {
		return findArticle(ctx, c.db, request.GetArticleProposalId())
	}
	matches, err := c.db.ListArticlesByKey(ctx, store.ListArticlesByKeyParams{TeamID: ticket.CallerOf(ctx).Team, Key: prose.Fold(prose.Tidy(request.GetKey()))})
	switch {
	case err != nil:
		return store.GetArticleRow{}, err
	case len(matches) == 0:
		return store.GetArticleRow{}, refusal.New(refusal.NotFound, "key", "No article has that key. See list_proposals with kind: article.")
	case len(matches) > 1:
		return store.GetArticleRow{}, refusal.New(refusal.AccountAmbiguous, "key", "Several sites have that key. Give articleProposalId: %s.", refusal.Listing(matches))
	}
	return findArticle(ctx, c.db, matches[0])
}

// findArticle also takes the id of an update or a removal.
func findArticle(ctx context.Context, db *store.Queries, proposalID string) (store.GetArticleRow, error) {
	found, err := db.GetArticle(ctx, store.GetArticleParams{TeamID: ticket.CallerOf(ctx).Team, ProposalID: uuid.MustParse(proposalID)})
	if errors.Is(err, pgx.ErrNoRows) {
		err = refusal.New(refusal.NotFound, "articleProposalId", "There is no such article. See list_proposals with kind: article.")
	}
	return found, err
}

func versionIn(article site.Article, language string) (int, error) {
	if at := proposal.VersionIn(article, language); at >= 0 {
		return at, nil
	}
	languages := make([]string, len(article.Versions))
	for i, v := range article.Versions {
		languages[i] = v.Language
	}
	return 0, refusal.New(refusal.InvalidParameter, "language", "Set language to one of the article's: %s.", refusal.Listing(languages))
}
