// Package manual checks that the README and the pages under docs lead where they say.
package manual

import (
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

type page struct{ links, anchors, code []string }

var (
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
	linkTarget  = regexp.MustCompile(`\]\(.*?\)`)
	sourcePath  = regexp.MustCompile(`^(cmd|deploy|docs|gateway|internal|proto|services|tests)/[\w./-]*$`)
)

func readPage(t *testing.T, name string) (p page) {
	t.Helper()
	source, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]int{}
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Link:
			p.links = append(p.links, string(node.Destination))
		case *ast.Image:
			p.links = append(p.links, string(node.Destination))
		case *ast.CodeSpan:
			p.code = append(p.code, string(node.FirstChild().(*ast.Text).Value(source)))
		case *ast.Heading: // Its anchor is made as on GitHub.
			words := linkTarget.ReplaceAllString(strings.ToLower(string(node.Lines().Value(source))), "")
			anchor := strings.ReplaceAll(notInAnchor.ReplaceAllString(words, ""), " ", "-")
			if seen[anchor]++; seen[anchor] > 1 {
				anchor += fmt.Sprint("-", seen[anchor]-1)
			}
			p.anchors = append(p.anchors, anchor)
		}
		return ast.WalkContinue, nil
	})
	return p
}

func TestLinksAndPaths(t *testing.T) {
	t.Chdir("../..")
	top, _ := filepath.Glob("*.md")
	docs, _ := filepath.Glob("docs/*.md")
	if len(docs) == 0 {
		t.Fatal("the manual is missing")
	}
	for _, name := range slices.Concat(top, docs) {
		p := readPage(t, name)
		for _, link := range p.links {
			to, err := url.Parse(link)
			if err == nil && to.IsAbs() {
				continue
			}
			target := name
			if err == nil && to.Path != "" {
				target = path.Join(path.Dir(name), to.Path)
				_, err = os.Stat(target)
			}
			if err != nil {
				t.Errorf("%s links to %s: %v", name, link, err)
			} else if to.Fragment != "" && !slices.Contains(readPage(t, target).anchors, to.Fragment) {
				t.Errorf("%s links to %s, and there is no such heading", name, link)
			}
		}
		for _, code := range p.code {
			if _, err := os.Stat(code); err != nil && sourcePath.MatchString(code) {
				t.Errorf("%s names %s, which is not there", name, code)
			}
		}
	}
	contents := readPage(t, "README.md").links
	for _, name := range docs {
		if !slices.Contains(contents, name) {
			t.Errorf("the README's table of pages leaves out %s", name)
		}
	}
}
