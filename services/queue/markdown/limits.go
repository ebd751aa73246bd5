package markdown

import (
	"bytes"
	"io"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/pendra/pendra/internal/say"
)

// Without these, a body within its length could take minutes and gigabytes: goldmark visits every open
// block on every line, fills each row of a table to its full width, and repeats a link's definition at each use.
const (
	maxDepth     = 40 // a list and its item are two
	maxCells     = 100_000
	maxLinkBytes = 1 << 20
)

// Limits is the option that every reader of an article's body has. Use such a reader through Convert.
var Limits = goldmark.WithParserOptions(
	parser.WithBlockParsers(util.Prioritized(depthGuard{}, 0)),
	parser.WithParagraphTransformers(util.Prioritized(tableGuard{}, 0)),
	parser.WithASTTransformers(util.Prioritized(linkGuard{}, 0)))

// tooComplex is what a guard panics with, since goldmark has no other way to stop.
type tooComplex struct{ error }

// Check says which limit a body is past, if any.
func Check(body string) error {
	_, err := parse(reader, []byte(body))
	return err
}

// Convert renders a body, or says which limit it is past.
func Convert(with goldmark.Markdown, body string, to io.Writer) error {
	source := []byte(body)
	document, err := parse(with, source)
	if err != nil {
		return err
	}
	return with.Renderer().Render(to, source, document)
}

func parse(with goldmark.Markdown, source []byte) (document ast.Node, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case tooComplex:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	return with.Parser().Parse(text.NewReader(source)), nil
}

// depthGuard is asked before each block that can hold others. It opens none, so its other methods are never called.
type depthGuard struct{ parser.BlockParser }

func (depthGuard) Trigger() []byte             { return []byte(">-+*0123456789[") }
func (depthGuard) CanInterruptParagraph() bool { return true }
func (depthGuard) CanAcceptIndentedLine() bool { return false }

func (depthGuard) Open(parent ast.Node, _ text.Reader, _ parser.Context) (ast.Node, parser.State) {
	for depth := 0; parent.Parent() != nil; parent = parent.Parent() {
		if depth++; depth > maxDepth {
			panic(tooComplex{say.Error("its lists are nested more than %d deep, or its quotations more than %d", maxDepth/2, maxDepth)})
		}
	}
	return nil, parser.NoChildren
}

var cellsKey = parser.NewContextKey()

// tableGuard sees each paragraph before it can become a table.
type tableGuard struct{}

func (tableGuard) Transform(paragraph *ast.Paragraph, reader text.Reader, context parser.Context) {
	lines, most := paragraph.Lines(), 0
	for i := range lines.Len() {
		line := lines.At(i)
		if rule := bytes.Trim(line.Value(reader.Source()), "| \t\r\n"); len(bytes.Trim(rule, "|-: \t\r\n\v\f")) == 0 {
			most = max(most, (bytes.Count(rule, []byte("|"))+1)*(lines.Len()-i))
		}
	}
	cells, _ := context.Get(cellsKey).(int)
	if cells += most; cells > maxCells {
		panic(tooComplex{say.Error("its tables have more than %d cells", maxCells)})
	}
	context.Set(cellsKey, cells)
}

type linkGuard struct{}

func (linkGuard) Transform(document *ast.Document, _ text.Reader, _ parser.Context) {
	size := 0
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if link, ok := node.(*ast.Link); ok && entering {
			size += len(link.Destination) + len(link.Title)
		} else if image, ok := node.(*ast.Image); ok && entering {
			size += len(image.Destination) + len(image.Title)
		}
		return ast.WalkContinue, nil
	})
	if size > maxLinkBytes {
		panic(tooComplex{say.Error("the addresses and titles of its links come to more than %d MB", maxLinkBytes>>20)})
	}
}
