package feed

import (
	"encoding/xml"
	"strings"
)

// atomTypes holds the type attributes of an Atom feed's texts. gofeed discards
// them, and they are what tells the title "Vec<T>" from markup.
type atomTypes struct {
	title   string
	entries []entryTypes
	inEntry bool
	markup  []markupTag
}

type entryTypes struct{ title, summary, content string }

// markupTag is the start tag of an element that holds HTML or XHTML.
type markupTag struct {
	end     int64
	escaped bool
}

// note is the visitor for survey.
func (t *atomTypes) note(element xml.StartElement, depth int, end int64) {
	var name, declared string
	switch strings.TrimSpace(element.Name.Space) {
	case "", "http://www.w3.org/2005/Atom", "http://purl.org/atom/ns#":
		name = strings.ToLower(element.Name.Local)
	}
	for _, a := range element.Attr {
		if a.Name.Local == "type" {
			declared = strings.ToLower(a.Value)
		}
	}
	// gofeed reads a text at most four levels down: entry, source, author, name.
	if depth <= 4 && (declared == "html" || strings.Contains(declared, "xhtml")) {
		t.markup = append(t.markup, markupTag{end: end, escaped: declared == "html"})
	}

	switch {
	case depth == 1:
		if t.inEntry = name == "entry"; t.inEntry {
			t.entries = append(t.entries, entryTypes{})
		} else if name == "title" {
			t.title = declared
		}
	case depth == 2 && t.inEntry:
		switch entry := &t.entries[len(t.entries)-1]; name {
		case "title":
			entry.title = declared
		case "summary":
			entry.summary = declared
		case "content":
			entry.content = declared
		}
	}
}

// relabel gives each markup element a second type attribute, which overrides
// the first and makes gofeed hand the markup over as it is. Otherwise it builds
// an HTML tree, which is slow and can be hundreds of times the size of its source.
func (t *atomTypes) relabel(text []byte) []byte {
	const escaped, inline = ` type="text/html"`, ` type="xml"`
	relabelled := make([]byte, 0, len(text)+len(t.markup)*len(escaped))
	var copied int64
	for _, tag := range t.markup {
		bracket := tag.end - 1
		if text[bracket-1] == '/' {
			continue // an empty element
		}
		relabelled = append(relabelled, text[copied:bracket]...)
		if copied = bracket; tag.escaped {
			relabelled = append(relabelled, escaped...)
		} else {
			relabelled = append(relabelled, inline...)
		}
	}
	return append(relabelled, text[copied:]...)
}
