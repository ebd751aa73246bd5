package plaintext

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// FromHTML returns what a browser would show of a fragment. It builds no tree
// and stops at the limit, so a long or deeply nested fragment costs little.
func FromHTML(fragment string, limit int) (plain string, truncated bool) {
	if !strings.ContainsAny(fragment, "<&") {
		return FromText(fragment, limit)
	}
	l := line{room: limit}
	tokens := html.NewTokenizer(strings.NewReader(fragment))
	for hidden := false; !l.truncated; {
		kind := tokens.Next()
		if kind == html.ErrorToken {
			break
		}
		if kind == html.TextToken {
			if !hidden {
				l.write(string(tokens.Text()))
			}
			continue
		}
		name, _ := tokens.TagName()
		tag := atom.Lookup(name)
		if hidden = kind == html.StartTagToken && hidesContent(tag); !hidden {
			tokens.NextIsNotRawText()
		}
		if separatesWords(tag) {
			l.separate()
		}
	}
	return l.text.String(), l.truncated
}

// hidesContent lists elements whose content the tokenizer gives as one text token.
func hidesContent(tag atom.Atom) bool {
	switch tag {
	case atom.Script, atom.Style, atom.Title, atom.Iframe, atom.Noscript, atom.Noembed, atom.Noframes:
		return true
	}
	return false
}

func separatesWords(tag atom.Atom) bool {
	switch tag {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Br, atom.Caption, atom.Center,
		atom.Dd, atom.Details, atom.Div, atom.Dl, atom.Dt, atom.Figcaption, atom.Figure, atom.Footer,
		atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Header, atom.Hr, atom.Img, atom.Li,
		atom.Main, atom.Nav, atom.Ol, atom.P, atom.Pre, atom.Section, atom.Summary,
		atom.Table, atom.Td, atom.Th, atom.Tr, atom.Ul:
		return true
	}
	return false
}
