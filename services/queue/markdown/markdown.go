// Package markdown reads an article's body for a reviewer. Nothing that it renders can run, load or be followed.
package markdown

import (
	"bytes"
	"html"
	"strconv"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	markup "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"
)

// Footnotes and tick boxes are left as they are typed: the first would make ids, and the second controls.
var reader = goldmark.New(Limits,
	goldmark.WithExtensions(extension.Strikethrough, extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignNone))),
	goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(inert{}, 1))))

// Preview renders a body. Raw HTML is shown as text, and a link or an image with its address.
// A body that is past a limit is shown as it was typed.
func Preview(body string) string {
	var rendered strings.Builder
	if Convert(reader, footnotesAsText.Replace(body), &rendered) != nil {
		return `<pre class="raw">` + html.EscapeString(body) + "</pre>"
	}
	return rendered.String()
}

// A footnote of one word would otherwise pass for a link's definition, and not be shown.
var footnotesAsText = strings.NewReplacer("\n[^", "\n\\[^")

// Live lists what a browser would run or obey if the site passed it on: raw HTML, and links that are scripts.
func Live(body string) (pieces []string) {
	source := []byte(body)
	document, err := parse(reader, source)
	if err != nil {
		return []string{body} // Nothing in it is known to be harmless.
	}
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if address, isLink := addressOf(node, source); entering && isLink && markup.IsDangerousURL(bytes.ToLower(util.URLEscape(address, true))) {
			pieces = append(pieces, string(address))
		} else if raw := rawOf(node, source); entering && raw != "" {
			pieces = append(pieces, raw)
		}
		return ast.WalkContinue, nil
	})
	return pieces
}

func addressOf(node ast.Node, source []byte) ([]byte, bool) {
	switch link := node.(type) {
	case *ast.Link:
		return link.Destination, true
	case *ast.Image:
		return link.Destination, true
	case *ast.AutoLink:
		return link.URL(source), true
	}
	return nil, false
}

func rawOf(node ast.Node, source []byte) string {
	switch raw := node.(type) {
	case *ast.RawHTML:
		return string(raw.Segments.Value(source))
	case *ast.HTMLBlock:
		if raw.HasClosure() {
			return string(raw.Lines().Value(source)) + string(raw.ClosureLine.Value(source))
		}
		return string(raw.Lines().Value(source))
	}
	return ""
}

// inert renders the nodes that goldmark would hide, or make live.
type inert struct{}

func (inert) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	for kind, around := range map[ast.NodeKind]func(ast.Node, []byte) (before, after string){
		ast.KindHTMLBlock: func(node ast.Node, source []byte) (string, string) {
			return `<pre class="raw">` + html.EscapeString(rawOf(node, source)), "</pre>"
		},
		ast.KindRawHTML: func(node ast.Node, source []byte) (string, string) {
			return `<code class="raw">` + html.EscapeString(rawOf(node, source)), "</code>"
		},
		ast.KindAutoLink: func(node ast.Node, source []byte) (string, string) {
			return `<span class="linked">` + html.EscapeString(string(node.(*ast.AutoLink).Label(source))), "</span>"
		},
		ast.KindLink: func(node ast.Node, _ []byte) (string, string) {
			link := node.(*ast.Link)
			return `<span class="linked">`, "</span>" + target(link.Destination, link.Title)
		},
		ast.KindImage: func(node ast.Node, _ []byte) (string, string) {
			image := node.(*ast.Image)
			return `<span class="figure">`, target(image.Destination, image.Title) + "</span>"
		},
		// The page has its own headings above these.
		ast.KindHeading: func(node ast.Node, _ []byte) (string, string) {
			level := strconv.Itoa(min(max(node.(*ast.Heading).Level, 2)+1, 6))
			return "<h" + level + ">", "</h" + level + ">"
		},
	} {
		r.Register(kind, func(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
			written, after := around(node, source)
			if !entering {
				written = after
			}
			_, err := w.WriteString(written)
			return ast.WalkContinue, err
		})
	}
}

func target(address, title []byte) string {
	return ` <bdi class="target">` + html.EscapeString(strings.TrimSpace(string(util.URLEscape(address, true))+" "+string(title))) + "</bdi>"
}
