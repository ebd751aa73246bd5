package writer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"uuid"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/platform"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/ticket"
	"github.com/pendra/pendra/internal/tools"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/writer/store"
)

// compose gives the post that a request asks for, to be checked. Its images are in the
// request's order, and its card has only a part: open_proposal fills in the rest itself.
func (p *proposer) compose(ctx context.Context, rules platform.Rules, request *pendrav1.ProposePostRequest) (post proposal.Content, err error) {
	post.Parts = prose.TidyAll(append([]string{request.GetText()}, request.GetThread()...))
	cited := sync.OnceValues(func() (store.GetCitedFindingRow, error) { return p.citedFinding(ctx, request) })
	for i, wanted := range request.GetImages() {
		picture, err := p.pictureOf(ctx, fmt.Sprintf("images[%d]", i), wanted, cited)
		if err != nil {
			return post, err
		}
		post.Images = append(post.Images, proposal.Image{Part: int(max(wanted.GetPart(), 1)) - 1, Alt: prose.Tidy(wanted.GetAltText()), Picture: *picture})
	}

	byDefault := request.LinkCard == nil && request.FindingId != nil && rules.OwnCards
	if !byDefault && !request.GetLinkCard() || request.ArticleProposalId != nil {
		return post, nil
	}
	finding, err := cited()
	if part := post.PartLinking(finding.URL); part >= 0 || !byDefault {
		post.Card = &proposal.Card{Part: max(part, 0)}
	}
	return post, err
}

// link is the article that a post announces. It is zero if there is none.
type link struct {
	article           *uuid.UUID
	language, address string
}

func (p *proposer) linkOf(ctx context.Context, account tools.Account, request *pendrav1.ProposePostRequest) (link, error) {
	if request.ArticleProposalId == nil {
		if request.Language != nil {
			return link{}, refusal.New(refusal.InvalidParameter, "language", "language picks one of an article's, so it needs articleProposalId.")
		}
		return link{}, nil
	}
	found, err := findArticle(ctx, p.db, request.GetArticleProposalId())
	if err != nil {
		return link{}, err
	}
	article, at := found.Article, 0
	if request.Language != nil || len(article.Content.Versions) > 1 {
		at, err = versionIn(article.Content, cmp.Or(request.GetLanguage(), account.Language))
	}
	language := article.Content.Versions[at].Language
	return link{&article.ID, language, article.Addresses[language]}, err
}

// end gives the post its address, and the article's card where there is room for one.
func (l link) end(post proposal.Content, rules platform.Rules, request *pendrav1.ProposePostRequest) proposal.Content {
	if l.article == nil {
		return post
	}
	post = post.Announce(l.address)
	part := slices.IndexFunc(post.Parts, func(text string) bool { return strings.Contains(text, l.address) })
	if request.GetLinkCard() || request.LinkCard == nil && rules.OwnCards && len(post.ImagesOf(part)) == 0 {
		post.Card = &proposal.Card{Part: max(part, 0)}
	}
	return post
}

func (p *proposer) citedFinding(ctx context.Context, request *pendrav1.ProposePostRequest) (store.GetCitedFindingRow, error) {
	if request.FindingId == nil {
		return store.GetCitedFindingRow{}, refusal.New(refusal.InvalidParameter, "findingId", "A finding's card or picture needs findingId.")
	}
	finding, err := p.db.GetCitedFinding(ctx, store.GetCitedFindingParams{TeamID: ticket.CallerOf(ctx).Team, ID: uuid.MustParse(request.GetFindingId())})
	if errors.Is(err, pgx.ErrNoRows) {
		err = refusal.New(refusal.NotFound, "findingId", "There is no such finding. Take findingId from list_findings, or leave it out.")
	}
	return finding, err
}

func (p *proposer) pictureOf(ctx context.Context, field string, wanted *pendrav1.PostImage, cited func() (store.GetCitedFindingRow, error)) (*proposal.Picture, error) {
	if (wanted.UploadId != nil) == wanted.GetFindingPicture() {
		return nil, refusal.New(refusal.InvalidParameter, field, "%s needs either uploadId or findingPicture: true.", field)
	}
	if wanted.GetFindingPicture() {
		finding, err := cited()
		if err == nil && finding.Picture == nil {
			err = refusal.New(refusal.NotFound, field+".findingPicture", "The finding has no picture. Leave it out, or use create_upload.")
		}
		return finding.Picture, err
	}
	picture, err := p.db.GetUpload(ctx, store.GetUploadParams{TeamID: ticket.CallerOf(ctx).Team, ID: uuid.MustParse(wanted.GetUploadId())})
	if errors.Is(err, pgx.ErrNoRows) {
		err = refusal.New(refusal.NotFound, field+".uploadId", "There is no such upload, or it has expired. Make another with create_upload.")
	} else if err == nil && picture == nil {
		err = refusal.New(refusal.InvalidParameter, field+".uploadId", "That upload has no image yet. PUT the file to its uploadUrl first.")
	}
	return picture, err
}

// nameImages writes the images as open_proposal takes them; nil if there are none.
func nameImages(wanted []*pendrav1.PostImage, images []proposal.Image) ([]byte, error) {
	if len(images) == 0 {
		return nil, nil
	}
	named := make([]map[string]any, len(images))
	for i, image := range images {
		named[i] = map[string]any{"part": image.Part, "alt": image.Alt, "uploadId": wanted[i].UploadId}
	}
	return json.Marshal(named)
}
