package feed

import (
	"bytes"
	"net/url"
	"strings"

	"github.com/mmcdole/gofeed"
	"github.com/mmcdole/gofeed/atom"

	"github.com/pendra/pendra/services/scout/plaintext"
)

func parseAtom(text []byte, types *atomTypes, base *url.URL) (*Feed, error) {
	original, err := new(atom.Parser).Parse(bytes.NewReader(types.relabel(text)))
	if err != nil {
		return nil, malformed(err)
	}
	translated, err := new(gofeed.DefaultAtomTranslator).Translate(original)
	if err != nil {
		return nil, malformed(err)
	}

	feed := &Feed{Items: make([]Item, len(translated.Items))}
	feed.Title, _ = converterFor(types.title, plaintext.FromText)(translated.Title, MaxTitle)
	for i, source := range translated.Items {
		item, declared := &feed.Items[i], types.entries[i]
		item.Title, item.TitleTruncated = converterFor(declared.title, plaintext.FromText)(source.Title, MaxTitle)
		item.URL = resolve(base, pageLink(original.Entries[i]))
		item.PublishedAt = publishedAt(source)
		// No type means text, but many feeds put HTML in a body without saying so.
		item.summarize(converterFor(declared.summary, plaintext.FromUnknown), source.Description)
		if isReadable(declared.content) {
			item.summarize(converterFor(declared.content, plaintext.FromUnknown), source.Content)
		}
		item.summarizeMedia(source)
	}
	return feed, nil
}

func converterFor(declared string, undeclared converter) converter {
	switch {
	case declared == "":
		return undeclared
	case strings.Contains(declared, "html"):
		return plaintext.FromHTML
	default:
		return plaintext.FromText
	}
}

// isReadable tells prose from the images and data that content may also hold.
func isReadable(declared string) bool {
	return declared == "" || strings.HasPrefix(declared, "text") || strings.Contains(declared, "html")
}

// pageLink returns the entry's alternate link, preferring a web page to another format.
func pageLink(entry *atom.Entry) (href string) {
	for _, link := range entry.Links {
		switch {
		case link.Rel != "alternate":
		case link.Type == "" || strings.Contains(link.Type, "html"):
			return link.Href
		case href == "":
			href = link.Href
		}
	}
	return href
}
