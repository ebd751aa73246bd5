package page

import (
	"net/url"
	"strings"
	"time"

	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/text/language"

	"github.com/pendra/pendra/services/scout/fetch"
	"github.com/pendra/pendra/services/scout/plaintext"
)

const (
	maxHeading   = 300 // characters of a title or a byline
	maxParseTime = 2 * time.Second
)

func extractArticle(address string, source []byte) (page *Page, err error) {
	// One site's input must not be able to stop the service.
	defer func() {
		if recover() != nil {
			page, err = nil, fetch.Errorf(fetch.Permanent, "the page is malformed in a way that the reader cannot handle")
		}
	}()

	base, err := url.Parse(address)
	if err != nil {
		return nil, fetch.Errorf(fetch.Permanent, "the page's address is malformed")
	}
	document, err := parseHTML(source, time.Now().Add(maxParseTime))
	if err != nil {
		return nil, err
	}
	parser := readability.NewParser()
	article, err := parser.ParseAndMutate(document, base)
	var text strings.Builder
	if err == nil {
		err = article.RenderText(&text)
	}
	page = &Page{URL: address, Text: tidy(text.String()), Title: heading(article.Title()), Byline: heading(article.Byline())}
	if err != nil || page.Text == "" {
		return nil, fetch.Errorf(fetch.Permanent, "the page has no readable text; it may need JavaScript or a sign-in")
	}

	if tag, err := language.Parse(article.Language()); err == nil && tag != language.Und {
		page.Language = tag.String()
	}
	if published, err := article.PublishedTime(); err == nil && published.UTC().Year() > 1 && published.UTC().Year() <= 9999 {
		page.PublishedAt = published.UTC()
	}
	return page, nil
}

// heading marks a cut with an ellipsis, since Page has no flag for it.
func heading(text string) string {
	plain, truncated := plaintext.FromText(text, maxHeading)
	if truncated {
		plain, _ = plaintext.FromText(text, maxHeading-1)
		plain += "…"
	}
	return plain
}
