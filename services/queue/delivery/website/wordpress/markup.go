package wordpress

import (
	"bytes"
	"html"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extended "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"

	"github.com/pendra/pendra/services/queue/markdown"
)

// WordPress takes [name] for a shortcode, and a line with only an address for something to embed, in code too. A character
// reference stops both. It is hexadecimal because WordPress turns &#91; back into a bracket, and some themes expand twice.
const bracket = "&#x5B;"

var (
	addressLine = regexp.MustCompile(`(?i)(\n[ \t]*https?):`)
	// Raw HTML passes that escaping behind bytes that UTF-8 does not have.
	hideRaw    = strings.NewReplacer("[", "\xfe", "\n", "\xff")
	escapeRest = strings.NewReplacer("[", bracket, "\xfe", "[", "\xff", "\n")

	escapeName = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	anyTag     = regexp.MustCompile(`<[^>]*>`)
	// filteredTag has the usual elements that WordPress strips unless the user has unfiltered_html.
	filteredTag = regexp.MustCompile(`(?i)<(script|style|iframe|embed|svg|canvas|form|input|select|link|meta|source)[\s/>]`)

	converter = goldmark.New(markdown.Limits,
		goldmark.WithExtensions(extension.GFM, extension.Footnote),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(ownNodes{}, 0))),
	)
)

// htmlOfText is for a title or an excerpt, which WordPress keeps as HTML.
func htmlOfText(text string) string {
	return strings.ReplaceAll(escapeName.Replace(text), "[", bracket)
}

// textOf is for what WordPress says in HTML.
func textOf(markup string) string { return html.UnescapeString(anyTag.ReplaceAllString(markup, "")) }

func htmlOfMarkdown(body string) (string, error) {
	var rendered bytes.Buffer
	err := markdown.Convert(converter, strings.ToValidUTF8(body, "\uFFFD"), &rendered)
	return escapeRest.Replace(addressLine.ReplaceAllString(rendered.String(), "$1&#x3A;")), err
}

// ownNodes lets raw HTML through. goldmark's own switch for that would let javascript: links through too.
type ownNodes struct{}

func (ownNodes) RegisterFuncs(register renderer.NodeRendererFuncRegisterer) {
	writes := func(kind ast.NodeKind, text func(source []byte, node ast.Node) string) {
		register.Register(kind, func(w util.BufWriter, source []byte, node ast.Node, entering bool) (_ ast.WalkStatus, err error) {
			if entering {
				_, err = w.WriteString(hideRaw.Replace(text(source, node)))
			}
			return ast.WalkSkipChildren, err
		})
	}
	writes(ast.KindRawHTML, func(source []byte, node ast.Node) string { return string(node.(*ast.RawHTML).Segments.Value(source)) })
	writes(ast.KindHTMLBlock, func(source []byte, node ast.Node) string {
		text := string(node.Lines().Value(source))
		if block := node.(*ast.HTMLBlock); block.HasClosure() {
			text += string(block.ClosureLine.Value(source))
		}
		return text
	})
	// WordPress strips an <input> from an author's post.
	writes(extended.KindTaskCheckBox, func(_ []byte, node ast.Node) string {
		if node.(*extended.TaskCheckBox).IsChecked {
			return "☑ "
		}
		return "☐ "
	})
}
