package articles

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/account"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/site"
	"github.com/pendra/pendra/services/queue/accounts"
	"github.com/pendra/pendra/services/queue/delivery"
	"github.com/pendra/pendra/services/queue/markdown"
	"github.com/pendra/pendra/services/queue/store"
)

const (
	// checkTime bounds all of a check's calls, and leaves time to say so before the gateway gives up.
	checkTime    = 8 * time.Second
	describeTime = 3 * time.Second
	// nowhere is the site of a DryRun account that is not connected.
	nowhere = "https://site.invalid/"
)

// Checker asks a site about an article, and changes nothing there.
type Checker struct {
	DB       *store.DB
	Accounts *accounts.Book
}

func isConnected(a store.Account) bool { return a.Identity != "" }

// languagesOf is nil for a DryRun account that is not connected.
func (c Checker) languagesOf(ctx context.Context, a store.Account) ([]string, error) {
	if a.Status != account.Active {
		return nil, refusal.New(refusal.AccountInactive, "account", "The account %s is %s, and only an Active account takes proposals. The person can mend that under Accounts in the panel.", a.Name, a.Status)
	}
	described, err := c.describe(ctx, a)
	return described.Languages, err
}

func (c Checker) describe(ctx context.Context, a store.Account) (described site.Description, err error) {
	if !isConnected(a) {
		return described, nil
	}
	if described, err = c.Accounts.Site(a).Describe(ctx); err != nil {
		return described, c.explain(ctx, a, err)
	}
	encoded, err := json.Marshal(described)
	if err != nil {
		return described, err
	}
	return described, c.DB.SetSiteDescription(ctx, store.SetSiteDescriptionParams{ID: a.ID, Identity: a.Identity, Description: encoded})
}

// Check gives a change with what the site says of it. stored is the article's row; nil before its first proposal.
func (c Checker) Check(ctx context.Context, a store.Account, stored *store.Article, change proposal.ArticleChange, fieldOf FieldNamer) (_ proposal.ArticleChange, err error) {
	if err := c.checkHere(ctx, a, stored, change, fieldOf); err != nil {
		return change, err
	}
	isNew := change.Before == nil && !change.Remove
	change.Addresses, change.Over, change.Strayed = site.Addresses{}, nil, false
	for _, v := range change.Article.Versions {
		change.Addresses[v.Language] = nowhere + v.Language + "/" + change.Article.Key
	}
	if !isConnected(a) {
		return change, nil
	}

	ctx, cancel := context.WithTimeout(ctx, checkTime)
	defer cancel()
	theirs := c.Accounts.Site(a)
	if change.Over, err = theirs.Get(ctx, change.Article.Key); err != nil {
		return change, c.explain(ctx, a, err)
	}
	if isNew && change.Over != nil {
		return change, refusal.New(refusal.Conflict, "key", "The site already has an article with that key, which did not come from this account. Choose another key.")
	}
	change.Strayed = !isNew && (change.Over == nil || stored.Stamp != "" && change.Over.Stamp != stored.Stamp)
	if change.Remove {
		change.Addresses = stored.Addresses
		return change, nil
	}
	if change.Addresses, err = theirs.Check(ctx, change.Article); err != nil {
		if problems, refused := errors.AsType[site.Problems](err); refused {
			return change, rejection(change.Article, problems, fieldOf)
		}
		return change, c.explain(ctx, a, err)
	}
	if !isNew {
		err = keepsAddresses(stored.Addresses, change.Addresses)
	}
	return change, err
}

func (c Checker) checkHere(ctx context.Context, a store.Account, stored *store.Article, change proposal.ArticleChange, fieldOf FieldNamer) error {
	if change.Remove {
		return nil
	}
	if err := proposal.CheckArticle(change.Article, fieldOf); err != nil {
		return err
	}
	for i, version := range change.Article.Versions {
		if err := markdown.Check(version.Body); err != nil {
			return refusal.New(refusal.TooLong, fieldOf(i, "body"), "The body is too complex to show: %s. Make it simpler.", err)
		}
	}
	if change.Before != nil && proposal.SameArticle(change.Article, *change.Before) {
		return refusal.New(refusal.InvalidParameter, "", "That is the article as it already is. An update must change something.")
	}
	holder, err := c.DB.GetArticleByKey(ctx, store.GetArticleByKeyParams{AccountID: a.ID, Key: change.Article.Key})
	switch {
	case errors.Is(err, pgx.ErrNoRows), err == nil && stored != nil && holder.ID == stored.ID:
		return nil
	case err != nil:
		return err
	case holder.State == proposal.ArticleLive:
		return refusal.New(refusal.Conflict, "key", "That key is live, as the article %s. Choose another, or use propose_article_update.", holder.ID)
	default:
		return refusal.New(refusal.Conflict, "key", "That key is already proposed, as the article %s. Choose another.", holder.ID)
	}
}

func keepsAddresses(before, after site.Addresses) error {
	for language, address := range before {
		if after[language] != address {
			return refusal.New(refusal.SiteRejected, "fields", "The site would move the article from %s to %s, and an update must keep its address.", address, after[language])
		}
	}
	return nil
}

// rejection points at the field of the site's first problem.
func rejection(article site.Article, problems site.Problems, fieldOf FieldNamer) error {
	field := ""
	if len(problems) > 0 {
		switch version, named := max(proposal.VersionIn(article, problems[0].Language), 0), problems[0].Field; {
		case named == "" || named == "key":
			field = named
		case slices.Contains([]string{"language", "title", "description", "body"}, named):
			field = fieldOf(version, named)
		default:
			field = fieldOf(version, "fields")
		}
	}
	return refusal.New(refusal.SiteRejected, field, "The site does not take the article (%s).", say.Verbatim(problems.Error()))
}

func (c Checker) explain(ctx context.Context, a store.Account, err error) error {
	if problems, refused := errors.AsType[site.Problems](err); refused {
		return refusal.New(refusal.SiteRejected, "", "The site does not take the article (%s).", say.Verbatim(problems.Error()))
	}
	failure, explained := errors.AsType[*delivery.Failure](err)
	if !explained {
		return err
	}
	if failure.Outcome == delivery.SignedOut {
		if err := c.DB.SignOut(context.WithoutCancel(ctx), a, failure.Message); err != nil {
			return err
		}
		c.Accounts.Changed(a.TeamID)
	}
	refused := refusal.New(refusal.UpstreamFailed, "", "The site could not be asked, so nothing was saved. %s", failure.Message)
	refused.Retryable = slices.Contains([]delivery.Outcome{delivery.NotSent, delivery.Throttled, delivery.Unknown}, failure.Outcome)
	return refused
}
