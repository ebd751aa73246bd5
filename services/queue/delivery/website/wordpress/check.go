package wordpress

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pendra/pendra/internal/site"
	"github.com/pendra/pendra/services/queue/delivery"
)

var (
	keyTaken  = site.Problem{Field: "key", Message: "a post or page that Pendra did not publish has this slug; choose another key"}
	keyUnsafe = site.Problem{Field: "key", Message: "it must be lower-case letters and digits, with single hyphens between them"}
)

// Describe implements site.Site.
func (c Client) Describe(ctx context.Context) (site.Description, error) {
	me, err := c.me(ctx)
	if err != nil {
		return site.Description{}, err
	}
	about, answer, err := c.index(ctx)
	if err != nil {
		return site.Description{}, err
	}
	fields, err := c.schema(ctx, me)
	return site.Description{Name: cmp.Or(answer.Quote(textOf(about.Name)), c.host()), Languages: []string{c.Language}, Fields: fields}, err
}

// Check implements site.Site.
func (c Client) Check(ctx context.Context, article site.Article) (site.Addresses, error) {
	p, err := c.plan(ctx, article)
	if err != nil {
		return nil, err
	}
	return site.Addresses{p.Language: p.address}, nil
}

// Get implements site.Site.
func (c Client) Get(ctx context.Context, key string) (*site.Placement, error) {
	found, err := c.survey(ctx, key)
	if err != nil || len(found.own) == 0 {
		return nil, err
	}
	placed, err := c.placement(found.own[0], found.home, c.Language)
	if err != nil {
		return nil, delivery.BeforeSend(err)
	}
	return &placed, nil
}

// survey is how a key stands on the site.
type survey struct {
	holders
	me   user
	home string
}

func (c Client) survey(ctx context.Context, key string) (s survey, err error) {
	if !site.IsKey(key) {
		return s, site.Problems{keyUnsafe}
	}
	if s.me, err = c.me(ctx); err != nil {
		return s, err
	}
	about, _, err := c.index(ctx)
	if err != nil {
		return s, err
	}
	s.home = about.Home
	s.holders, err = c.holdersOf(ctx, key)
	return s, err
}

// plan is what Put would do, found by reading alone.
type plan struct {
	survey
	site.Version
	html    string
	terms   map[string][]term
	form    addressForm
	address string
}

func (c Client) plan(ctx context.Context, article site.Article) (p plan, err error) {
	if len(article.Versions) != 1 || !sameLanguage(article.Versions[0].Language, c.Language) {
		return p, site.Problems{{Field: "language", Message: fmt.Sprintf("this site takes one version, in the language %s", c.Language)}}
	}
	p.Version = article.Versions[0]
	if p.survey, err = c.survey(ctx, article.Key); err != nil {
		return p, err
	}
	ofKey, err := c.planAddress(ctx, &p, article.Key)
	if err != nil {
		return p, err
	}
	ofText, err := c.planText(ctx, &p)
	if problems := slices.Concat(ofKey, ofText); err == nil && len(problems) > 0 {
		return p, problems
	}
	return p, err
}

func sameLanguage(a, b string) bool {
	a, _, _ = strings.Cut(a, "-")
	b, _, _ = strings.Cut(b, "-")
	return strings.EqualFold(a, b)
}

func (c Client) planAddress(ctx context.Context, p *plan, key string) (site.Problems, error) {
	switch {
	case len(p.own) > 0 && p.own[0].Status == "future":
		return site.Problems{{Field: "key", Message: "a person has scheduled this post for later in WordPress, and must publish it there first"}}, nil
	case len(p.own) > 0:
		placed, err := c.placement(p.own[0], p.home, p.Language)
		p.form, p.address = p.own[0].form, placed.Addresses[p.Language]
		return nil, delivery.BeforeSend(err)
	case reserved.MatchString(key):
		return site.Problems{{Field: "key", Message: "WordPress keeps this slug for its own addresses; choose another key"}}, nil
	case p.taken:
		return site.Problems{keyTaken}, nil
	}
	shadowed, err := c.shadowed(ctx, p.me, key)
	if err != nil || shadowed {
		return site.Problems{keyTaken}, err
	}
	p.form, p.address, err = c.foresee(ctx, p.home, key)
	return nil, err
}

func (c Client) planText(ctx context.Context, p *plan) (problems site.Problems, err error) {
	p.terms, problems = termsOf(p.Version)
	refuse := func(field, format string, args ...any) {
		problems = append(problems, site.Problem{Language: p.Language, Field: field, Message: fmt.Sprintf(format, args...)})
	}
	if p.html, err = htmlOfMarkdown(p.Body); err != nil {
		refuse("body", "it cannot be read as Markdown: %v", err)
	}
	if found := filteredTag.FindStringSubmatch(p.html); found != nil && !p.me.can("unfiltered_html") {
		refuse("body", "WordPress would strip <%s>, since the connected user lacks unfiltered_html", found[1])
	}
	for i := range p.terms["categories"] {
		category := &p.terms["categories"][i]
		if category.ID, err = c.findCategory(ctx, category.Name); err != nil {
			return nil, err
		}
		if category.ID == 0 && !p.me.can("manage_categories") {
			refuse("categories", "there is no category %q, and the connected user may not create one", category.Name)
		}
	}
	return problems, nil
}
