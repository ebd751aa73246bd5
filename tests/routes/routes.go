// Package routes reads the panel's GET routes from its source, for suites that must cover each.
package routes

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// Missed lists the GET routes to which none of the paths leads. It is for a package directly below tests.
func Missed(t testing.TB, paths []string) []string {
	t.Helper()
	routes, mux := read(t), http.NewServeMux()
	if len(routes) == 0 {
		t.Fatal("no route was found in the panel's source")
	}
	for _, route := range routes {
		mux.Handle(route, http.NotFoundHandler())
	}
	for _, path := range paths {
		_, visited := mux.Handler(httptest.NewRequest(http.MethodGet, path, nil))
		routes = slices.DeleteFunc(routes, func(route string) bool { return route == visited })
	}
	return routes
}

// read finds every GET pattern in the source of the panel and the feed pages.
func read(t testing.TB) (routes []string) {
	names, _ := filepath.Glob("../../services/queue/*/*.go")
	var serving []*ast.File
	constants := map[string]ast.Expr{}
	for _, name := range names {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		if pkg := file.Name.Name; pkg == "panel" || pkg == "feedpage" {
			serving = append(serving, file)
		}
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.ValueSpec); ok && len(spec.Values) == 1 {
				constants[file.Name.Name+"."+spec.Names[0].Name] = spec.Values[0]
			}
		}
	}
	for _, file := range serving {
		ast.Inspect(file, func(node ast.Node) bool {
			expr, _ := node.(ast.Expr)
			text := spell(expr, file.Name.Name, constants)
			if strings.HasPrefix(text, "GET ") {
				routes = append(routes, text)
			}
			return !strings.HasPrefix(text, "GET ")
		})
	}
	return slices.Compact(slices.Sorted(slices.Values(routes)))
}

// spell works out a constant string. What it cannot, it marks so that no path matches.
func spell(expr ast.Expr, pkg string, constants map[string]ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.BasicLit:
		text, _ := strconv.Unquote(expr.Value)
		return text
	case *ast.BinaryExpr:
		return spell(expr.X, pkg, constants) + spell(expr.Y, pkg, constants)
	case *ast.SelectorExpr:
		return spell(expr.Sel, types.ExprString(expr.X), constants)
	case *ast.Ident:
		return spell(constants[pkg+"."+expr.Name], pkg, constants)
	default:
		return "/not-a-constant"
	}
}
