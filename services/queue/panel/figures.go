package panel

import (
	"cmp"
	"net/url"
	"uuid"

	"github.com/pendra/pendra/services/queue/figures"
)

func figuresPath(post uuid.UUID) string { return "/insights/" + post.String() }

func insightsPath(account uuid.UUID) string {
	return "/insights?" + url.Values{"account": {account.String()}}.Encode()
}

func (p *panel) showFigures(v *visit) error {
	detail, err := p.Figures.Detail(v.ctx(), v.Team, v.id())
	if err != nil {
		return err
	}
	return v.show(figuresPage(v, detail, cmp.Or(v.next(), insightsPath(detail.AccountID))))
}

// readingID is like id, and nil if the path has none.
func (v *visit) readingID() *uuid.UUID {
	if v.r.PathValue("reading") == "" {
		return nil
	}
	id, _ := uuid.Parse(v.r.PathValue("reading")) // What is not an id matches no reading.
	return &id
}

func (p *panel) typeFigures(v *visit) error {
	err := p.Figures.Type(v.ctx(), v.Actor, figures.Entry{
		Post: v.id(), Corrects: v.readingID(), Over: v.version(), Field: v.posted, Language: languageOf(v.ctx()), Zone: v.TimeZone,
	})
	return v.finish(err, withQuery(figuresPath(v.id()), "next", v.next()), saved)
}

func (p *panel) removeFigures(v *visit) error {
	return v.finish(p.Figures.Remove(v.ctx(), v.Actor, v.id(), *v.readingID()), withQuery(figuresPath(v.id()), "next", v.next()), saved)
}

func (p *panel) setBuysFigures(v *visit) error {
	return v.finish(p.Figures.SetBuying(v.ctx(), v.Actor, v.id(), v.posted("buys") == "on"), accountPath(v.id()), saved)
}
